--!strict
-- Jest Lua's equality. Unlike Mohs's own, it tells 0 from -0, sees no inherited field and knows LuauPolyfill's classes.
local contents = require("../contents")
local format = require("../format")
local kinds = require("./kinds")
local sharedEquals = require("../equality")
local verdict = require("./verdict")

type Verdict = verdict.Verdict

-- "fields" compares keys and values. "equal" also lets a Set be in any order, "strict" wants the same classes, and
-- "subset" lets the received tables have more keys.
export type Mode = "fields" | "equal" | "strict" | "subset"

type Walk = {
	mode: Mode,
	-- The tables that are being compared further up, on each side, and what with.
	openActual: { [any]: any },
	openExpected: { [any]: any },
	depth: number,
	-- The pairs that were found equal, since a value may reach one table by many ways.
	proven: { [any]: any },
}

local PLAIN_DEPTH = 6

local equality = {}

equality.NO_BUFFERS = "Jest Lua cannot compare buffers; compare what buffer.tostring gives for them"
local NO_PROXIES = "Jest Lua does not read what a proxy holds, and would give the wrong verdict; compare a plain copy"

local compare: (actual: any, expected: any, walk: Walk) -> Verdict

local function newWalk(mode: Mode): Walk
	return { mode = mode, openActual = {}, openExpected = {}, depth = 0, proven = {} }
end

-- Object.is: NaN is itself, and the two zeros differ.
function equality.isSame(actual: any, expected: any): boolean
	if actual == expected then
		return actual ~= 0 or 1 / actual == 1 / expected
	end
	return actual ~= actual and expected ~= expected
end

local function ask(matcher: any, value: any): Verdict
	local judge = rawget(matcher, "judge")
	if not judge then
		return not not matcher:asymmetricMatch(value)
	elseif not rawequal(value, kinds.NIL) then
		return judge(value)
	end
	local reason = `Jest Lua shows {matcher.description} a symbol in place of an argument that was nil`
	return verdict.agreed(judge(value), judge(nil), reason)
end

-- For a key that only one side has.
local function compareWithAbsent(value: any): Verdict
	if type(value) == "table" and rawget(value, "asymmetricMatch") and rawget(value, "description") == "Nothing" then
		return "in Jest Lua, expect.nothing() does not match a key that is missing; use toBeNil on the field"
	end
	return false
end

local function compareFields(actual: any, expected: any, walk: Walk): Verdict
	local found: Verdict, unmatched = true, 0
	for key, wanted in next, expected do
		local value = rawget(actual, key)
		local kind = type(value)
		if value == nil then
			found = verdict.both(found, compareWithAbsent(wanted))
		else
			unmatched -= 1
			if value ~= wanted or not (kind == "string" or kind == "boolean" or (kind == "number" and value ~= 0)) then
				found = verdict.both(found, compare(value, wanted, walk))
			end
		end
		if found == false then
			return false
		end
	end
	for _ in next, actual do
		unmatched += 1
	end
	return unmatched == 0 and found
end

local function compareSubset(actual: any, subset: any, walk: Walk): Verdict
	local found: Verdict = true
	for key, wanted in next, subset do
		local value = actual[key]
		found = verdict.both(found, if value == nil then compareWithAbsent(wanted) else compare(value, wanted, walk))
		if found == false then
			break
		end
	end
	return found
end

-- Whether each element of `set` has its like in `other`.
local function isCovered(set: any, other: any, compareWith: (own: any, others: any) -> Verdict): Verdict
	local all: Verdict = true
	for _, own in set._array do
		local found: Verdict = other:has(own)
		for _, others in other._array do
			if found == true then
				break
			end
			found = verdict.either(found, compareWith(own, others))
		end
		all = verdict.both(all, found)
	end
	return all
end

