--!strict
-- A file that is one test. It runs as a process would: until it exits, or its last thread has ended.
local context = require("../context")
local failure = require("../failure")
local promise = require("../promise")
local registry = require("../registry")
local types = require("../types")

type Exit = (code: any) -> ()

-- Of the test's time, so that waiting ends with its own message and not as a bare timeout.
local WAITING_SHARE = 0.9

local function isSuccess(code: any): boolean
	return code == nil or code == true or code == 0
end

local function replaceOsExit(host: types.Host, exit: Exit)
	local library = host.globals(false).os
	local original = library.exit
	library.exit = exit
	context.undoLater(function()
		library.exit = original
	end)
end

local function replaceProcessExit(host: types.Host, exit: Exit)
	for _, name in host.processModules or {} :: { string } do
		local process = table.clone(host.requireActual(name))
		process.exit = exit
		host.mockModule(name, function()
			return process
		end)
		context.undoLater(function()
			host.mockModule(name, nil)
		end)
	end
end

-- Roblox's command line has this service, and scripts that do not find it often end with no verdict at all.
local function addProcessService(host: types.Host, exit: Exit)
	local game, replaceMethod = host.globals(false).game, host.replaceMethod :: types.Callback
	local service = {
		ExitAsync = function(_: any, code: any)
			exit(code)
		end,
	}
	local getService = game.GetService
	replaceMethod(game, "GetService", function(self: any, name: any): any
		return if name == "ProcessService" then service else getService(self, name)
	end)
	context.undoLater(function()
		replaceMethod(game, "GetService", nil)
	end)
end

local function checkReturned(value: any)
	if type(value) == "function" then
		error('the script returns a function, which nothing calls; if it is a spec, take away style = "script"', 0)
	elseif value == false or (type(value) == "number" and value ~= 0) then
		error(`the script returned {value}, which stands for a failure`, 0)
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
	replaceOsExit(host, exit)
	replaceProcessExit(host, exit)
	if host.isSimulated then
		addProcessService(host, exit)
	end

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
