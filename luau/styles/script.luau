--!strict
-- A file that is one test. It runs as a process would: until it exits, or its last thread has ended.
local context = require("../context")
local exits = require("./script_exits")
local failure = require("../failure")
local promise = require("../promise")
local registry = require("../registry")
local types = require("../types")

-- Of the test's time, so that waiting ends with its own message and not as a bare timeout.
local WAITING_SHARE = 0.9

local function isSuccess(code: any): boolean
	return code == nil or code == true or code == 0
end

-- A runner for Open Cloud returns its results, under names such as `allPassed` and `failureCount`.
local function checkResults(results: { [any]: any })
	for key, value in next, results do
		local name = if type(key) == "string" then string.lower(key) else ""
		local isVerdict = name == "ok" or string.find(name, "success$") or string.find(name, "passe?d?$")
		local saysFailed = value == true or (type(value) == "number" and value > 0)
		if (isVerdict and value == false) or (string.find(name, "fail", 1, true) and saysFailed) then
			error(`the script returned results with {key} = {value}`, 0)
		end
	end
end

local function checkReturned(value: any)
	if type(value) == "function" then
		error('the script returns a function, which nothing calls; if it is a spec, take away style = "script"', 0)
	elseif value == false or (type(value) == "number" and value ~= 0) then
		error(`the script returned {value}, which stands for a failure`, 0)
	elseif type(value) == "table" then
		checkResults(value)
	end
end

local function run(session: types.Session, chunk: types.Callback)
	local host = session.host
	local wait = host.globals(false).task.wait
	local deadline = host.clock() + session.options.timeoutMs / 1000 * WAITING_SHARE
	local hasExited = false

	-- The verdict is given here, so no `pcall` can take it back.
	local function exit(code: any)
		hasExited = true
		if not isSuccess(code) then
			host.fail({ kind = "error", message = `the script exited with code {code}`, trace = debug.traceback() })
		end
		error(failure.SKIP)
	end
	exits.install(host, exit)
	local countErrors = host.countTestServiceErrors
	local errorsBefore = if countErrors then countErrors() else 0
	context.cleanup(function()
		if countErrors and countErrors() > errorsBefore then
			error("the script reported an error to TestService", 0)
		end
	end)

	checkReturned(promise.await((chunk())))
	while not hasExited and host.hasWaitingThreads() do
		if host.clock() > deadline then
			error("the script's threads were still running when its time ran out; end them, or call os.exit(0)", 0)
		end
		wait()
	end
end

return function(session: types.Session)
	local path = session.options.path
	local chunk = session.host.load(path)
	registry.test(nil, string.match(path, "[^/]*$") :: string, function()
		run(session, chunk)
	end, nil)
end
