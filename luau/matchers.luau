--!strict
-- The matchers about values, which every style builds on. A wrong operand fails even under `never`.
local contents = require("./contents")
local context = require("./context")
local equals = require("./equality")
local expectation = require("./expectation")
local failure = require("./failure")
local format = require("./format")
local types = require("./types")

local matchers: expectation.Matchers = {}

local function requireType(matcher: string, need: string, kind: string, value: any)
	if type(value) ~= kind then
		failure.raise(`{matcher} requires {need}, and got {format.value(value)}`)
	end
end

-- For matchers that compare something about the subject, such as its length.
local function unmetMeasure(negated: boolean, subject: any, phrase: string, expected: string, received: string)
	if negated then
		failure.unmet(true, subject, phrase)
	end
	failure.raise(`expected {format.value(subject)} to {phrase}`, expected, received)
end

function matchers.toBe(negated, subject, expected)
	if (subject == expected) == negated then
		failure.mismatch(negated, subject, "be", expected)
	end
end

function matchers.toEqual(negated, subject, expected)
	if equals(subject, expected) == negated then
		failure.mismatch(negated, subject, "equal", expected)
	end
end

function matchers.toBeTruthy(negated, subject)
	if (not subject) ~= negated then
		failure.unmet(negated, subject, "be truthy")
	end
end

function matchers.toBeFalsy(negated, subject)
	if (not subject) == negated then
		failure.unmet(negated, subject, "be falsy")
	end
end

function matchers.toBeNil(negated, subject)
	if (subject == nil) == negated then
		failure.unmet(negated, subject, "be nil")
	end
end

function matchers.toExist(negated, subject)
	if (subject ~= nil) == negated then
		failure.unmet(negated, subject, "exist")
	end
end

function matchers.toBeA(negated, subject, typeName)
	requireType("toBeA", "the name of a type", "string", typeName)
	if (typeof(subject) == typeName) == negated then
		unmetMeasure(negated, subject, `be a {typeName}`, typeName, typeof(subject))
	end
end

local function holdsEqual(values: any, wanted: any, ignoredKey: any): boolean
	for key, value in next, values do
		if key ~= ignoredKey and (value == wanted or equals(value, wanted)) then
			return true
		end
	end
	return false
end

-- The elements of a list or of a proxy for one, and all its entries.
local function readList(matcher: string, subject: any): ({ any }, { [any]: any })
	if type(subject) == "table" or contents.behind(subject) then
		local elements, entries = contents.elements(subject)
		-- `table.pack()` is a list too.
		local first = next(entries)
		local isEmpty = first == nil or (first == "n" and next(entries, first) == nil)
		if #elements > 0 or (isEmpty and not contents.isOpaque(entries)) then
			return elements, entries
		end
	end
	return failure.raise(`{matcher} requires a string or a list, and got {format.value(subject)}`)
end

function matchers.toContain(negated, subject, part)
	local found
	if type(subject) == "string" then
		requireType("toContain on a string", "a string substring", "string", part)
		found = string.find(subject, part, 1, true) ~= nil
	elseif part == nil then
		failure.raise("toContain requires a value to look for, and got nil")
	elseif not negated and type(subject) == "table" and getmetatable(subject) == nil and table.find(subject, part) then
		found = true
	else
		local elements, entries = readList("toContain", subject)
		-- A field with a name is no element, but it is enough to refute that the table lacks the value.
		found = if negated then holdsEqual(entries, part, "n") else holdsEqual(elements, part, nil)
	end
	if found == negated then
		failure.unmet(negated, subject, `contain {format.value(part)}`)
	end
end

local function lengthOf(subject: any): number
	local metatable: any = getmetatable(subject)
	if type(subject) == "buffer" then
		return buffer.len(subject)
	elseif type(subject) == "string" or (type(metatable) == "table" and rawget(metatable, "__len")) then
		return #subject
	elseif type(subject) == "table" and #subject > 0 and table.maxn(subject) <= #subject then
		return #subject
	end

	local elements, entries = readList("toHaveLength", subject)
	if table.maxn(entries) > #elements then
		failure.raise(`toHaveLength requires a list without holes, and got {format.value(subject)}`)
	end
	return #elements
