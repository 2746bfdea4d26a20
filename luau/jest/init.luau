--!strict
-- Stands in for `JestGlobals`.
local callbacks = require("@self/callbacks")
local checks = require("@self/checks")
local context = require("./context")
local each = require("./each")
local expect = require("@self/expect")
local failure = require("./failure")
local format = require("./format")
local jest = require("@self/object")
local promise = require("./promise")
local readRows = require("@self/rows")
local registry = require("./registry")
local snapshots = require("@self/snapshots")
local strict = require("@self/strict")
local swallowed = require("./swallowed")
local types = require("./types")
local verdict = require("@self/verdict")

type Callback = types.Callback

local function defaultTimeoutMs(): number
	local session = context.session :: types.Session
	return session.root.timeoutMs or session.options.timeoutMs
end

local function titleOf(name: any): string
	if type(name) == "function" then
		return debug.info(name, "n")
	elseif type(name) ~= "string" and type(name) ~= "number" then
		error(`a name must be a string, a number or a function, and is {format.value(name)}`, 0)
	end
	return tostring(name)
end

-- For `it.failing`.
local function runExpectingFailure(run: Callback)
	local case = context.case
	case.expectsFailure = true
	local passed = pcall(run)
	if verdict.undecided[case] then
		failure.raise(verdict.undecided[case])
	elseif passed then
		failure.raise("the test is marked as failing, and passed; remove the mark")
	end
	-- What it left unchecked is part of its failing.
	case.unfinished = 0
	checks.dropPromises()
	swallowed.excuseAll()
end

local function addTest(
	mode: registry.Mode,
	isFailing: boolean,
	name: string,
	body: Callback,
	timeoutMs: any
): types.Test?
	checks.noteStage()
	local test: types.Test?
	local function runTimed()
		callbacks.callWithin((test :: types.Test).timeoutMs or defaultTimeoutMs(), body)
	end
	test = registry.test(mode, name, function()
		checks.beginTest()
		if isFailing then
			runExpectingFailure(runTimed)
		else
			runTimed()
		end
	end, timeoutMs, true)
	return test
end

-- Makes an `each`. `add` registers one row, and returns its test or scope.
local function eachOf(
	add: (name: string, body: Callback, arguments: { any }, widest: number, timeoutMs: any) -> any
): Callback
	return function(...)
		local rows, widest = readRows(...)
		return function(template: any, body: any, timeoutMs: any)
			each.checkBody(template, body)
			for index, arguments in rows do
				local added = add(each.rowName(template, arguments, index), body, arguments, widest, timeoutMs)
				if added then
					snapshots.unnumbered[added] = each.title(template, arguments, index)
				end
			end
		end
	end
end

local function testBlock(mode: registry.Mode, isFailing: boolean): any
	local rows = eachOf(function(name, body, arguments, widest, timeoutMs)
		return addTest(mode, isFailing, name, callbacks.row(body, arguments, widest), timeoutMs)
	end)
	return strict("test", { each = rows }, function(_, name: any, body: any, timeoutMs: any)
		if type(body) ~= "function" then
			error(`"{titleOf(name)}" has no function; for a test that is yet to be written, use test.todo`, 0)
		end
		addTest(mode, isFailing, titleOf(name), callbacks.test(body), timeoutMs)
	end)
end

local function tests(mode: registry.Mode): any
	local made = testBlock(mode, false)
	made.failing = testBlock(mode, true)
	return made
end

local function hasTests(scope: types.Scope): boolean
	for _, child in scope.children do
		if child.kind == "test" or hasTests(child :: types.Scope) then
			return true
		end
	end
	return false
end

local function addScope(mode: registry.Mode, name: string, body: Callback, timeoutMs: any): types.Scope?
	local added: types.Scope? = nil
	registry.describe(mode, name, function()
		local _, scope = registry.collecting("describe")
		added = scope
		local result = body()
		if result ~= nil then
			promise.await(result)
			error(`the body of describe "{name}" returns a value, which Jest Lua refuses, even a promise`, 0)
		end
		local hooks = #scope.beforeAll + #scope.beforeEach + #scope.afterEach + #scope.afterAll
		if hooks > 0 and not hasTests(scope) then
			error(`describe "{name}" has hooks and no tests, which Jest Lua refuses`, 0)
		end
	end, timeoutMs)
	return added
end

local function describes(mode: registry.Mode): any
	local rows = eachOf(function(name, body, arguments, _, timeoutMs)
		return addScope(mode, name, function()
			return body(table.unpack(arguments))
		end, timeoutMs)
	end)
	return strict("describe", { each = rows }, function(_, name: any, body: any)
		if type(body) ~= "function" then
			error(`the body of "{titleOf(name)}" must be a function, and is {typeof(body)}`, 0)
		end
		addScope(mode, titleOf(name), body, nil)
	end)
end

local test, describe = tests(nil), describes(nil)
test.only, test.skip = tests("only"), tests("skip")
describe.only, describe.skip = describes("only"), describes("skip")

function test.todo(name: string, ...: any)
	if select("#", ...) > 0 then
		error("todo takes only a name; to keep a body without running it, use skip", 0)
	end
	registry.test("skip", name, nil, "todo", true)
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

local function adaptHook(hook: Callback, timeoutMs: number?): Callback
	local adapted = callbacks.hook(hook)
	local function run()
		if timeoutMs then
			(context.session :: types.Session).host.budget(timeoutMs)
		end
		callbacks.callWithin(timeoutMs or defaultTimeoutMs(), adapted)
	end
	return function()
		if context.case.test then
			run()
		else
			checks.runStage(run)
		end
	end
end

local TEARDOWN = { afterEach = true, afterAll = true }

for _, kind in { "beforeAll", "beforeEach", "afterEach", "afterAll" } do
	globals[kind] = function(hook: Callback, timeoutMs: number?)
		local function adapt(callback: Callback): Callback
			return adaptHook(callback, timeoutMs)
		end
		registry.hook(kind :: registry.HookKind, { adapt = adapt, tearsDownInOrder = TEARDOWN })(hook)
	end
end

return strict("JestGlobals", globals)
