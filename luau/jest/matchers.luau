--!strict
-- The matchers of Jest Lua: the shared ones, and those where Jest differs.
local asymmetric = require("./asymmetric")
local contents = require("../contents")
local equality = require("./equality")
local errors = require("./errors")
local expectation = require("../expectation")
local failure = require("../failure")
local format = require("../format")
local kinds = require("./kinds")
local lists = require("./lists")
local mock = require("../mock")
local mockMatchers = require("../mock_matchers")
local snapshots = require("./snapshots")
local valueMatchers = require("../matchers")
local verdict = require("./verdict")

type Verdict = verdict.Verdict

local matchers: expectation.Matchers = mockMatchers({
	equals = equality.decisive("equal"),
	findMock = function(subject)
		if type(subject) == "function" and mock.find(subject) then
			failure.raise(
				"Jest Lua wants the mock itself, which fn or spyOn returns first, and got the function that calls it"
			)
		end
		return mock.find(subject)
	end,
})

local function judge(found: Verdict, negated: boolean, subject: any, verb: string, operand: any)
	if verdict.decide(found) == negated then
		failure.unmet(negated, subject, `{verb} {format.value(operand)}`)
	end
end

local function requireType(name: string, kind: string, value: any)
	if type(value) ~= kind then
		failure.raise(`{name} requires a {kind}, and got {format.value(value)}`)
	end
end

local function toBeNaN(negated: boolean, subject: any)
	if (type(subject) == "number" and subject ~= subject) == negated then
		failure.unmet(negated, subject, "be NaN")
	end
end

local WITHOUT_OPERAND: expectation.Matchers = {
	toBeTruthy = valueMatchers.toBeTruthy,
	toBeFalsy = valueMatchers.toBeFalsy,
	toBeNil = valueMatchers.toBeNil,
	toBeDefined = valueMatchers.toExist,
	toBeNaN = toBeNaN,
}
for name, matcher in WITHOUT_OPERAND do
	matchers[name] = function(negated, subject, operand)
		if operand ~= nil then
			failure.raise(`{name} takes no argument, and got {format.value(operand)}`)
		end
		matcher(negated, subject)
	end
end

for _, name in { "toBeGreaterThan", "toBeGreaterThanOrEqual", "toBeLessThan", "toBeLessThanOrEqual" } do
	local matcher = valueMatchers[name]
	matchers[name] = function(negated, subject, bound)
		requireType(name, "number", subject)
		matcher(negated, subject, bound)
	end
end

function matchers.toBe(negated, subject, expected)
	if equality.isSame(subject, expected) == negated then
		failure.mismatch(negated, subject, "be", expected)
	elseif subject ~= expected and not negated then
		verdict.decide(equality.compare(subject, expected, "fields"))
	end
end

local function comparing(mode: equality.Mode, verb: string): expectation.Matcher
	return function(negated, subject, expected)
		if verdict.decide(equality.compare(subject, expected, mode)) ~= negated then
			return
		elseif mode == "strict" and not negated and equality.compare(subject, expected, "fields") == true then
			failure.unmet(false, subject, "have the same metatables as the value that it otherwise equals")
		end
		failure.mismatch(negated, subject, verb, expected)
	end
end

matchers.toEqual = comparing("equal", "equal")
matchers.toStrictEqual = comparing("strict", "equal")

local matchSubset = comparing("subset", "match")

function matchers.toMatchObject(negated, subject, subset)
	requireType("toMatchObject", "table", subject)
	requireType("toMatchObject", "table", subset)
	matchSubset(negated, subject, subset)
end

function matchers.toContain(negated, subject, item)
	if type(subject) == "string" then
		valueMatchers.toContain(negated, subject, item)
		return
	end
	requireType("toContain", "table", subject)
	if item == nil then
		failure.raise("toContain requires a value to look for, and got nil")
	end
	local found = lists.find(subject, lists.elementsOf(subject), function(element)
		return element == item
	end)
	judge(found, negated, subject, "contain", item)
end

