--!strict
-- Module mocks. A target is what `require` takes: a path from the calling file, or a ModuleScript.
local context = require("./context")
local types = require("./types")

-- Each reset makes the mocks' factories run again.
local generation = {}

local function session(): types.Session
	return context.session :: types.Session
end

local modules = {}

-- `lasts` is for Jest, where a mock stays until the file ends.
function modules.mock(target: any, factory: () -> any, lasts: boolean?)
	if type(factory) ~= "function" then
		error("mock takes the module and a function that makes its stand-in; Mohs makes none automatically", 0)
	end

	local values: { [any]: { any } } = {}
	local host = session().host
	local handle = host.mockModule(target, function()
		values[generation] = values[generation] or { factory() }
		return values[generation][1]
	end)

	local function undo()
		host.mockModule(handle, nil)
	end
	context.undoLater(undo, lasts)
end

function modules.unmock(target: any)
	session().host.mockModule(target, nil)
end

function modules.requireActual(target: any): any
	return session().host.requireActual(target)
end

function modules.resetModules()
	generation = {}
	session().host.swapModules(nil)
end

-- Modules that `body` requires load afresh, and are forgotten afterwards.
function modules.isolateModules(body: types.Callback)
	local outerGeneration, outer = generation, session().host.swapModules(nil)
	generation = {}
	local finished, raised = pcall(body)
	generation = outerGeneration
	session().host.swapModules(outer)
	if not finished then
		error(raised, 0)
	end
end

return modules
