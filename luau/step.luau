--!strict
-- Runs one piece of users' code: a file's body, a hook, a test or a cleanup.
local context = require("./context")
local failure = require("./failure")
local promise = require("./promise")
local swallowed = require("./swallowed")
local types = require("./types")

type Callback = types.Callback

-- Cleanups may register more, but not without end.
local MAX_LATE_CLEANUPS = 10000

local step = {}

local function report(raised: any)
	local session = context.session :: types.Session
	local described = failure.describe(raised, failure.traceOf(raised) or debug.traceback())
	if described then
		swallowed.excuse(raised)
		described.origin = session.origin
		session.host.fail(described)
	end
	session.outcome = "raised"
end

local function callAndWait(callback: Callback)
	local result = callback()
	if type(result) == "table" then
		promise.await(result)
	end
end

local function protect(session: types.Session, callback: Callback)
	if xpcall(callAndWait, report, callback) then
		session.outcome = "passed"
	else
		session.outcome = session.outcome or "unreadable"
	end
end

-- Returns whether `callback` ran to its end. If it did not, the case has been failed or has skipped itself.
function step.run(session: types.Session, origin: string?, callback: Callback): boolean
	session.origin, session.outcome = origin, nil
	if not session.host.await(origin, protect, session, callback) then
		return false
	end

	local outcome = session.outcome
	if outcome == nil then
		session.host.fail({ kind = "error", message = "its thread was cancelled before it ended", origin = origin })
	elseif outcome == "unreadable" then
		session.host.fail({ kind = "error", message = "it raised an error that could not be read", origin = origin })
	end
	return outcome == "passed"
end

-- Fails the case, or the one that started the thread, for each failed `expect` that something caught and dropped.
function step.reportSwallowed(session: types.Session)
	for _, caught in swallowed.take() do
		local described = failure.describe(caught.assertion, nil) :: types.Failure
		described.message ..= "\nThis failure was caught before it reached the test."
		session.host.failCaught(described, caught.owner)
	end
end

-- Runs and removes each, last first, with a budget of its own, whatever the others do.
function step.runCleanups(session: types.Session, cleanups: { Callback }, timeoutMs: number)
	for _ = 1, #cleanups + MAX_LATE_CLEANUPS do
		local cleanup = table.remove(cleanups)
		if not cleanup then
			return
		end
		session.host.budget(timeoutMs)
		step.run(session, "cleanup", cleanup)
	end
	table.clear(cleanups)
	session.host.fail({ kind = "error", message = "cleanups keep registering more cleanups", origin = "cleanup" })
end

return step
