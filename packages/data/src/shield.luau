--!strict
local environment = require("./environment")

-- Runs `work` on a thread of its own and waits for its result, so that cancelling the caller cannot leave it half done.
return function<T>(env: environment.Environment, work: () -> T): T
	local waiting: thread? = nil
	local isDone, succeeded, outcome = false, false, nil :: any
	env.task.spawn(function()
		succeeded, outcome = pcall(work)
		isDone = true
		if waiting and coroutine.status(waiting) == "suspended" then
			env.task.spawn(waiting)
		end
	end)
	while not isDone do
		waiting = coroutine.running()
		coroutine.yield()
	end
	return if succeeded then outcome else error(outcome, 0)
end