function matchers.toContainEqual(negated, subject, item)
	requireType("toContainEqual", "table", subject)
	local found = lists.find(subject, lists.elementsOf(subject), function(element)
		return equality.compare(element, item, "equal")
	end)
	judge(found, negated, subject, "contain", item)
end

local function lengthOf(subject: any): number
	if type(subject) == "string" then
		return #subject
	elseif type(subject) == "table" and type(subject.length) == "number" then
		return subject.length
	elseif not kinds.isList(subject) then
		failure.raise(
			`toHaveLength requires a string, a list without holes or names, or a table with a length, and got {format.value(
				subject
			)}`
		)
	end

	local entries = contents.behind(subject)
	if if entries then #entries ~= #subject or not kinds.isList(entries) else contents.isOpaque(subject) then
		failure.raise(`Jest Lua would misjudge the length of the proxy {format.value(subject)}; check a plain copy`)
	end
	return #subject
end

function matchers.toHaveLength(negated, subject, length)
	local actual = lengthOf(subject)
	if type(length) ~= "number" or length % 1 ~= 0 or length < 0 then
		failure.raise(`toHaveLength requires a whole number of 0 or more, and got {format.value(length)}`)
	elseif (actual == length) == negated then
		failure.unmet(negated, subject, `have length {length}, and it has {actual}`)
	end
end

function matchers.toMatch(negated, subject, pattern)
	requireType("toMatch", "string", subject)
	if not asymmetric.isPattern(pattern) then
		failure.raise(`toMatch requires a string pattern or a RegExp, and got {format.value(pattern)}`)
	end
	judge(asymmetric.matchesText(subject, pattern), negated, subject, "match", pattern)
end

local function instanceMatches(instance: any, properties: any): Verdict
	local found: Verdict = true
	for name, wanted in properties do
		if type(wanted) == "table" and not kinds.isAsymmetric(wanted) then
			local child = instance:FindFirstChild(name)
			found = verdict.both(found, child ~= nil and instanceMatches(child, wanted))
		else
			found = verdict.both(found, equality.compare(instance[name], wanted, "fields"))
		end
	end
	return found
end

function matchers.toMatchInstance(negated, subject, properties)
	local kind: string = typeof(subject)
	if kind ~= "Instance" then
		failure.raise(`toMatchInstance requires an Instance, and got {format.value(subject)}`)
	end
	requireType("toMatchInstance", "table", properties)
	judge(instanceMatches(subject, properties), negated, subject, "match", properties)
end

function matchers.toBeInstanceOf(negated, subject, class)
	requireType("toBeInstanceOf", "table", class)
	judge(kinds.isInstanceOf(subject, class), negated, subject, "be an instance of", class)
end

-- "slots[1].item" is the keys "slots", 1 and "item".
local function keysOf(path: any): { any }
	local keys: any = path
	if type(path) == "string" then
		keys = if string.sub(path, 1, 1) == "." then { "" } else {}
		for opening, key in string.gmatch(path, "(%[?)([^.%[%]]+)") do
			table.insert(keys, opening ~= "" and tonumber(key) or key)
		end
	end
	if not kinds.isList(keys) or #keys == 0 then
		failure.raise(`toHaveProperty requires a path, as a string or a list of keys, and got {format.value(path)}`)
	end
	return keys
end

function matchers.toHaveProperty(negated, subject, path, wanted)
	if subject == nil then
		failure.raise("toHaveProperty requires a value, and got nil")
	end
	local value = subject
	for _, key in keysOf(path) do
		local isReadable, field = kinds.read(value, key)
		value = if isReadable then field else nil
	end
	local found = if wanted == nil then value ~= nil else equality.compare(value, wanted, "equal")
	judge(found, negated, subject, if wanted == nil then "have" else `have {format.value(wanted)} at`, path)
end

matchers.toBeCloseTo = valueMatchers.toBeCloseTo
matchers.toThrow = errors.toThrow
matchers.toMatchSnapshot = snapshots.toMatchSnapshot
matchers.toThrowErrorMatchingSnapshot = snapshots.toThrowErrorMatchingSnapshot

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