local function compareSets(actual: any, expected: any, walk: Walk): Verdict
	if actual.size ~= expected.size then
		return false
	end
	local inner = table.clone(walk)
	inner.mode, inner.proven = "equal", {}
	local forwards = isCovered(actual, expected, function(own, others)
		return compare(own, others, inner)
	end)
	local backwards = forwards
		and isCovered(expected, actual, function(own, others)
			return compare(others, own, inner)
		end)
	return verdict.agreed(forwards, backwards, "Jest Lua would overlook an element of the expected Set")
end

-- Whether `toMatchObject` reads it as some of the keys to have, and not as a value to equal.
local function isSubset(value: any): boolean
	local isSpecial = kinds.isError(value) or kinds.isSet(value) or kinds.isMap(value) or kinds.isRegExp(value)
	return not isSpecial and (next(value) == nil or not kinds.isList(value))
end

local function compareTables(actual: any, expected: any, walk: Walk): Verdict
	local mode = walk.mode
	if mode == "subset" and isSubset(expected) then
		return compareSubset(actual, expected, walk)
	elseif getmetatable(actual) == nil and getmetatable(expected) == nil then
		return compareFields(actual, expected, walk)
	elseif kinds.isRegExp(actual) and kinds.isRegExp(expected) then
		return tostring(actual) == tostring(expected)
	elseif (mode == "equal" or mode == "subset") and kinds.isSet(actual) and kinds.isSet(expected) then
		local asSets = compareSets(actual, expected, walk)
		if mode == "equal" or walk.depth == 1 then
			return asSets
		end
		local reason = "Jest Lua's toMatchObject misjudges a Set inside a table; compare the Set with toEqual"
		return verdict.agreed(compareFields(actual, expected, walk), asSets, reason)
	end

	local found: Verdict = #actual == #expected and compareFields(actual, expected, walk)
	if found == false and kinds.isError(actual) and getmetatable(actual) == getmetatable(expected) then
		local reason = "Jest Lua also compares the stacks of two Errors; compare their messages, or use toThrow"
		return actual.message == expected.message and actual.stack ~= expected.stack and reason
	end
	return found
end

-- What a proxy holds beyond its fields. Nil where there is nothing more to see.
local function hiddenIn(value: any): any
	if getmetatable(value) == nil then
		return nil
	end
	local fields, entries, areInFields = contents.of(value)
	return if not rawequal(fields, value) then fields elseif areInFields then nil else entries
end

local function compareObjects(actual: any, expected: any, walk: Walk): Verdict
	local found = type(actual) == "table" and type(expected) == "table" and compareTables(actual, expected, walk)
	if getmetatable(actual) == nil and getmetatable(expected) == nil then
		return found
	end

	local actualEntries, expectedEntries = hiddenIn(actual), hiddenIn(expected)
	if walk.mode == "subset" and found == true and not expectedEntries and not kinds.isList(expected) then
		return true
	elseif actualEntries or expectedEntries then
		-- The side that is no proxy is met a second time, and that is no cycle.
		walk.openActual[actual] = actualEntries and expected
		walk.openExpected[expected] = expectedEntries and actual
		return verdict.agreed(found, compare(actualEntries or actual, expectedEntries or expected, walk), NO_PROXIES)
	elseif found == true and walk.mode ~= "subset" and (contents.isOpaque(actual) or contents.isOpaque(expected)) then
		return NO_PROXIES
	end
	return found
end

local function isObject(value: any): boolean
	return type(value) == "table" or typeof(value) == "userdata"
end

