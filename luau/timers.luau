--!strict
-- The `timers` of `@mohs`.
local clock = require("./fake_clock")
local context = require("./context")
local types = require("./types")

local function host(): types.Host
	return (context.session :: types.Session).host
end

local STYLE: clock.Style = {
	-- Seconds times a thousand is seldom whole, and a timer must not miss its moment by that.
	round = function(milliseconds)
		return math.round(milliseconds * 1e6) / 1e6
	end,
	slackMs = 1e-3,
	-- A loop that waits for no time must still let time pass.
	shortestWaitMs = clock.HEARTBEAT_MS,
	betweenTimers = function()
		host().flushDeferred()
	end,
	start = function(thread, ...)
		host().spawn(thread, ...)
	end,
}

local controls = clock.controls

local timers = {
	advanceTimersByTime = controls.advanceTimersByTime,
	advanceTimersToNextTimer = controls.advanceTimersToNextTimer,
	runAllTimers = controls.runAllTimers,
	runOnlyPendingTimers = controls.runOnlyPendingTimers,
	clearAllTimers = controls.clearAllTimers,
	getTimerCount = controls.getTimerCount,
	setEngineFrameTime = controls.setEngineFrameTime,
	getEngineFrameTime = controls.getEngineFrameTime,
	useRealTimers = controls.useRealTimers,
}

function timers.useFakeTimers()
	clock.start(STYLE)
end

-- Takes Unix milliseconds, or a DateTime.
function timers.setSystemTime(time: any)
	clock.setDate(if type(time) == "userdata" then time.UnixTimestampMillis else time or 0)
end

function timers.getRealSystemTime(): number
	return clock.really(os.time) * 1000
end

return timers
