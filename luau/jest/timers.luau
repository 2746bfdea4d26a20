--!strict
-- The timer functions of the `jest` object.
local clock = require("../fake_clock")
local context = require("../context")
local queue = require("../timer_queue")
local types = require("../types")

local function host(): types.Host
	return (context.session :: types.Session).host
end

-- Jest Lua calls the function of a `task.delay` itself, so whoever moves the time gets its error, or waits with it.
local function start(thread: thread, ...: any)
	local ran, raised = coroutine.resume(thread, ...)
	if not ran then
		error(raised, 0)
	elseif queue.has(thread) then
		error("under Jest Lua's fake timers, a function of task.delay that waits never ends; wait in a task.spawn", 0)
	end
end

local STYLE: clock.Style = {
	round = function(milliseconds)
		return milliseconds
	end,
	slackMs = 0,
	shortestWaitMs = 0,
	betweenTimers = function() end,
	start = start,
	hasJestDates = true,
}

local timers: { [string]: types.Callback } = table.clone(clock.controls) :: any

function timers.useFakeTimers()
	if not clock.isFake() then
		clock.start(STYLE, true)
		clock.controls.setEngineFrameTime(0)
	end
end

for _, name in { "setEngineFrameTime", "getEngineFrameTime" } do
	local action = timers[name]
	timers[name] = function(...)
		clock.requireFake(name)
		return action(...)
	end
end

-- Takes Unix seconds, or a DateTime. Without either it is the real time.
function timers.setSystemTime(time: any)
	local seconds = if type(time) == "userdata"
		then time.UnixTimestamp
		elseif time == nil then clock.really(os.time)
		else time
	if type(seconds) ~= "number" then
		error(`setSystemTime takes Unix seconds or a DateTime, and got {typeof(time)}`, 0)
	end
	clock.setDate(seconds * 1000)
end

function timers.getRealSystemTime(): any
	local DateTime = host().globals(false).DateTime
	if not DateTime then
		error('getRealSystemTime returns a DateTime, and there is none without globals = "roblox"', 0)
	end
	return clock.really(DateTime.now)
end

return timers