local function compareValues(actual: any, expected: any, walk: Walk): Verdict
	if type(actual) == "buffer" or type(expected) == "buffer" then
		return (rawequal(actual, expected) and walk.mode ~= "equal" and walk.mode ~= "subset")
			or verdict.decide(equality.NO_BUFFERS)
	elseif walk.mode ~= "subset" or type(expected) ~= "table" or rawequal(actual, expected) then
		if equality.isSame(actual, expected) then
			return actual == expected
				or sharedEquals(actual, expected)
				or "Jest Lua takes all values with a NaN as equal"
		end
	elseif type(actual) ~= "table" and next(expected) == nil then
		return `Jest Lua lets \{} match {format.value(actual)}, which is no table`
	elseif type(actual) == "userdata" and not kinds.isList(expected) then
		return "Jest Lua's toMatchObject does not read userdata; use expect.objectContaining or toMatchInstance"
	end

	local isCyclicSubset = walk.mode == "subset" and walk.openExpected[expected] ~= nil
	if not (isObject(actual) and isObject(expected)) then
		return isCyclicSubset and `Jest Lua cannot match a cycle with {format.value(actual)}, which is no table`
	elseif isCyclicSubset then
		return compare(actual, expected, newWalk("equal"))
	elseif rawequal(walk.proven[actual], expected) then
		return true
	elseif walk.mode ~= "subset" and (walk.openActual[actual] or walk.openExpected[expected]) then
		return rawequal(walk.openActual[actual], expected)
	end

	walk.openActual[actual], walk.openExpected[expected] = expected, actual
	walk.depth += 1
	local found = compareObjects(actual, expected, walk)
	walk.depth -= 1
	walk.openActual[actual], walk.openExpected[expected] = nil, nil
	if found == true and walk.depth > 1 then
		walk.proven[actual] = expected
	end
	return found
end

-- Jest Lua knows a class by the `__index` of its metatable.
local function compareStrictly(actual: any, expected: any, walk: Walk): Verdict
	local class, metatable = kinds.metamethod(actual, "__index"), getmetatable(actual)
	if class ~= nil and rawequal(class, kinds.metamethod(expected, "__index")) then
		return compareValues(actual, expected, walk)
	elseif not rawequal(metatable, getmetatable(expected)) then
		return false
	end
	local found = compareValues(actual, expected, walk)
	if found == true and metatable ~= nil then
		return "Jest Lua's toStrictEqual never holds for a value whose metatable is locked or has no __index; use toEqual"
	end
	return found
end

function compare(actual: any, expected: any, walk: Walk): Verdict
	local actualIsMatcher = type(actual) == "table" and kinds.isAsymmetric(actual)
	if type(expected) == "table" and kinds.isAsymmetric(expected) then
		return if actualIsMatcher then "two asymmetric matchers cannot be compared" else ask(expected, actual)
	elseif actualIsMatcher then
		return ask(actual, expected)
	elseif walk.mode == "strict" and actual ~= nil and expected ~= nil then
		return compareStrictly(actual, expected, walk)
	end
	return compareValues(actual, expected, walk)
end

-- Most values are small trees of plain data, which are equal in every mode. False means only "look closer".
local function isPlainlyEqual(actual: any, expected: any, depth: number): boolean
	local kind = type(actual)
	if kind ~= "table" then
		return (kind == "string" or kind == "number" or kind == "boolean") and equality.isSame(actual, expected)
	elseif type(expected) ~= "table" or depth == 0 or getmetatable(actual) ~= nil or getmetatable(expected) ~= nil then
		return false
	end

	local unmatched = 0
	for key, value in next, actual do
		if not isPlainlyEqual(value, expected[key], depth - 1) then
			return false
		end
		unmatched += 1
	end
	for _ in next, expected do
		unmatched -= 1
	end
	return unmatched == 0
end

function equality.compare(actual: any, expected: any, mode: Mode): Verdict
	if isPlainlyEqual(actual, expected, PLAIN_DEPTH) then
		return true
	elseif type(actual) == type(expected) and (type(actual) == "string" or type(actual) == "number") then
		return false
	end
	return compare(actual, expected, newWalk(mode))
end

-- Makes a comparison that raises where there is no answer.
function equality.decisive(mode: Mode): (actual: any, expected: any) -> boolean
	return function(actual, expected)
		return verdict.decide(equality.compare(actual, expected, mode))
	end
end

-- The verdict on the value at a key, which may be missing.
function equality.compareField(value: any, wanted: any, mode: Mode): Verdict
	return if value == nil then compareWithAbsent(wanted) else equality.compare(value, wanted, mode)
end

return equality
