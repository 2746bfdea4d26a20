--!strict
-- Recognises the kinds of value that Jest Lua treats apart. Those of LuauPolyfill are known by their shape.

local MAX_ANCESTORS = 100

local kinds = {}

-- Stands for nil among the recorded arguments of a mock, as in Jest Lua.
kinds.NIL = newproxy(true) :: any
getmetatable(kinds.NIL).__tostring = function()
	return "Symbol($$nil)"
end

local function parentOf(value: any): any
	local metatable: any = type(value) == "table" and getmetatable(value)
	return if type(metatable) == "table" then rawget(metatable, "__index") else nil
end

-- A field of a table or of its class. It runs no `__index` function, which may raise or answer to anything.
function kinds.field(value: any, key: any): any
	for _ = 1, MAX_ANCESTORS do
		if type(value) ~= "table" then
			break
		elseif rawget(value, key) ~= nil then
			return rawget(value, key)
		end
		value = parentOf(value)
	end
	return nil
end

local function index(value: any, key: any): any
	return value[key]
end

-- Returns whether `value[key]` could be read, and then the field or the error.
function kinds.read(value: any, key: any): (boolean, any)
	return pcall(index, value, key)
end

function kinds.metamethod(value: any, name: string): any
	local metatable: any = getmetatable(value)
	return if type(metatable) == "table" then rawget(metatable, name) else nil
end

function kinds.isCallable(value: any): boolean
	return type(value) == "function" or (type(value) == "table" and kinds.metamethod(value, "__call") ~= nil)
end

-- A value that stands for many, such as `expect.any("number")`.
function kinds.isAsymmetric(value: any): boolean
	return type(kinds.field(value, "asymmetricMatch")) == "function"
end

-- Its keys are 1 to n, and no others.
function kinds.isList(value: any): boolean
	if type(value) ~= "table" then
		return false
	end
	local length, count = #value, 0
	for key in next, value do
		if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > length then
			return false
		end
		count += 1
	end
	return count == 0 or count == length
end

local PLAIN_ERROR = { __index = { captureStackTrace = function() end } }

-- Stands for the `Error` that Jest Lua makes of a string that was thrown.
function kinds.toError(message: string): any
	return setmetatable({ name = "Error", message = message, stack = message }, PLAIN_ERROR)
end

function kinds.isInstanceOf(value: any, class: any): boolean
	if getmetatable(value) == PLAIN_ERROR then
		return rawget(class, "captureStackTrace") ~= nil
	end
	local constructor = kinds.field(value, "new")
	if constructor ~= nil and constructor == kinds.field(class, "new") then
		return true
	end
	for _ = 1, MAX_ANCESTORS do
		value = parentOf(value)
		if value == nil or rawequal(value, class) then
			return value ~= nil
		end
	end
	return false
end

-- An `Error` of LuauPolyfill, or that class or one that extends it.
function kinds.isError(value: any): boolean
	return type(kinds.field(value, "captureStackTrace")) == "function"
end

function kinds.isRegExp(value: any): boolean
	return type(kinds.field(value, "test")) == "function" and type(kinds.field(value, "exec")) == "function"
end

local function isCollection(value: any, adder: string): boolean
	return type(value) == "table" and rawget(value, "_array") ~= nil and kinds.metamethod(value, adder) ~= nil
end

function kinds.isSet(value: any): boolean
	return isCollection(value, "add")
end

function kinds.isMap(value: any): boolean
	return isCollection(value, "set")
end

return kinds
