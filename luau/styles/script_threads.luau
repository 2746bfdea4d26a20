--!strict
-- The threads that a script starts through `task`, and the wait for them once its body has ended.
local context = require("../context")
local types = require("../types")

-- Listeners for frames never end by themselves, so they get this many. A real engine does not say if it has any.
local SIMULATED_FRAMES = 600
local ENGINE_FRAMES = 10
local MAX_REPORTED = 5

export type Threads = {
	-- With `hasVerdict` the runner has reached its end, so threads that its tests left stuck are no fault.
	waitForAll: (deadline: number, hasExited: () -> boolean, hasVerdict: boolean) -> (),
}

return function(host: types.Host): Threads
	local started: { thread }, pruneAt = {}, 64

	local function unfinished(): { thread }
		local alive = {}
		for _, thread in started do
			if coroutine.status(thread) ~= "dead" then
				table.insert(alive, thread)
			end
		end
		started, pruneAt = alive, #alive * 2 + 64
		return alive
	end

	host.watchThreads(function(thread)
		if #started >= pruneAt then
			unfinished()
		end
		table.insert(started, thread)
	end)
	context.cleanup(function()
		host.watchThreads(nil)
	end)

	local function failWhereTheyWait(problem: string)
		local message = `{problem}; end them, or call os.exit(0)`
		local threads = unfinished()
		for index = 1, math.clamp(#threads, 1, MAX_REPORTED) do
			local thread = threads[index]
			host.fail({ kind = "error", message = message, trace = thread and debug.traceback(thread) })
		end
	end

	local function waitForAll(deadline: number, hasExited: () -> boolean, hasVerdict: boolean)
		local wait = host.globals(false).task.wait
		local isEngine = host.countTestServiceErrors ~= nil
		local spareFrames = if isEngine then ENGINE_FRAMES else SIMULATED_FRAMES
		while not hasExited() do
			local isLate = host.clock() > deadline
			if not host.hasWaitingThreads() then
				local hasListeners = isEngine or host.fireFrame(nil)
				if hasVerdict or #unfinished() == 0 then
					if not hasListeners or spareFrames == 0 or isLate then
						return
					end
					spareFrames -= 1
				elseif host.seesEveryWait and not hasListeners then
					failWhereTheyWait("the script's threads wait, and nothing is left that could wake them")
					return
				end
			end
			if isLate then
				failWhereTheyWait("the script's threads were still running when its time ran out")
				return
			end
			wait()
		end
	end

	return { waitForAll = waitForAll }
end
