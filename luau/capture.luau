--!strict
-- Runs tests inside a test and returns what happened, as Lest's event tables: for testing helpers and matchers.
local context = require("./context")
local promise = require("./promise")
local runner = require("./runner")
local swallowed = require("./swallowed")
local types = require("./types")

export type Event = { [string]: any }

local function recordingHost(events: { Event }, totals: { [string]: number }): types.Host
	local path: { string } = {}
	local case: Event, startedAt = {}, 0
	local failedStage: Event = {}

	local function emit(kind: string, event: Event)
		event.kind, event.path = kind, table.clone(path)
		table.insert(events, event)
	end

	local function finish(): boolean
		local failed = case.failure ~= nil
		if case.isStage then
			failedStage = if failed then case else failedStage
			-- The tests beneath a beforeAll carry its failure.
			if not failed or case.origin == "beforeAll" then
				return failed
			end
		end

		local kind, total = "test_pass", "passed"
		if failed or case.isSkipped then
			kind, total = if failed then "test_fail" else "test_skip", if failed then "failed" else "skipped"
		end
		totals[total] += 1
		emit(kind, {
			name = case.name,
			failure = case.failure,
			origin = case.origin,
			reason = case.reason,
			durationMs = if kind == "test_skip"
				then nil
				elseif case.isInherited then 0
				else (os.clock() - startedAt) * 1000,
		})
		return failed
	end

	local function ignore() end

	-- Modules and timers stay the enclosing host's.
	local own = {
		await = function(_: string?, step: types.Callback, ...: any)
			step(...)
			return true
		end,
		budget = ignore,
		focus = ignore,
		refuse = error :: any,
		enter = function(name: string)
			table.insert(path, name)
			emit("suite_start", {})
		end,
		leave = function()
			table.remove(path)
		end,
		start = function(name, _, isStage)
			case, startedAt = { name = name, isStage = isStage }, os.clock()
			if not isStage then
				emit("test_start", { name = name })
			end
		end,
		fail = function(failure: types.Failure)
			if not case.failure then
				local described: Event = table.clone(failure) :: any
				described.type, described.kind, described.origin = failure.kind, nil, nil
				case.failure, case.origin = described, failure.origin
			end
		end,
		expectFailure = ignore,
		inherit = function()
			case.failure, case.origin, case.isInherited = failedStage.failure, failedStage.origin, true
		end,
		snapshot = function(label: string, value: string)
			local names = table.clone(path)
			table.insert(names, case.name)
			emit("snapshot", { name = case.name, key = `{table.concat(names, " > ")} {label}`, received = value })
		end,
		skip = function(reason)
			case.isSkipped, case.reason = true, reason
		end,
		finish = finish,
	}
	(own :: any).failCaught = own.fail
	return setmetatable(own, { __index = (context.session :: types.Session).host }) :: any
end

return function(register: () -> ...any, options: { nameFilter: string? }?): { Event }
	local events: { Event } = { { kind = "run_start", protocolVersion = 1 } }
	local totals = { passed = 0, failed = 0, skipped = 0 }
	local session, case = context.session, context.case
	local outerSwallowed = swallowed.take()

	local filter = if options and options.nameFilter then { options.nameFilter } else nil
	local settings = { path = "", timeoutMs = math.huge, filter = filter }
	runner.run(recordingHost(events, totals), settings, function()
		promise.await(register())
	end)
	context.session, context.case = session, case
	swallowed.restore(outerSwallowed)

	table.insert(events, { kind = "run_end", passed = totals.passed, failed = totals.failed, skipped = totals.skipped })
	return events
end
