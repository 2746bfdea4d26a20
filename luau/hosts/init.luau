--!strict
-- How each runtime prints, schedules and ends. `globals` are the real ones, as the bundle passes them.
local cloudLog = require("@self/cloud_log")
local cloudResult = require("@self/cloud_result")
local harness = require("@self/harness")
local hostTypes = require("@self/types")
local wire = require("@self/wire")

type Globals = { print: (string) -> (), require: (any) -> any, task: any, game: any, Instance: any }
type Run = (runtime: hostTypes.Runtime) -> ()

-- A task may last 300 seconds and return 4 MB.
local CLOUD_SECONDS = 150
local CLOUD_BYTES = 2e6
-- More than C's buffer for a pipe.
local PADDING_BYTES = 8192

local hosts: { [string]: (globals: Globals, token: string, run: Run) -> any } = {}

function hosts.lune(globals, token, run)
	run({
		task = globals.require("@lune/task"),
		wire = wire.new(token, globals.print),
		require = globals.require,
		processModules = { "@lune/process" },
		game = nil,
	})
	-- It would wait for any timer that is left.
	return globals.require("@lune/process").exit(0)
end

function hosts.lute(globals, token, run)
	run({
		task = globals.require("@std/task"),
		wire = wire.new(token, globals.print),
		require = globals.require,
		processModules = { "@lute/process", "@std/process" },
		game = nil,
	})
	return globals.require("@lute/process").exit(0)
end

local function inRoblox(globals: Globals, events: wire.Wire, isSpent: (() -> boolean)?): hostTypes.Runtime
	return {
		task = globals.task,
		wire = events,
		require = globals.require,
		game = globals.game,
		newInstance = globals.Instance.new,
		isSpent = isSpent,
	}
end

function hosts.studio(globals, token, run)
	return run(inRoblox(globals, wire.new(token, globals.print)))
end

-- The frames are the task's result. They are printed too, since only the log survives a test that never yields.
function hosts.cloud(globals, token, run)
	local result, log, startedAt = cloudResult(token), cloudLog(token, globals.print), os.clock()
	local function send(kind: string, ...: any)
		local event = wire.encode(kind, ...)
		result.add(event, kind, ...)
		log.add(event, kind, ...)
	end
	-- The place's own modules print to the same log. The tests can run without knowing of that.
	pcall(function()
		globals.game:GetService("LogService").MessageOut:Connect(log.noteMessage)
	end)
	run(inRoblox(globals, { send = send, flush = log.flush }, function()
		return result.bytes() > CLOUD_BYTES or os.clock() - startedAt > CLOUD_SECONDS
	end))
	return result.text()
end

-- Older builds cannot flush or exit, so they are made to flush, and Mohs ends them.
function hosts.gargantuan(globals, token, run)
	local _, process = pcall(globals.game.GetService, globals.game, "ProcessService")
	local function write(line: string)
		globals.print(line)
		if not pcall(function()
			process:FlushStdout()
		end) then
			globals.print(string.rep(" ", PADDING_BYTES))
		end
	end
	run({ task = globals.task, wire = wire.new(token, write), require = globals.require, game = globals.game })
	return pcall(function()
		process:ExitAsync(0)
	end)
end

return function(name: string, globals: Globals, bundle: hostTypes.Bundle, requireFramework: (id: number) -> any): any
	return hosts[name](globals, table.concat(bundle.token), function(runtime)
		harness(bundle, runtime, requireFramework)
	end)
end
