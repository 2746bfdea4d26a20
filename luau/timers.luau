--!strict
-- Fake timers: while they are on, time moves only when the test moves it. Times here are in milliseconds.
local context = require("./context")
local types = require("./types")

type Timer = {
	dueMs: number,
	setAtMs: number,
	order: number,
	thread: thread,
	-- Nil for a sleeper, which is told the time that passed.
	arguments: { [number]: any, n: number }?,
}

local MAX_TIMERS = 100000
local HEARTBEAT_MS = 1000 / 60

-- Latest first, so that the next is taken from the end.
local queue: { Timer } = {}
local nowMs, unixOffsetMs, frameMs, lastFrameMs, nextOrder = 0, 0, 0, 0, 0
local isFake = false

local function host(): types.Host
	return (context.session :: types.Session).host
end

-- Seconds times a thousand is seldom whole, and a timer must not miss its moment by that.
local function rounded(milliseconds: number): number
	return math.round(milliseconds * 1e6) / 1e6
end

local function schedule(seconds: number, reportsElapsed: boolean, thread: thread, ...: any)
	-- A loop that waits for no time must still let time pass.
	local delayMs = if seconds > 0 then seconds * 1000 elseif reportsElapsed then HEARTBEAT_MS else 0
	nextOrder += 1
	local timer: Timer = { dueMs = rounded(nowMs + delayMs), setAtMs = nowMs, order = nextOrder, thread = thread }
	timer.arguments = if reportsElapsed then nil else table.pack(...)

	local low, high = 1, #queue + 1
	while low < high do
		local middle = (low + high) // 2
		if queue[middle].dueMs > timer.dueMs then
			low = middle + 1
		else
			high = middle
		end
	end
	table.insert(queue, low, timer)
end

local readings: types.FakeTimers = { clock = 0, unixTime = 0, schedule = schedule }

local function moveTo(milliseconds: number)
	nowMs = math.max(nowMs, milliseconds)
	readings.clock, readings.unixTime = nowMs / 1000, (nowMs + unixOffsetMs) / 1000
end

local function requireFake(name: string)
	if not isFake then
		error(`{name} needs fake timers; call useFakeTimers first`, 0)
	end
end

local function nextTimer(): Timer?
	while #queue > 0 and coroutine.status(queue[#queue].thread) ~= "suspended" do
		table.remove(queue)
	end
	return queue[#queue]
end

-- With a frame time, everything happens at the first frame after its moment.
local function onFrame(milliseconds: number): number
	return if frameMs > 0 then rounded((rounded(milliseconds / frameMs) // 1 + 1) * frameMs) else milliseconds
end

-- Runs, in order, the timers and frames up to `targetMs`. Timers newer than `lastOrder` are left waiting.
local function runUntil(targetMs: number, lastOrder: number?)
	local held: { Timer }, ranAtOnce = {}, 0
	host().flushDeferred()
	while true do
		local timer = nextTimer()
		local timerMs = if timer then onFrame(timer.dueMs) else math.huge
		local stepMs = if frameMs > 0 then frameMs else HEARTBEAT_MS
		local hasFrames = host().fireFrame()
		lastFrameMs = if hasFrames then lastFrameMs else nowMs
		local frameAtMs = if hasFrames then rounded(lastFrameMs + stepMs) else math.huge
		if math.min(timerMs, frameAtMs) > targetMs + 1e-3 or (not timer and not hasFrames) then
			break
		end

		ranAtOnce = if math.min(timerMs, frameAtMs) > nowMs then 0 else ranAtOnce + 1
		if ranAtOnce > MAX_TIMERS then
			error(`{MAX_TIMERS} timers have run without time passing, so they seem to set one another for ever`, 0)
		elseif not timer or frameAtMs < timerMs then
			moveTo(math.min(frameAtMs, targetMs))
			lastFrameMs += stepMs
			host().fireFrame(stepMs / 1000)
		elseif lastOrder and timer.order > lastOrder then
			table.insert(held, table.remove(queue) :: Timer)
		else
			table.remove(queue)
			moveTo(math.min(timerMs, targetMs))
			local arguments = timer.arguments or table.pack((nowMs - timer.setAtMs) / 1000)
			host().spawn(timer.thread, table.unpack(arguments, 1, arguments.n))
		end
		host().flushDeferred()
	end

	for index = #held, 1, -1 do
		table.insert(queue, held[index])
	end
	moveTo(targetMs)
end

local timers = {}

function timers.useRealTimers()
	isFake = false
	table.clear(queue)
	host().useTimers(nil)
end

function timers.getRealSystemTime(): number
	host().useTimers(nil)
	local seconds = os.time()
	host().useTimers(if isFake then readings else nil)
	return seconds * 1000
end

-- `lasts` is for Jest, where fake timers stay on after the test.
function timers.useFakeTimers(lasts: boolean?)
	timers.useRealTimers()
	nowMs, lastFrameMs, unixOffsetMs = 0, 0, timers.getRealSystemTime()
	moveTo(0)
	isFake = true
	host().useTimers(readings)

	local function restore()
		frameMs = 0
		timers.useRealTimers()
	end
	context.undoLater(restore, lasts)
end

function timers.advanceTimersByTime(milliseconds: number)
	requireFake("advanceTimersByTime")
	if type(milliseconds) ~= "number" or not (milliseconds >= 0 and milliseconds < math.huge) then
		error(`advanceTimersByTime takes milliseconds, zero or more, and got {milliseconds}`, 0)
	end
	runUntil(onFrame(rounded(nowMs + milliseconds)))
end

-- Returns whether a timer was still waiting after the last step.
local function stepThrough(steps: number): boolean
	host().flushDeferred()
	for _ = 1, steps do
		local timer = nextTimer()
		if not timer or timer.dueMs == math.huge then
			return false
		end
		runUntil(onFrame(timer.dueMs))
	end
	return nextTimer() ~= nil
end

function timers.advanceTimersToNextTimer(steps: number?)
	requireFake("advanceTimersToNextTimer")
	stepThrough(steps or 1)
end

function timers.runAllTimers()
	requireFake("runAllTimers")
	if stepThrough(MAX_TIMERS) then
		error(`{MAX_TIMERS} timers have run and more are waiting, so they seem to set one another for ever`, 0)
	end
end

function timers.runOnlyPendingTimers()
	requireFake("runOnlyPendingTimers")
	local lastMs = nowMs
	for _, timer in queue do
		if timer.dueMs < math.huge and coroutine.status(timer.thread) == "suspended" then
			lastMs = math.max(lastMs, onFrame(timer.dueMs))
		end
	end
	runUntil(lastMs, nextOrder)
end

function timers.clearAllTimers()
	table.clear(queue)
end

function timers.getTimerCount(): number
	requireFake("getTimerCount")
	local count = 0
	for _, timer in queue do
		count += if coroutine.status(timer.thread) == "suspended" then 1 else 0
	end
	return count
end

-- Takes Unix milliseconds, or a DateTime. No timer fires.
function timers.setSystemTime(time: any)
	requireFake("setSystemTime")
	unixOffsetMs = (if type(time) == "userdata" then time.UnixTimestampMillis else time or 0) - nowMs
	moveTo(nowMs)
end

function timers.setEngineFrameTime(milliseconds: number)
	if type(milliseconds) ~= "number" or not (milliseconds >= 0) then
		error(`setEngineFrameTime takes milliseconds, zero or more, and got {milliseconds}`, 0)
	end
	frameMs = milliseconds
end

function timers.getEngineFrameTime(): number
	return frameMs
end

return timers
