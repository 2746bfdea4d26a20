--!strict
-- TestEZ: the file returns a function, which is given its globals.
local context = require("../context")
local expectation = require("../expectation")
local failure = require("../failure")
local format = require("../format")
local registry = require("../registry")
local throwing = require("../throwing")
local types = require("../types")
local valueMatchers = require("../matchers")

type Callback = types.Callback

local FILLERS = { to = true, be = true, been = true, have = true, was = true, at = true }

local function beOfType(negated: boolean, subject: any, typeName: any)
	if (type(subject) == typeName) == negated then
		failure.unmet(negated, subject, `be a {format.value(typeName)}, and it is a {type(subject)}`)
	end
end

local matchers: expectation.Matchers = {
	equal = valueMatchers.toBe,
	ok = valueMatchers.toExist,
	a = beOfType,
	an = beOfType,
	throw = throwing.matcher(throwing.contains),
	near = function(negated, subject, target, limit)
		valueMatchers.toBeNear(negated, subject, target, limit or 1e-7)
	end,
}

local expect = setmetatable({
	extend = function(custom: { [string]: Callback })
		for name, check in custom do
			if FILLERS[name] or name == "never" then
				error(`"{name}" is a word of every expectation, and cannot name a matcher`, 0)
			end
			matchers[name] = expectation.custom(name, check)
		end
	end,
}, table.freeze({ __call = expectation.factory(matchers, { fillers = FILLERS }) }))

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

-- What the callback returns is dropped, as TestEZ drops it.
local function withContext(callback: Callback, scope: types.Scope): Callback
	local parameters, isVariadic = debug.info(callback, "a")
	return function()
		local case = context.case
		if parameters == 0 and not isVariadic then
			callback()
		else
			callback(if case.test then contextOf(case, case.test.scope) else contextOf(scope, scope.parent))
		end
	end
end

local function test(mode: registry.Mode, reason: string?): Callback
	return function(name: string, body: any)
		local _, scope = registry.collecting("it")
		registry.test(mode, name, if type(body) == "function" then withContext(body, scope) else body, reason, true)
	end
end

local function describe(mode: registry.Mode): Callback
	return function(name: string, body: Callback)
		registry.describe(mode, name, body, nil)
	end
end

local function skipScope(reason: string?)
	local _, scope = registry.collecting("SKIP")
	scope.skip = reason or "SKIP"
end

local globals: { [string]: any } = {
	expect = expect,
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
for _, kind in { "beforeAll", "beforeEach", "afterEach", "afterAll" } do
	globals[kind] = registry.hook(kind :: registry.HookKind, withContext)
end

local function collect(session: types.Session, suite: Callback)
	registry.enterAnonymousScope()
	session.host.inject(suite, globals)
	suite()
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
