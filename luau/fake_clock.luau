--!strict
-- Fake timers: while they are on, time moves only when the test moves it. Times here are in milliseconds.
local context = require("./context")
local queue = require("./timer_queue")
local types = require("./types")

type Timer = queue.Timer

-- Where the fake timers of `@mohs` and of Jest differ.
export type Style = {
	-- Applied to each moment that is computed.
	round: (milliseconds: number) -> number,
	-- How long after the end of an advance a timer may be due, and still run.
	slackMs: number,
	-- How long a wait for no time takes.
	shortestWaitMs: number,
	-- Called before and after each timer.
	betweenTimers: () -> (),
	-- Starts the thread of a `task.delay`.
	start: (thread: thread, ...any) -> (),
	hasJestDates: boolean?,
}

local MAX_TIMERS = 100000

local clock = { HEARTBEAT_MS = 1000 / 60 }

local nowMs, unixOffsetMs, frameMs, lastFrameMs, nextOrder = 0, 0, 0, 0, 0
local isFake = false
local style: Style
-- The file, scope or case whose end is to stop the fake timers.
local stoppedBy: any = nil

local function host(): types.Host
	return (context.session :: types.Session).host
end

local function schedule(seconds: number, reportsElapsed: boolean, thread: thread, ...: any)
	local delayMs = if seconds > 0 then seconds * 1000 elseif reportsElapsed then style.shortestWaitMs else 0
	nextOrder += 1
	queue.add({
		dueMs = style.round(nowMs + delayMs),
		setAtMs = nowMs,
		order = nextOrder,
		thread = thread,
		arguments = if reportsElapsed then nil else table.pack(...),
		isWaiting = true,
		earlier = nil,
	})
end

local readings: types.FakeTimers = { clock = 0, unixTime = 0, schedule = schedule, cancel = queue.cancel }

local function moveTo(milliseconds: number)
	nowMs = math.max(nowMs, milliseconds)
	readings.clock, readings.unixTime = nowMs / 1000, (nowMs + unixOffsetMs) / 1000
end

function clock.isFake(): boolean
	return isFake
end

function clock.requireFake(name: string)
	if not isFake then
		error(`{name} needs fake timers; call useFakeTimers first`, 0)
	end
end

-- Calls `read` as if the timers were real.
function clock.really<T>(read: () -> T): T
	if not isFake then
		return read()
	end
	host().useTimers(nil)
	local reading = read()
	host().useTimers(readings)
	return reading
end

function clock.stop()
	isFake = false
	if queue.count() > 0 then
		host().countCancelled(queue.count())
	end
	queue.clear()
	host().useTimers(nil)
end

local function restore()
	frameMs, stoppedBy = 0, nil
	clock.stop()
end

-- With `lasts`, the timers stay fake after the test.
function clock.start(chosen: Style, lasts: boolean?)
	clock.stop()
	style, readings.hasJestDates = chosen, chosen.hasJestDates
	nowMs, lastFrameMs, unixOffsetMs = 0, 0, os.time() * 1000
	moveTo(0)
	isFake = true
	host().useTimers(readings)

	local session = context.session :: types.Session
	local owner: any = if lasts then session else session.scope or context.case
	if stoppedBy ~= owner then
		stoppedBy = owner
		context.undoLater(restore, lasts)
	end
end

-- With a frame time, everything happens at the first frame after its moment.
local function onFrame(milliseconds: number): number
	if frameMs == 0 then
		return milliseconds
	end
	-- A moment that falls on a frame must not slip before it by a rounding error.
	local frames = (milliseconds / frameMs + 1e-6) // 1
	return style.round((frames + 1) * frameMs)
end

local function fire(timer: Timer, atMs: number)
	queue.remove(timer)
	moveTo(atMs)
	if coroutine.status(timer.thread) ~= "suspended" then
		return
	elseif timer.arguments then
		style.start(timer.thread, table.unpack(timer.arguments, 1, timer.arguments.n))
	else
		host().spawn(timer.thread, (nowMs - timer.setAtMs) / 1000)
	end
end

