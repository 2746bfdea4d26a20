--!strict
-- The `task` and `os` that the user's modules get. They work through the runtime's own, and know which case started
-- each thread, so that its errors are charged there and it can be ended with its file.
local types = require("../types")

export type Threads = {
	task: { [string]: any },
	os: { [string]: any },
	-- The case that answers for threads which no other started.
	currentCase: number,
	fake: types.FakeTimers?,
	-- Told of each thread that is made for a function.
	listener: ((thread: thread) -> ())?,
	-- The case that answers for the running thread.
	owner: () -> number,
	flushDeferred: () -> (),
	-- Reports the errors of threads that were made with `coroutine.create`.
	inspect: () -> (),
	hasWaiting: () -> boolean,
	cancelAll: () -> number,
}

-- Lune's I/O yields from Luau of its own, which is no part of the bundle.
local function waitsInRuntime(thread: thread): boolean
	local source: string? = if coroutine.status(thread) == "suspended" then debug.info(thread, 1, "s") else nil
	return source ~= nil and source ~= "[C]" and source ~= debug.info(1, "s")
end

return function(
	real: any,
	onError: (case: number, raised: any, trace: string?) -> (),
	watchesCoroutines: boolean
): Threads
	local task, clocks = table.clone(real), table.clone(os) :: any
	local owners: { [thread]: number } = setmetatable({}, { __mode = "k" }) :: any
	local waiting: { [thread]: boolean } = {}
	local watched: { [thread]: number } = {}
	local deferred: { { any } } = {}
	local self = { task = task, os = clocks, currentCase = 0 } :: any

	function self.owner(): number
		return owners[coroutine.running() :: thread] or self.currentCase
	end

	local function toThread(target: any): thread
		local owner = self.owner()
		if type(target) == "thread" then
			watched[target] = if watchesCoroutines and not owners[target] then owner else nil
			return target
		elseif type(target) ~= "function" then
			error(`task takes a function or a thread, and got {typeof(target)}`, 3)
		end

		local thread = coroutine.create(function(...)
			xpcall(target, function(raised)
				onError(owner, raised, debug.traceback())
			end, ...)
		end)
		owners[thread] = owner
		if self.listener then
			self.listener(thread)
		end
		return thread
	end

	local function wake(thread: thread, ...: any)
		waiting[thread] = nil
		if coroutine.status(thread) == "suspended" then
			real.spawn(thread, ...)
		end
	end

	function self.flushDeferred()
		while #deferred > 0 do
			local batch = deferred
			deferred = {}
			for _, call in batch do
				wake(table.unpack(call, 1, (call :: any).n))
			end
		end
	end

	function task.spawn(target: any, ...: any): thread
		local thread = toThread(target)
		real.spawn(thread, ...)
		return thread
	end

	function task.defer(target: any, ...: any): thread
		local thread = toThread(target)
		if #deferred == 0 then
			real.defer(self.flushDeferred)
		end
		table.insert(deferred, table.pack(thread, ...) :: any)
		return thread
	end

	function task.delay(seconds: number?, target: any, ...: any): thread
		local thread = toThread(target)
		if self.fake then
			self.fake.schedule(seconds or 0, false, thread, ...)
		else
			waiting[thread] = true
			real.delay(seconds or 0, wake, thread, ...)
		end
		return thread
	end

	-- The runtime never holds the user's thread itself, so closing that is all that cancelling takes.
	function task.wait(seconds: number?): number
		local thread, start = coroutine.running() :: thread, os.clock()
		if self.fake then
			self.fake.schedule(seconds or 0, true, thread)
		else
			waiting[thread] = true
			real.delay(seconds or 0, function()
				wake(thread, os.clock() - start)
			end)
		end
		return coroutine.yield()
	end

	function task.cancel(thread: thread)
		watched[thread] = nil
		if not pcall(real.cancel, thread) then
			coroutine.close(thread)
		end
		if self.fake then
			self.fake.cancel(thread)
		end
	end

	function clocks.clock(): number
		return if self.fake then self.fake.clock else os.clock()
	end
	function clocks.time(parts: any): number
		if parts or not self.fake then
			return if parts then os.time(parts) else os.time()
		end
		return if self.fake.hasJestDates then self.fake.unixTime else self.fake.unixTime // 1
	end
	function clocks.date(pattern: string?, time: number?): any
		return os.date(pattern or "%c", time or clocks.time(nil) // 1)
	end

	function self.inspect()
		for thread, owner in watched do
			if coroutine.status(thread) == "dead" then
				watched[thread] = nil
				local trace = debug.traceback(thread)
				local ended, raised = coroutine.close(thread)
				if not ended then
					onError(owner, raised, trace)
				elseif (ended :: any) ~= true then
					-- Lune has taken the error off the thread to print it, and `close` then gives what lay beneath.
					onError(owner, "a thread ended with an error, which the runtime printed", trace)
				end
			end
		end
	end

	function self.hasWaiting(): boolean
		for thread in waiting do
			if coroutine.status(thread) == "suspended" then
				return true
			end
		end
		for _, threads in { owners, watched } do
			for thread, owner in threads do
				if owner == self.currentCase and waitsInRuntime(thread) then
					return true
				end
			end
		end
		return #deferred > 0
	end

	function self.cancelAll(): number
		local count = 0
		for thread in waiting do
			if coroutine.status(thread) == "suspended" then
				count += 1
				task.cancel(thread)
			end
		end
		table.clear(waiting)
		table.clear(watched)
		self.fake = nil
		return count
	end

	return self
end
