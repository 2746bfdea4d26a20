--!strict
-- Times one benchmark, and hands the host its samples. Each part of a sample is a step, with a budget of its own.
local step = require("./step")
local types = require("./types")

local MOST_CALLS = 2 ^ 28
-- Calibration stops early when a sample's hooks take this many times what its calls should.
local HOOK_ALLOWANCE = 20
local MOST_WEIGHED_CALLS = 100
local SAMPLES_WITH_ITERATIONS = 12

local function nothing() end

local function timeCalls(clock: () -> number, body: types.Callback, calls: number): number
	local start = clock()
	for _ = 1, calls do
		body()
	end
	return clock() - start
end

return function(session: types.Session, body: types.Callback, bench: types.Benchmark, timeoutMs: number): boolean
	local host, pace = session.host, session.options.bench :: types.BenchPace
	local clock = host.clock

	local function run(origin: string?, callback: types.Callback?, calls: number): boolean
		host.budget(timeoutMs)
		return not callback or step.run(session, origin, function()
			return (callback :: types.Callback)(calls)
		end)
	end
	local function sample(work: (calls: number) -> (), calls: number): boolean
		local completed = run("beforeSample", bench.beforeSample, calls) and run(nil, work, calls)
		return run("afterSample", bench.afterSample, calls) and completed
	end

	local seconds = 0
	local function time(calls: number)
		seconds = timeCalls(clock, body, calls)
	end

	local wanted = bench.samples
		or (if bench.iterations then math.min(bench.iterations, SAMPLES_WITH_ITERATIONS) else pace.samples)
	local calls = if bench.iterations then math.ceil(bench.iterations / wanted) else 1
	-- This is the warm-up too. The first call is often the slowest, so it decides nothing.
	if not sample(time, calls) then
		return false
	end
	while not bench.iterations and calls < MOST_CALLS do
		local start = clock()
		if not sample(time, calls) then
			return false
		elseif seconds >= pace.sampleSeconds * 0.8 or clock() - start >= pace.sampleSeconds * HOOK_ALLOWANCE then
			break
		end
		calls = math.ceil(calls * math.clamp(pace.sampleSeconds / seconds, 1.25, 8))
	end

	local overhead, idleCalls = math.huge, math.min(calls, 10000)
	for _ = 1, 5 do
		overhead = math.min(overhead, timeCalls(clock, bench.idle or nothing, idleCalls) / idleCalls)
	end

	local nanoseconds: { number } = {}
	local isBounded = not bench.samples and not bench.iterations
	local deadline = clock() + pace.sampleSeconds * pace.samples * 3
	while #nanoseconds < wanted and not (isBounded and #nanoseconds >= pace.fewestSamples and clock() > deadline) do
		if not sample(time, calls) then
			return false
		end
		table.insert(nanoseconds, math.max(seconds / calls - overhead, 0) * 1e9)
	end

	local bytes: number? = nil
	local countBytes = if pace.isRound then nil else host.countBytes
	if countBytes then
		local weighed = sample(function(count)
			-- The first call also grows the thread's stack.
			if count > 1 then
				count -= 1
				timeCalls(clock, body, 1)
			end
			countBytes(true)
			timeCalls(clock, body, count)
			bytes = countBytes(false) / count
		end, math.min(calls, MOST_WEIGHED_CALLS))
		countBytes(false)
		if not weighed then
			return false
		end
	end
	host.timing(calls, table.concat(nanoseconds, " "), bytes)
	return true
end
