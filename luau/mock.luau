--!strict
-- Functions that record their calls.
local types = require("./types")

type Callback = types.Callback

export type Result = { type: "return" | "throw" | "incomplete", value: any }
export type Record = {
	calls: { { any } },
	results: { Result },
	lastCall: { any }?,
	instances: { any },
	contexts: { any },
}

export type Mock = typeof(setmetatable(
	{} :: {
		mock: Record,
		mockImplementation: (Callback?) -> Mock,
		mockImplementationOnce: (Callback) -> Mock,
		mockReturnValue: (...any) -> Mock,
		mockReturnValueOnce: (...any) -> Mock,
		mockReturnThis: () -> Mock,
		mockName: (string) -> Mock,
		getMockName: () -> string,
		getMockImplementation: () -> Callback?,
		mockClear: () -> Mock,
		mockReset: () -> Mock,
		mockRestore: () -> (),
	},
	{} :: { __call: (any, ...any) -> ...any }
))

local mock = {}

-- From a mock, or the plain function that forwards to it, to the mock. The values are weak as well, since a value
-- here refers to its key.
local known: { [any]: Mock } = setmetatable({}, { __mode = "kv" }) :: any

function mock.find(value: any): Mock?
	return if value ~= nil then known[value] else nil
end

local function returning(...: any): Callback
	local values = table.pack(...)
	return function()
		return table.unpack(values, 1, values.n)
	end
end

local function recordResult(result: Result, returned: boolean, ...: any): ...any
	result.type, result.value = if returned then "return" else "throw", (...)
	if not returned then
		error((...), 0)
	end
	return ...
end

local function create(implementation: Callback?, restore: Callback?): (Mock, Callback)
	if implementation ~= nil and type(implementation) ~= "function" and not mock.find(implementation) then
		error(`a mock's implementation must be a function, and got {typeof(implementation)}`, 0)
	end

	local self: any = { mock = { calls = {}, results = {}, instances = {}, contexts = {} } }
	local queued: { Callback } = {}
	local name = "the mock"

	local function forward(...: any): ...any
		local record: Record, arguments = self.mock, { ... }
		local result: Result = { type = "incomplete", value = nil }
		table.insert(record.calls, arguments)
		table.insert(record.results, result)
		record.lastCall = arguments
		record.contexts[#record.calls] = (...)
		return recordResult(result, pcall(table.remove(queued, 1) or implementation or returning(), ...))
	end

	-- Each takes a dot or a colon, and returns the mock.
	local function method(key: string, action: Callback)
		self[key] = function(...)
			action(select(if rawequal((...), self) then 2 else 1, ...))
			return self
		end
	end
	method("mockImplementation", function(replacement)
		implementation = replacement
	end)
	method("mockImplementationOnce", function(replacement)
		table.insert(queued, replacement)
	end)
	method("mockReturnValue", function(...)
		implementation = returning(...)
	end)
	method("mockReturnValueOnce", function(...)
		table.insert(queued, returning(...))
	end)
	method("mockReturnThis", function()
		implementation = function(receiver)
			return receiver
		end
	end)
	method("mockName", function(given)
		name = given
	end)
	method("mockClear", function()
		self.mock = { calls = {}, results = {}, instances = {}, contexts = {} }
	end)
	method("mockReset", function()
		self.mockClear()
		implementation, queued = nil, {}
	end)

	-- Stands for JavaScript's `new mock(...)`.
	function self.new(...: any): any
		local instance = {}
		table.insert(self.mock.instances, instance)
		local result = forward(...)
		return if type(result) == "table" then result else instance
	end
	function self.mockRestore()
		self.mockReset()
		local undo = restore
		restore = nil
		if undo then
			undo()
		end
	end
	function self.getMockName(): string
		return name
	end
	function self.getMockImplementation(): Callback?
		return implementation
	end

	setmetatable(self, {
		__call = function(_, ...)
			return forward(...)
		end,
	})
	known[self], known[forward] = self, self
	return self, forward
end

-- Returns the mock, which can be called, and a plain function that calls it, for code that checks its argument's type.
function mock.fn(implementation: Callback?): (Mock, Callback)
	return create(implementation, nil)
end

-- Puts a mock that calls the original in place of `object[key]`. The second result is false when one was there already.
function mock.spyOn(object: any, key: any): (Mock, boolean)
	if type(object) ~= "table" then
		error(`spyOn takes a table, and got {typeof(object)}`, 0)
	end

	local original = object[key]
	local existing = mock.find(original)
	if existing then
		return existing, false
	elseif type(original) ~= "function" then
		error(`cannot spy on "{key}": it is {typeof(original)}, not a function`, 0)
	elseif table.isfrozen(object) then
		error(`cannot spy on "{key}": its table is frozen`, 0)
	end

	local own = rawget(object, key)
	local spy, forward = create(original, function()
		rawset(object, key, own)
	end)
	rawset(object, key, forward)
	return spy, true
end

return mock
