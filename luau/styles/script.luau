--!strict
-- A file that is one test. It runs as a process would: until it exits, or its last thread has ended.
local checkReturned = require("./script_results")
local context = require("../context")
local exits = require("./script_exits")
local failure = require("../failure")
local promise = require("../promise")
local registry = require("../registry")
local types = require("../types")
local watchThreads = require("./script_threads")

-- Of the test's time, so that waiting ends with its own message and not as a bare timeout.
local WAITING_SHARE = 0.9

-- A module that several scripts share keeps the `exit` that it first saw, so that must serve them all.
local phase: "setup" | "running" | "exited" = "setup"

local function isSuccess(code: any): boolean
	return code == nil or code == true or code == 0
end

-- The verdict is given here, so no `pcall` can take it back.
local function exit(code: any)
	local host = (context.session :: types.Session).host
	if phase == "setup" then
		host.fail({ kind = "error", message = "setup exited before the script could run", trace = debug.traceback() })
	else
		phase = "exited"
		if not isSuccess(code) then
			host.fail({ kind = "error", message = `the script exited with code {code}`, trace = debug.traceback() })
		end
	end
	error(failure.SKIP)
end

local function hasExited(): boolean
	return phase == "exited"
end

local function run(session: types.Session, chunk: types.Callback)
	local host = session.host
	local deadline = host.clock() + session.options.timeoutMs / 1000 * WAITING_SHARE
	local countErrors = host.countTestServiceErrors
	local errorsBefore = if countErrors then countErrors() else 0
	context.cleanup(function()
		if countErrors and countErrors() > errorsBefore then
			error("the script reported an error to TestService", 0)
		end
	end)

	local threads = watchThreads(host)
	phase = "running"
	local returned, reason = chunk()
	local results = promise.await(returned)
	local hasVerdict = checkReturned(results, if returned then nil else reason)
	threads.waitForAll(deadline, hasExited, hasVerdict)
	-- Its threads may have added to them.
	checkReturned(results, nil)
end

local style = {}

-- Comes before setup, whose modules may keep what they find.
function style.installExits(session: types.Session)
	phase = "setup"
	exits.install(session.host, exit)
end

function style.register(session: types.Session)
	local path = session.options.path
	local chunk = session.host.load(path)
	registry.test(nil, string.match(path, "[^/]*$") :: string, function()
		run(session, chunk)
	end, nil)
end

return style
