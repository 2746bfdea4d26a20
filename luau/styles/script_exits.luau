--!strict
-- The ways in which a script tells its runtime that it is done, or has failed. They last until its file ends.
local context = require("../context")
local types = require("../types")

type Exit = (code: any) -> ()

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

local function replaceMethod(host: types.Host, instance: any, name: string, replacement: types.Callback)
	local replace = host.replaceMethod :: types.Callback
	replace(instance, name, replacement)
	context.undoLater(function()
		replace(instance, name, nil)
	end)
end

-- Roblox's command line has this service, and scripts that do not find it often end with no verdict at all.
local function addProcessService(host: types.Host, game: any, exit: Exit)
	local service = {
		ExitAsync = function(_: any, code: any)
			exit(code)
		end,
	}
	local getService = game.GetService
	replaceMethod(host, game, "GetService", function(self: any, name: any): any
		return if name == "ProcessService" then service else getService(self, name)
	end)
end

local function listenToTestService(host: types.Host, game: any)
	local service = game:GetService("TestService")
	local function fail(_: any, description: any)
		host.fail({ kind = "error", message = `TestService: {description}`, trace = debug.traceback() })
	end
	local function check(_: any, condition: any, description: any)
		if not condition then
			fail(nil, description)
		end
	end
	local function tell(_: any, text: any)
		print(`TestService: {text}`)
	end

	local methods: { [string]: types.Callback } =
		{ Error = fail, Fail = fail, Check = check, Require = check, Message = tell, Checkpoint = tell }
	for name, method in methods do
		replaceMethod(host, service, name, method)
	end
end

local exits = {}

function exits.install(host: types.Host, exit: Exit)
	replaceOsExit(host, exit)
	replaceProcessExit(host, exit)
	if host.isSimulated then
		local game = host.globals(false).game
		addProcessService(host, game, exit)
		listenToTestService(host, game)
	end
end

return exits
