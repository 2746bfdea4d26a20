--!strict
-- TestEZ: the file returns a function, which is given its globals.
local context = require("../context")
local promise = require("../promise")
local registry = require("../registry")
local testezExpect = require("./testez_expect")
local types = require("../types")

type Callback = types.Callback

-- Each scope and each running test has a table that is written once and also shows what is around it.
local contexts: { [any]: any } = setmetatable({}, { __mode = "k" }) :: any

local function contextOf(owner: any, outer: types.Scope?): any
	if not contexts[owner] then
		local values = setmetatable({}, { __index = outer and contextOf(outer, outer.parent) }) :: any
		contexts[owner] = setmetatable({}, {
			__index = values,
			__newindex = function(_, key, value)
				if values[key] ~= nil then
					error(`Cannot reassign {key} in context`, 2)
				end
				values[key] = value
			end,
		})
	end
	return contexts[owner]
end

-- TestEZ drops what the callback returns. Here the runner gets it, and waits for it if it is a promise.
local function withContext(callback: Callback, scope: types.Scope): Callback
	local parameters, isVariadic = debug.info(callback, "a")
	return function()
		local case = context.case
		if not case.test then
			testezExpect.enterStage(scope)
		end
		if parameters == 0 and not isVariadic then
			return callback()
		end
		return callback(if case.test then contextOf(case, case.test.scope) else contextOf(scope, scope.parent))
	end
end

-- The names of the tests and scopes that are directly in each scope.
local namesIn: { [types.Scope]: { [string]: boolean } } = setmetatable({}, { __mode = "k" }) :: any

-- Returns whether the scope had the name already.
local function claim(scope: types.Scope, name: string): boolean
	local names = namesIn[scope] or {}
	local wasTaken = names[name] == true
	namesIn[scope], names[name] = names, true
	return wasTaken
end

local function nameOf(phrase: any): any
	return if type(phrase) == "number" then tostring(phrase) else phrase
end

local function test(mode: registry.Mode, reason: string?): Callback
	return function(phrase: any, body: any)
		local session, scope = registry.collecting("it")
		local name = nameOf(phrase)
		if body == nil and mode ~= "skip" then
			error(`"{name}" has no function; for a test that is yet to be written, use itSKIP`, 0)
		end
		registry.test(mode, name, if type(body) == "function" then withContext(body, scope) else body, reason, true)
		if not session.collectsHooksOnly and claim(scope, name) then
			error(`two blocks are named "{scope.prefix}{name}", which TestEZ refuses; give each its own name`, 0)
		end
	end
end

local globals: { [string]: any }

local function describe(mode: registry.Mode): Callback
	return function(phrase: any, body: any)
		local session, scope = registry.collecting("describe")
		if type(body) == "function" then
			-- It may come from another module.
			session.host.inject(body, globals)
		end
		registry.describe(mode, nameOf(phrase), body, nil)
		claim(scope, nameOf(phrase))
	end
end

-- In a running test it is too late for these, and TestEZ goes on without them.
local function whileCollecting(name: string, action: Callback): Callback
	return function(...)
		if (context.session :: types.Session).scope then
			action(...)
		else
			print(`warning: {name} does nothing inside a test or a hook; call it in a describe`)
		end
	end
end

local function skipScope(reason: string?)
	local _, scope = registry.collecting("SKIP")
	scope.skip = reason or "SKIP"
end

globals = {
	expect = testezExpect.expect,
	describe = describe(nil),
	describeFOCUS = describe("only"),
	fdescribe = describe("only"),
	describeSKIP = describe("skip"),
	xdescribe = describe("skip"),
	it = test(nil),
	itFOCUS = test("only"),
	fit = test("only"),
	itSKIP = test("skip"),
	xit = test("skip"),
	itFIXME = test("skip", "FIXME"),
	SKIP = skipScope,
	FIXME = function(message: string?)
		skipScope(if message then `FIXME: {message}` else "FIXME")
	end,
	FOCUS = function()
		local session, scope = registry.collecting("FOCUS")
		scope.only, scope.line = true, context.callerLine(session)
	end,
	-- It marks the test as failed, and lets it go on.
	fail = function(message: any)
		local session = context.session :: types.Session
		session.host.fail({
			kind = "assertion",
			message = tostring(message or "fail() was called"),
			trace = debug.traceback(),
		})
	end,
	HACK_NO_XPCALL = function()
		print("HACK_NO_XPCALL does nothing: tests may yield without it")
	end,
}

local HOOK_STYLE: registry.HookStyle = { adapt = withContext, tearsDownInOrder = { afterAll = true } }

for _, kind in { "beforeAll", "beforeEach", "afterEach", "afterAll" } do
	globals[kind] = whileCollecting(kind, registry.hook(kind :: registry.HookKind, HOOK_STYLE))
end
for _, name in { "SKIP", "FIXME", "FOCUS" } do
	globals[name] = whileCollecting(name, globals[name])
end

local function collect(session: types.Session, suite: Callback)
	registry.enterAnonymousScope()
	session.host.inject(suite, globals)
	promise.await((suite()))
end

-- The hooks and matchers of a folder's init.spec apply to every file beneath it. Its tests run when it does.
local function collectHooksOf(session: types.Session, path: string)
	local scope = session.scope
	session.collectsHooksOnly, session.scope = true, registry.newScope(nil, "", 0)
	local suite = session.host.requireActual(session.host.handleOf(path))
	session.scope = scope
	if type(suite) == "function" and debug.info(suite, "a") == 0 then
		collect(session, suite)
	end
	session.collectsHooksOnly = false
end

return function(session: types.Session, suite: Callback)
	for _, path in session.options.initSpecs or {} :: { string } do
		collectHooksOf(session, path)
	end
	collect(session, suite)
end
