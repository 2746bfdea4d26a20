--!strict
-- The `jest` object.
local context = require("../context")
local mocks = require("./mocks")
local modules = require("../modules")
local strict = require("./strict")
local timers = require("./timers")
local types = require("../types")

local jest: any = {}

-- `jest.globalEnv` and its libraries hold the original functions. Spying on one replaces the real global instead.
local realTables: { [any]: (globals: any) -> any } = {}

local function originals(find: (globals: any) -> any): any
	local copy = table.clone(find((context.session :: types.Session).host.globals(false)))
	realTables[copy] = find
	return copy
end

local function globalEnv(): any
	local copy = originals(function(globals)
		return globals
	end)
	for name, value in copy do
		if type(value) == "table" and name ~= "_G" and name ~= "shared" then
			copy[name] = originals(function(globals)
				return globals[name]
			end)
		end
	end
	return copy
end

-- Adds a function that returns `jest`, for chaining.
local function chaining(name: string, action: types.Callback)
	jest[name] = function(...)
		action(...)
		return jest
	end
end

for name, action in timers do
	jest[name] = action
end
chaining("useRealTimers", timers.useRealTimers)
chaining("useFakeTimers", function(options: any)
	if type(options) == "table" and next(options) and options ~= jest then
		error(`Mohs does not have the option {next(options)} of jest.useFakeTimers`, 0)
	end
	timers.useFakeTimers()
end)

for _, name in { "unmock", "resetModules", "isolateModules" } do
	chaining(name, (modules :: any)[name])
end
chaining("mock", function(target: any, factory: () -> any)
	modules.mock(target, factory, true)
end)
chaining("setMock", function(target: any, value: any)
	jest.mock(target, function()
		return value
	end)
end)
jest.requireActual, jest.doMock, jest.dontMock = modules.requireActual, jest.mock, jest.unmock

chaining("setTimeout", function(milliseconds: number)
	local session = context.session :: types.Session
	if type(milliseconds) ~= "number" or not session.scope then
		error("jest.setTimeout takes milliseconds, and belongs at the top of the file, before the tests run", 0)
	end
	session.root.timeoutMs = milliseconds
end)

jest.fn, jest.isMockFunction = mocks.fn, mocks.isMockFunction
for _, name in { "clearAllMocks", "resetAllMocks", "restoreAllMocks" } do
	chaining(name, (mocks :: any)[name])
end

function jest.spyOn(object: any, key: any): any
	local findReal = realTables[object]
	return mocks.spyOn(
		if findReal then findReal((context.session :: types.Session).host.globals(true)) else object,
		key
	)
end

local missing = strict("jest", {})
return setmetatable(jest, {
	__index = function(_, name)
		if name ~= "globalEnv" then
			return missing[name]
		end
		jest.globalEnv = globalEnv()
		return jest.globalEnv
	end,
}) :: any
