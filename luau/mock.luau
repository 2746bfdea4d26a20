--!strict
-- Functions that record their calls.
local context = require("./context")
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

-- Where the mocks of `@mohs` and of Jest differ.
export type Style = {
	name: string,
	-- The lists of the record.
	lists: { string },
	-- The arguments of a call, as they are recorded.
	pack: (...any) -> { any },
	-- Adds to the record whatever else the style keeps of a call.
	note: (made: Mock, firstArgument: any) -> (),
	-- What the caller gets of the implementation's results.
	results: (...any) -> ...any,
	-- The arguments of a method such as `mockReturnValue`, which may have been called with a colon.
	methodArguments: (made: Mock, method: string, ...any) -> ...any,
}

local mock = {}

-- From a mock, or the plain function that forwards to it, to the mock. The values are weak as well, since a value
-- here refers to its key.
local known: { [any]: Mock } = setmetatable({}, { __mode = "kv" }) :: any
local styles: { [Mock]: Style } = setmetatable({}, { __mode = "k" }) :: any

local PLAIN: Style = {
	name = "the mock",
	lists = { "calls", "results", "instances", "contexts" },
	pack = function(...)
		return { ... }
	end,
	note = function(made, firstArgument)
		made.mock.contexts[#made.mock.calls] = firstArgument
	end,
	results = function(...)
		return ...
	end,
	methodArguments = function(made, _, ...)
		return select(if rawequal((...), made) then 2 else 1, ...)
	end,
}

function mock.find(value: any): Mock?
	return if value ~= nil then known[value] else nil
end

-- The arguments as this mock would record them.
function mock.pack(made: Mock, ...: any): { any }
	return styles[made].pack(...)
end

local function returning(...: any): Callback
	local values = table.pack(...)
	return function()
		return table.unpack(values, 1, values.n)
	end
end

local function returnNothing() end

local function recordResult(result: Result, returned: boolean, ...: any): ...any
	result.type, result.value = if returned then "return" else "throw", (...)
	if not returned then
		error((...), 0)
	end
	return ...
end

local function clear(record: any, style: Style): Record
	record.lastCall = nil
	for _, list in style.lists do
		record[list] = {}
	end
	return record
end

-- Returns the mock, and a plain function that calls it. `restore` is for a spy, and puts the original back.
function mock.create(style: Style, implementation: Callback?, restore: Callback?): (Mock, Callback)
	if implementation ~= nil and type(implementation) ~= "function" and not mock.find(implementation) then
		error(`a mock's implementation must be a function, and got {typeof(implementation)}`, 0)
	end

	local self: any = { mock = clear({}, style) }
	local name = style.name
	-- The implementations for one call each are those from `firstQueued` to `lastQueued`.
	local queued: { Callback? }, firstQueued, lastQueued = {}, 1, 0

	local function enqueue(callback: Callback)
		lastQueued += 1
		queued[lastQueued] = callback
	end

	local function dequeue(): Callback?
		if firstQueued > lastQueued then
			return nil
		end
		local callback = queued[firstQueued]
		queued[firstQueued] = nil
		firstQueued += 1
		return callback
	end

	local function forward(...: any): ...any
		local record: Record, arguments = self.mock, style.pack(...)
		local result: Result = { type = "incomplete", value = nil }
		table.insert(record.calls, arguments)
		table.insert(record.results, result)
		record.lastCall = arguments
		style.note(self, (...))
		return style.results(recordResult(result, pcall(dequeue() or implementation or returnNothing, ...)))
	end

	-- Each returns the mock.
	local function method(key: string, action: Callback)
		self[key] = function(...)
			action(style.methodArguments(self, key, ...))
			return self
		end
	end
	method("mockImplementation", function(replacement)
		implementation = replacement
	end)
	method("mockImplementationOnce", enqueue)
	method("mockReturnValue", function(...)
		implementation = returning(...)
	end)
	method("mockReturnValueOnce", function(...)
		enqueue(returning(...))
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
		clear(self.mock, style)
	end)
	method("mockReset", function()
		clear(self.mock, style)
		implementation, name = nil, style.name
		queued, firstQueued, lastQueued = {}, 1, 0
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
	known[self], known[forward], styles[self] = self, self, style
	return self, forward
end

-- Returns the mock, which can be called, and a plain function that calls it, for code that checks its argument's type.
function mock.fn(implementation: Callback?): (Mock, Callback)
	return mock.create(PLAIN, implementation, nil)
end

-- What an Instance takes in place of `rawset`, where the host simulates it.
local function methodReplacerFor(object: any): Callback?
	local kind: string = typeof(object)
	return if kind == "Instance" and context.session then context.session.host.replaceMethod else nil
end

function mock.replace(object: any, key: any, replacement: any)
	local replace: any = methodReplacerFor(object) or rawset
	replace(object, key, replacement)
end

-- Returns what `object[key]` holds, and a function that puts it back.
function mock.original(object: any, key: any): (any, Callback)
	if methodReplacerFor(object) then
		return object[key], function()
			mock.replace(object, key, nil)
		end
	elseif type(object) ~= "table" then
		error(`spyOn takes a table, and got {typeof(object)}`, 0)
	elseif table.isfrozen(object) and not mock.find(object[key]) then
		error(`cannot spy on "{key}": its table is frozen`, 0)
	end
	local own = rawget(object, key)
	return object[key], function()
		rawset(object, key, own)
	end
end

-- Puts a mock that calls the original in place of `object[key]`. The second result is false when one was there already.
function mock.spyOn(object: any, key: any): (Mock, boolean)
	local original, restore = mock.original(object, key)
	local existing = mock.find(original)
	if existing then
		return existing, false
	elseif type(original) ~= "function" then
		error(`cannot spy on "{key}": it is {typeof(original)}, not a function`, 0)
	end

	local spy, forward = mock.create(PLAIN, original, restore)
	mock.replace(object, key, forward)
	return spy, true
end

return mock
