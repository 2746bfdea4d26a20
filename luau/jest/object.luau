--!strict
-- The `jest` object.
local context = require("../context")
local mock = require("../mock")
local modules = require("../modules")
local strict = require("./strict")
local timers = require("../timers")
local types = require("../types")

local jest: any = {}

-- Weak, so that a file which makes mocks in a loop does not keep them all.
local mocks: { [mock.Mock]: boolean } = setmetatable({}, { __mode = "k" }) :: any
local spies: { mock.Mock } = {}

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

-- Each takes a dot or a colon. Those that return nothing else return `jest`, for chaining.
local function method(name: string, action: types.Callback, returnsResult: boolean?)
	jest[name] = function(...): ...any
		local first = if rawequal((...), jest) then 2 else 1
		if returnsResult then
			return action(select(first, ...))
		end
		action(select(first, ...))
		return jest
	end
end

for name, action in timers :: any do
	method(name, action, string.sub(name, 1, 3) == "get")
end
for name, action in modules :: any do
	method(name, action, name == "requireActual")
end

method("useFakeTimers", function(options: any)
	if type(options) == "table" and next(options) then
		error(`Mohs does not have the option {next(options)} of jest.useFakeTimers`, 0)
	end
	timers.useFakeTimers(true)
end)
method("mock", function(target: any, factory: () -> any)
	modules.mock(target, factory, true)
end)
jest.doMock, jest.dontMock = jest.mock, jest.unmock

method("runAllTicks", function()
	(context.session :: types.Session).host.flushDeferred()
end)
method("setTimeout", function(milliseconds: number)
	local session = context.session :: types.Session
	if type(milliseconds) ~= "number" or not session.scope then
		error("jest.setTimeout takes milliseconds, and belongs at the top of the file, before the tests run", 0)
	end
	session.root.timeoutMs = milliseconds
end)

method("fn", function(implementation: types.Callback?)
	local made, forward = mock.fn(implementation)
	mocks[made] = true
	return made, forward
end, true)
method("isMockFunction", function(value: any)
	return mock.find(value) ~= nil
end, true)
method("spyOn", function(object: any, key: any)
	local session = context.session :: types.Session
	local spy, isNew =
		mock.spyOn(if realTables[object] then realTables[object](session.host.globals(true)) else object, key)
	if isNew then
		mocks[spy] = true
		table.insert(spies, spy)
		table.insert(session.root.cleanups, spy.mockRestore)
	end
	return spy
end, true)

for name, action in { clearAllMocks = "mockClear", resetAllMocks = "mockReset" } :: { [string]: string } do
	method(name, function()
		for each in mocks do
			(each :: any)[action]()
		end
	end)
end
method("restoreAllMocks", function()
	for index = #spies, 1, -1 do
		spies[index].mockRestore()
	end
	table.clear(spies)
end)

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