end

function matchers.toHaveLength(negated, subject, length)
	local actual = lengthOf(subject)
	requireType("toHaveLength", "a number to compare against", "number", length)
	if (actual == length) == negated then
		unmetMeasure(negated, subject, `have length {length}`, tostring(length), tostring(actual))
	end
end

function matchers.toHaveKey(negated, subject, key)
	local entries = contents.behind(subject)
	requireType("toHaveKey", "a table", "table", entries or subject)
	if key == nil then
		failure.raise("toHaveKey requires a key, and got nil")
	end
	local found = (entries ~= nil and entries[key] ~= nil) or (type(subject) == "table" and subject[key] ~= nil)
	if found == negated then
		failure.unmet(negated, subject, `have the key {format.value(key)}`)
	end
end

function matchers.toMatch(negated, subject, pattern)
	requireType("toMatch", "a string", "string", subject)
	requireType("toMatch", "a string pattern", "string", pattern)
	if (string.match(subject, pattern) ~= nil) == negated then
		failure.unmet(negated, subject, `match pattern {format.value(pattern)}`)
	end
end

local function comparison(name: string, phrase: string, holds: (any, any) -> boolean)
	matchers[name] = function(negated, subject, bound)
		local kind = type(subject)
		if kind ~= type(bound) or (kind ~= "number" and kind ~= "string") then
			local operands = `{format.value(subject)} and {format.value(bound)}`
			failure.raise(`{name} requires two numbers or two strings, and got {operands}`)
		end
		if holds(subject, bound) == negated then
			failure.unmet(negated, subject, `be {phrase} {format.value(bound)}`)
		end
	end
end

comparison("toBeGreaterThan", "greater than", function(a, b)
	return a > b
end)
comparison("toBeGreaterThanOrEqual", "greater than or equal to", function(a, b)
	return a >= b
end)
comparison("toBeLessThan", "less than", function(a, b)
	return a < b
end)
comparison("toBeLessThanOrEqual", "less than or equal to", function(a, b)
	return a <= b
end)

local function distance(matcher: string, subject: any, target: any, precision: any): number
	if type(subject) == "vector" or type(subject) == "userdata" then
		local advice = "compare its numbers one by one, or use FuzzyEq where it has that"
		failure.raise(`{matcher} requires a number, and got the {typeof(subject)} {tostring(subject)}; {advice}`)
	end
	requireType(matcher, "a number", "number", subject)
	requireType(matcher, "a number to compare against", "number", target)
	requireType(matcher, "a number for its precision", "number", precision)
	-- Equal infinities have no difference to take.
	return if subject == target then 0 else math.abs(subject - target)
end

function matchers.toBeCloseTo(negated, subject, target, digits)
	digits = if digits == nil then 2 else digits
	if (distance("toBeCloseTo", subject, target, digits) < 10 ^ -digits / 2) == negated then
		failure.unmet(negated, subject, `be close to {target} ({digits} digits)`)
	end
end

function matchers.toBeNear(negated, subject, target, tolerance)
	tolerance = if tolerance == nil then 1e-6 else tolerance
	if (distance("toBeNear", subject, target, tolerance) <= tolerance) == negated then
		failure.unmet(negated, subject, `be within {tolerance} of {target}`)
	end
end

function matchers.toMatchSnapshot(negated, subject, hint)
	local session, case = context.session, context.case
	if negated then
		failure.raise("toMatchSnapshot cannot be negated")
	elseif not session or not case.test then
		failure.raise("toMatchSnapshot works only while a test is running")
	elseif hint ~= nil then
		requireType("toMatchSnapshot", "a string for its hint", "string", hint)
	end

	local text, problem = format.snapshot(subject)
	if not text then
		failure.raise(problem :: string)
	end
	local running, test = session :: types.Session, case.test :: types.Test
	local fullName = test.scope.prefix .. test.name
	local count = (running.snapshotCounts[fullName] or 0) + 1
	running.snapshotCounts[fullName] = count
	running.host.snapshot(hint or tostring(count), text :: string, context.callerLine(running))
end

matchers.toHaveType = matchers.toBeA

return matchers
