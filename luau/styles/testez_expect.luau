--!strict
-- TestEZ's `expect`.
local context = require("../context")
local expectation = require("../expectation")
local failure = require("../failure")
local format = require("../format")
local throwing = require("../throwing")
local types = require("../types")
local valueMatchers = require("../matchers")

local FILLERS: { [string]: boolean } = { to = true, be = true, been = true, have = true, was = true, at = true }

local function beOfType(negated: boolean, subject: any, typeName: any)
	if type(typeName) ~= "string" then
		failure.raise(`a and an require the name of a type, and got {format.value(typeName)}`)
	elseif (type(subject) == typeName) == negated then
		failure.unmet(negated, subject, `be a {format.value(typeName)}, and it is a {type(subject)}`)
	end
end

local function beNear(negated: boolean, subject: any, target: any, limit: any)
	valueMatchers.toBeNear(negated, subject, target, if limit == nil then 1e-7 else limit)
	if not negated and subject == target and math.abs(subject) == math.huge then
		failure.raise("in TestEZ, infinity is not near itself; use equal")
	end
end

local function throw(negated: boolean, subject: any, text: any)
	if text ~= nil and type(text) ~= "string" then
		failure.raise(`throw requires a string substring, and got {format.value(text)}`)
	end
	local threw, raised = throwing.call(subject)
	local isWanted = threw and text == nil
	if threw and text ~= nil and not rawequal(raised, failure.SKIP) then
		if type(raised) ~= "string" and not failure.traceOf(raised) then
			failure.raise(`TestEZ looks for a text only in an error that is a string, and got {format.value(raised)}`)
		end
		-- TestEZ also searches the file and line before the message. Only `never` is held to that.
		isWanted = throwing.contains(if negated then failure.messageOf(raised) else throwing.messageOf(raised), text)
	end
	throwing.judge(negated, threw, raised, isWanted, text)
end

-- The matchers that `expect.extend` has added, by the running test or the scope that has them.
local extensions: { [any]: expectation.Matchers } = setmetatable({}, { __mode = "k" }) :: any
-- The scope of each running `beforeAll` or `afterAll`.
local stageScopes: { [types.Case]: types.Scope } = setmetatable({}, { __mode = "k" }) :: any

local function findExtension(_: any, name: string): expectation.Matcher?
	if next(extensions) == nil then
		return nil
	end
	local case = context.case
	local found = extensions[case] and extensions[case][name]
	local scope: types.Scope? = if case.test then case.test.scope else stageScopes[case]
	while scope and not found do
		found = extensions[scope] and extensions[scope][name]
		scope = scope.parent
	end
	return found
end

local BUILT_IN: expectation.Matchers = {
	equal = valueMatchers.toBe,
	ok = valueMatchers.toExist,
	a = beOfType,
	an = beOfType,
	throw = throw,
	near = beNear,
}

local matchers: expectation.Matchers = setmetatable(table.clone(BUILT_IN), { __index = findExtension }) :: any
-- These are looked up in nearly every expectation, and must not cost a search.
for name in FILLERS do
	matchers[name] = false :: any
end
matchers.never = false :: any

local function extend(custom: { [string]: types.Callback })
	if (context.session :: types.Session).scope then
		error("TestEZ refuses expect.extend in a describe; call it in a beforeAll", 0)
	end
	local owner = stageScopes[context.case] or context.case
	extensions[owner] = extensions[owner] or {}
	for name, check in custom do
		if matchers[name] ~= nil or name == "extend" then
			error(`"{name}" cannot name a new matcher: it is taken`, 0)
		elseif type(check) ~= "function" then
			error(`the matcher {name} must be a function, and is {typeof(check)}`, 0)
		end
		extensions[owner][name] = expectation.custom(name, function(...)
			local result = check(...)
			return if type(result) == "table" and type(result.pass) == "boolean" then result else nil
		end)
	end
end

local testezExpect = {
	expect = setmetatable(
		{ extend = extend },
		table.freeze({ __call = expectation.factory(matchers, { fillers = FILLERS }) })
	),
}

function testezExpect.enterStage(scope: types.Scope)
	stageScopes[context.case] = scope
end

return testezExpect
