--!strict
-- Jest's mock functions and spies.
local context = require("../context")
local kinds = require("./kinds")
local mock = require("../mock")
local types = require("../types")

type Callback = types.Callback

local callCount = 0

local STYLE: mock.Style = {
	name = "jest.fn()",
	lists = { "calls", "results", "instances", "contexts", "invocationCallOrder" },
	pack = function(...)
		local arguments = { ... }
		for index = 1, select("#", ...) do
			if arguments[index] == nil then
				arguments[index] = kinds.NIL
			end
		end
		return arguments
	end,
	note = function(made, firstArgument)
		callCount += 1
		table.insert((made.mock :: any).invocationCallOrder, callCount)
		table.insert(made.mock.instances, made)
		if firstArgument ~= nil then
			table.insert(made.mock.contexts, firstArgument)
		end
	end,
	results = function(first)
		return first
	end,
	methodArguments = function(made, method, ...)
		if rawequal((...), made) and select("#", ...) > 1 then
			error(`call {method} with a dot, not a colon, or Jest Lua takes the mock itself for its argument`, 0)
		end
		return ...
	end,
}

-- Weak, so that a file which makes mocks in a loop does not keep them all.
local everyMock: { [mock.Mock]: boolean } = setmetatable({}, { __mode = "k" }) :: any
-- What puts back the original of each spy, oldest first.
local restorers: { Callback } = {}
-- From the copy that stands in for a table which can be called, to its spy.
local standIns: { [any]: mock.Mock } = setmetatable({}, { __mode = "kv" }) :: any

local mocks = {}

local function create(implementation: Callback?, restore: Callback?): (mock.Mock, Callback)
	local made: any, forward = mock.create(STYLE, implementation, restore)
	function made.new(...: any): any
		forward(...)
		return made
	end
	function made.mockReturnThis(): any
		return made.mockImplementation(function()
			return made
		end)
	end
	everyMock[made] = true
	return made, forward
end

function mocks.fn(implementation: any): (mock.Mock, Callback)
	if type(implementation) == "table" and kinds.isCallable(implementation) then
		local made, forward = create(nil, nil)
		return made.mockImplementation(implementation), forward
	end
	return create(implementation, nil)
end

function mocks.isMockFunction(value: any): boolean
	return type(value) == "table" and mock.find(value) ~= nil
end

-- A copy of a table that can be called, whose calls go to `forward`.
local function standInFor(original: any, forward: Callback): any
	local metatable = table.clone(getmetatable(original) :: any)
	metatable.__call = forward
	return setmetatable(table.clone(original), metatable)
end

function mocks.spyOn(object: any, key: any): mock.Mock
	local original, putBack = mock.original(object, key)
	local existing = mock.find(original) or standIns[original]
	if existing then
		return existing
	elseif not kinds.isCallable(original) then
		error(`cannot spy on "{key}": it is {typeof(original)}, not a function`, 0)
	end

	local isInPlace = true
	local function restore()
		if isInPlace then
			isInPlace = false
			putBack()
		end
	end
	local isTable = type(original) == "table"
	local spy, forward = create(if isTable then kinds.metamethod(original, "__call") else original, restore)
	local replacement = if isTable then standInFor(original, forward) else forward
	standIns[replacement] = spy
	mock.replace(object, key, replacement)
	table.insert(restorers, restore)
	context.undoLater(restore, true)
	return spy
end

function mocks.clearAllMocks()
	for made in everyMock do
		made.mockClear()
	end
end

function mocks.restoreAllMocks()
	for index = #restorers, 1, -1 do
		restorers[index]()
	end
	table.clear(restorers)
end

function mocks.resetAllMocks()
	for made in everyMock do
		made.mockReset()
	end
end

return mocks