-- Runs, in order, the frames and the timers that `nextTimer` gives, up to `targetMs`.
local function runUntil(targetMs: number, nextTimer: () -> Timer?)
	local ranAtOnce, mostAtOnce = 0, queue.count() + MAX_TIMERS
	style.betweenTimers()
	while true do
		local timer = nextTimer()
		local timerMs = if timer then onFrame(timer.dueMs) else math.huge
		local stepMs = if frameMs > 0 then frameMs else clock.HEARTBEAT_MS
		local hasFrames = host().fireFrame()
		lastFrameMs = if hasFrames then lastFrameMs else nowMs
		local frameAtMs = if hasFrames then lastFrameMs + stepMs else math.huge
		if timerMs > targetMs + style.slackMs and frameAtMs > targetMs + 1e-3 then
			break
		end

		ranAtOnce = if math.min(timerMs, frameAtMs) > nowMs then 0 else ranAtOnce + 1
		if ranAtOnce > mostAtOnce then
			error(`{MAX_TIMERS} timers have run without time passing, so they seem to set one another for ever`, 0)
		elseif timer and timerMs <= math.min(style.round(frameAtMs), targetMs + style.slackMs) then
			fire(timer, math.min(timerMs, targetMs))
		else
			moveTo(math.min(style.round(frameAtMs), targetMs))
			lastFrameMs += stepMs
			host().fireFrame(stepMs / 1000)
		end
		style.betweenTimers()
	end
	moveTo(targetMs)
end

-- Returns whether a timer was still waiting after the last step.
local function stepThrough(steps: number): boolean
	style.betweenTimers()
	for step = 1, steps do
		local timer = queue.first()
		if not timer or timer.dueMs == math.huge then
			return false
		end
		-- `runOnlyPendingTimers` can leave timers overdue. Each of their moments is a step, and the last step runs them all.
		local lastDueMs = if onFrame(timer.dueMs) < nowMs and step < steps then timer.dueMs else math.huge
		runUntil(math.max(nowMs, onFrame(timer.dueMs)), function()
			local first = queue.first()
			return if first and first.dueMs <= lastDueMs then first else nil
		end)
	end
	return queue.first() ~= nil
end

-- The functions that `@mohs` and Jest both give to users.
local controls = {}
clock.controls = controls

function controls.advanceTimersByTime(milliseconds: number)
	clock.requireFake("advanceTimersByTime")
	if type(milliseconds) ~= "number" or not (milliseconds >= 0 and milliseconds < math.huge) then
		error(`advanceTimersByTime takes milliseconds, zero or more, and got {milliseconds}`, 0)
	end
	runUntil(onFrame(style.round(nowMs + milliseconds)), queue.first)
end

function controls.advanceTimersToNextTimer(steps: number?)
	clock.requireFake("advanceTimersToNextTimer")
	stepThrough(steps or 1)
end

function controls.runAllTimers()
	clock.requireFake("runAllTimers")
	if stepThrough(queue.count() + MAX_TIMERS) then
		error(`{MAX_TIMERS} timers have run and more are waiting, so they seem to set one another for ever`, 0)
	end
end

function controls.runOnlyPendingTimers()
	clock.requireFake("runOnlyPendingTimers")
	local pending, lastMs = queue.list(), nowMs
	for _, timer in pending do
		if timer.dueMs < math.huge and coroutine.status(timer.thread) == "suspended" then
			lastMs = math.max(lastMs, onFrame(timer.dueMs))
		end
	end

	local position = 1
	runUntil(lastMs, function()
		while pending[position] and not pending[position].isWaiting do
			position += 1
		end
		return pending[position]
	end)
end

controls.clearAllTimers = queue.clear
controls.useRealTimers = clock.stop

function controls.getTimerCount(): number
	clock.requireFake("getTimerCount")
	return queue.count()
end

function controls.setEngineFrameTime(milliseconds: number)
	if type(milliseconds) ~= "number" or not (milliseconds >= 0) then
		error(`setEngineFrameTime takes milliseconds, zero or more, and got {milliseconds}`, 0)
	end
	frameMs = milliseconds
end

function controls.getEngineFrameTime(): number
	return frameMs
end

-- No timer fires.
function clock.setDate(unixMs: number)
	clock.requireFake("setSystemTime")
	unixOffsetMs = unixMs - nowMs
	moveTo(nowMs)
end

return clock
