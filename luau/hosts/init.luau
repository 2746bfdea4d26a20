--!strict
-- How each runtime prints, schedules and ends. `globals` are the real ones, as the bundle passes them.
local harness = require("@self/harness")
local hostTypes = require("@self/types")

type Globals = { print: (string) -> (), require: (any) -> any, task: any, game: any, Instance: any }
type Run = (runtime: hostTypes.Runtime) -> ()

-- A task may last 300 seconds and return 4 MB.
local CLOUD_SECONDS = 150
local CLOUD_BYTES = 2e6
-- More than C's buffer for a pipe.
local PADDING_BYTES = 8192

local hosts: { [string]: (globals: Globals, run: Run) -> any } = {}

function hosts.lune(globals, run)
	run({ task = globals.require("@lune/task"), write = globals.print, require = globals.require, game = nil })
	-- It would wait for any timer that is left.
	return globals.require("@lune/process").exit(0)
end

function hosts.lute(globals, run)
	run({ task = globals.require("@std/task"), write = globals.print, require = globals.require, game = nil })
	return globals.require("@lute/process").exit(0)
end

local function inRoblox(globals: Globals, write: (string) -> (), isSpent: (() -> boolean)?): hostTypes.Runtime
	return {
		task = globals.task,
		write = write,
		require = globals.require,
		game = globals.game,
		newInstance = globals.Instance.new,
		isSpent = isSpent,
	}
end

function hosts.studio(globals, run)
	return run(inRoblox(globals, globals.print))
end

-- The frames are the task's result. They are printed too, since only the log survives a test that never yields.
function hosts.cloud(globals, run)
	local lines, bytes, startedAt = {}, 0, os.clock()
	local function write(line: string)
		table.insert(lines, line)
		bytes += #line
		globals.print(line)
	end
	run(inRoblox(globals, write, function()
		return bytes > CLOUD_BYTES or os.clock() - startedAt > CLOUD_SECONDS
	end))
	return table.concat(lines, "\n") .. "\n"
end

-- Older builds cannot flush or exit, so they are made to flush, and Mohs ends them.
function hosts.gargantuan(globals, run)
	local _, process = pcall(globals.game.GetService, globals.game, "ProcessService")
	local function write(line: string)
		globals.print(line)
		if not pcall(function()
			process:FlushStdout()
		end) then
			globals.print(string.rep(" ", PADDING_BYTES))
		end
	end
	run({ task = globals.task, write = write, require = globals.require, game = globals.game })
	return pcall(function()
		process:ExitAsync(0)
	end)
end

return function(name: string, globals: Globals, bundle: hostTypes.Bundle, requireFramework: (id: number) -> any): any
	return hosts[name](globals, function(runtime)
		harness(bundle, runtime, requireFramework)
	end)
end
