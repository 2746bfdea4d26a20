--!strict
-- Stands in for `JestGlobals`.
local context = require("./context")
local each = require("./each")
local expect = require("@self/expect")
local failure = require("./failure")
local jest = require("@self/object")
local promise = require("./promise")
local registry = require("./registry")
local strict = require("@self/strict")
local types = require("./types")

type Callback = types.Callback

-- A callback with a second parameter gets `done`, and has ended only once it has called it.
local function adapt(callback: any): any
	if type(callback) ~= "function" then
		return callback
	elseif debug.info(callback, "a") < 2 then
		return function()
			return callback({})
		end
	end

	return function()
		return {
			andThen = function(_, resolve: Callback, reject: Callback)
				callback({}, function(problem: any)
					(if problem then reject else resolve)(problem)
				end)
			end,
		}
	end
end

local function inverted(body: Callback): Callback
	return function()
		local passed = pcall(function()
			local result = body()
			assert(not promise.is(result) or promise.settle(result), "rejected")
		end)
		if passed then
			failure.raise("the test is marked as failing, and passed; remove the mark")
		end
		-- What it left unchecked is part of its failing.
		context.case.unfinished, context.case.verify = 0, nil
	end
end

-- Jest Lua's form for a table with headings: `each("a | b", { 1, 2 }, { 3, 4 })`.
local function rowsOf(first: any, ...: any): { any }
	if select("#", ...) == 0 and type(first) == "table" then
		return first
	end
	local headings, rows = string.split(if type(first) == "table" then first[1] else first, "|"), {}
	for index, values in { ... } do
		rows[index] = {}
		for column, heading in headings do
			rows[index][string.match(heading, "^%s*(.-)%s*$")] = values[column]
		end
	end
	return rows
end

local function block(name: string, register: each.Register, registerRow: each.Register): any
	local members = {
		each = function(...)
			return each.over(registerRow)(rowsOf(...))
		end,
	}
	return strict(name, members, function(_, title: any, body: any, timeoutMs: any)
		register(tostring(title), body, timeoutMs)
	end)
end

local function testBlock(mode: registry.Mode, wrap: (Callback) -> Callback): any
	local function registerRow(title: string, body: any, timeoutMs: any)
		registry.test(mode, title, body and wrap(body), timeoutMs, true)
	end
	return block("test", function(title, body: any, timeoutMs)
		if type(body) ~= "function" and mode ~= "skip" then
			error(`"{title}" has no function; for a test that is yet to be written, use test.todo`, 0)
		end
		registerRow(title, adapt(body), timeoutMs)
	end, registerRow)
end

local function tests(mode: registry.Mode): any
	local made = testBlock(mode, function(body)
		return body
	end)
	made.failing = testBlock(mode, inverted)
	return made
end

local function describes(mode: registry.Mode): any
	local function register(title: string, body: Callback, timeoutMs: any)
		registry.describe(mode, title, body, timeoutMs)
	end
	return block("describe", register, register)
end

local test, describe = tests(nil), describes(nil)
test.only, test.skip = tests("only"), tests("skip")
describe.only, describe.skip = describes("only"), describes("skip")

function test.todo(title: string)
	registry.test("skip", title, nil, "todo", true)
end

local globals = {
	jest = jest,
	expect = expect,
	expectExtended = expect,
	describe = describe,
	fdescribe = describe.only,
	xdescribe = describe.skip,
	test = test,
	it = test,
	fit = test.only,
	xit = test.skip,
	xtest = test.skip,
} :: { [string]: any }

for _, kind in { "beforeAll", "beforeEach", "afterEach", "afterAll" } do
	globals[kind] = function(hook: Callback, timeoutMs: number?)
		registry.hook(kind :: registry.HookKind, function(callback)
			local adapted = adapt(callback)
			return function()
				if timeoutMs then
					(context.session :: types.Session).host.budget(timeoutMs)
				end
				return adapted()
			end
		end)(hook)
	end
end

return strict("JestGlobals", globals)
