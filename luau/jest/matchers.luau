--!strict
-- The matchers of Jest Lua: the shared ones, and those where Jest differs.
local asymmetric = require("./asymmetric")
local callMatchers = require("../call_matchers")
local equals = require("../equality")
local expectation = require("../expectation")
local failure = require("../failure")
local format = require("../format")
local snapshots = require("./snapshots")
local throwing = require("../throwing")
local valueMatchers = require("../matchers")

local matchers: expectation.Matchers = table.clone(callMatchers)

local SHARED = {
	"toEqual",
	"toBeTruthy",
	"toBeFalsy",
	"toBeNil",
	"toBeCloseTo",
	"toBeGreaterThan",
	"toBeGreaterThanOrEqual",
	"toBeLessThan",
	"toBeLessThanOrEqual",
}
for _, name in SHARED do
	matchers[name] = valueMatchers[name]
end

local function judge(holds: boolean, negated: boolean, subject: any, verb: string, operand: any)
	if holds == negated then
		failure.unmet(negated, subject, `{verb} {format.value(operand)}`)
	end
end

local function requireTable(name: string, value: any)
	if type(value) ~= "table" then
		failure.raise(`{name} requires a table, and got {format.value(value)}`)
	end
end

-- Object.is: NaN is itself, and the two zeros differ.
function matchers.toBe(negated, subject, expected)
	local same = subject == expected
	if same and subject == 0 then
		same = 1 / subject == 1 / expected
	elseif not same then
		same = subject ~= subject and expected ~= expected
	end
	if same == negated then
		failure.mismatch(negated, subject, "be", expected)
	end
end

function matchers.toBeNaN(negated, subject)
	if (subject ~= subject) == negated then
		failure.unmet(negated, subject, "be NaN")
	end
end

local function sameMetatables(actual: any, expected: any, seen: { [any]: boolean }): boolean
	if type(actual) ~= "table" or type(expected) ~= "table" or seen[actual] or asymmetric.is(expected) then
		return true
	end
	seen[actual] = true
	for key, value in next, actual do
		if not sameMetatables(value, expected[key], seen) then
			return false
		end
	end
	return getmetatable(actual) == getmetatable(expected)
end

function matchers.toStrictEqual(negated, subject, expected)
	local isEqual = equals(subject, expected)
	if (isEqual and sameMetatables(subject, expected, {})) ~= negated then
		return
	elseif isEqual and not negated then
		failure.unmet(false, subject, "have the same metatables as the table that it otherwise equals")
	end
	failure.mismatch(negated, subject, "equal", expected)
end

function matchers.toContain(negated, subject, item)
	if type(subject) == "table" then
		judge(item ~= nil and table.find(subject, item) ~= nil, negated, subject, "contain", item)
	else
		valueMatchers.toContain(negated, subject, item)
	end
end

function matchers.toContainEqual(negated, subject, item)
	requireTable("toContainEqual", subject)
	judge(asymmetric.containsEqual(subject, item), negated, subject, "contain", item)
end

function matchers.toHaveLength(negated, subject, length)
	if type(subject) == "table" and type(subject.length) == "number" then
		judge(subject.length == length, negated, subject, "have length", length)
	else
		valueMatchers.toHaveLength(negated, subject, length)
	end
end

function matchers.toMatch(negated, subject, pattern)
	if type(subject) ~= "string" then
		failure.raise(`toMatch requires a string, and got {format.value(subject)}`)
	end
	judge(asymmetric.matchesText(subject, pattern), negated, subject, "match", pattern)
end

function matchers.toMatchObject(negated, subject, subset)
	requireTable("toMatchObject", subject)
	requireTable("toMatchObject", subset)
	if asymmetric.hasSubset(subject, subset, {}) == negated then
		failure.mismatch(negated, subject, "match", subset)
	end
end

local function instanceMatches(instance: any, properties: any): boolean
	for name, wanted in properties do
		local isChild = type(wanted) == "table" and not asymmetric.is(wanted)
		local child = isChild and instance:FindFirstChild(name)
		if not (if isChild then child and instanceMatches(child, wanted) else equals(instance[name], wanted)) then
			return false
		end
	end
	return true
end

function matchers.toMatchInstance(negated, subject, properties)
	local kind: string = typeof(subject)
	if kind ~= "Instance" then
		failure.raise(`toMatchInstance requires an Instance, and got {format.value(subject)}`)
	end
	judge(instanceMatches(subject, properties), negated, subject, "match", properties)
end

function matchers.toBeInstanceOf(negated, subject, class)
	requireTable("toBeInstanceOf", class)
	judge(asymmetric.isInstanceOf(subject, class), negated, subject, "be an instance of", class)
end

function matchers.toHaveProperty(negated, subject, path, wanted)
	if subject == nil or (type(path) ~= "string" and type(path) ~= "table") then
		failure.raise("toHaveProperty requires a value, and a path as a string or a list")
	end
	local value = subject
	for _, key in if type(path) == "string" then string.split(path, ".") else path do
		value = if type(value) == "table" or type(value) == "userdata" then value[key] else nil
	end
	local holds = if wanted == nil then value ~= nil else equals(value, wanted)
	local verb = if wanted == nil then "have" else `have {format.value(wanted)} at`
	judge(holds, negated, subject, verb, path)
end

local function isWantedError(raised: any, wanted: any): boolean
	local message = throwing.messageOf(raised)
	if wanted == nil or type(wanted) == "string" then
		return wanted == nil or throwing.contains(message, wanted)
	end

	requireTable("toThrow, for what is thrown,", wanted)
	if asymmetric.is(wanted) then
		return equals(raised, wanted)
	elseif asymmetric.isRegExp(wanted) then
		return wanted:test(message)
	elseif type(wanted.message) == "string" then
		return message == wanted.message
	end
	return asymmetric.isInstanceOf(raised, wanted)
end

function matchers.toThrow(negated, subject, wanted)
	local threw, raised = throwing.call(subject)
	throwing.judge(negated, threw, raised, threw and isWantedError(raised, wanted), wanted)
end

function matchers.toThrowErrorMatchingSnapshot(negated, subject, hint)
	local threw, raised = throwing.call(subject)
	throwing.judge(false, threw, raised, true, nil)
	snapshots.toMatchSnapshot(negated, throwing.messageOf(raised), hint)
end

matchers.toMatchSnapshot = snapshots.toMatchSnapshot
matchers.toBeDefined = valueMatchers.toExist

local ALIASES: { [string]: string } = {
	toBeNull = "toBeNil",
	toBeUndefined = "toBeNil",
	toBeNan = "toBeNaN",
	toThrowError = "toThrow",
	toBeCalled = "toHaveBeenCalled",
	toBeCalledTimes = "toHaveBeenCalledTimes",
	toBeCalledWith = "toHaveBeenCalledWith",
	lastCalledWith = "toHaveBeenLastCalledWith",
	nthCalledWith = "toHaveBeenNthCalledWith",
	toReturn = "toHaveReturned",
	toReturnTimes = "toHaveReturnedTimes",
	toReturnWith = "toHaveReturnedWith",
	lastReturnedWith = "toHaveLastReturnedWith",
	nthReturnedWith = "toHaveNthReturnedWith",
}
for alias, name in ALIASES do
	matchers[alias] = matchers[name]
end

return matchers
