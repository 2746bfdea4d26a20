--!strict
-- Deep equality, the same for every matcher of every style.
local contents = require("./contents")
local engineValues = require("./engine_values")

-- Most values are small trees, so pairs are remembered only once a comparison has met this many tables.
local UNTRACKED_TABLES = 64

local visits = 0
local seen: { [any]: { [any]: boolean } }? = nil

local function wasSeen(actual: any, expected: any): boolean
	local all = seen or {}
	seen = all
	local partners = all[actual]
	if not partners then
		all[actual] = { [expected] = true }
		return false
	end
	local known = partners[expected]
	partners[expected] = true
	return known
end

local function isSameNumber(a: number, b: number): boolean
	return a == b or (a ~= a and b ~= b)
end

local function alikeScalars(actual: any, expected: any): boolean
	local kind = type(expected)
	if kind ~= type(actual) then
		return false
	elseif kind == "buffer" then
		return buffer.len(actual) == buffer.len(expected) and buffer.tostring(actual) == buffer.tostring(expected)
	elseif kind == "vector" then
		return isSameNumber(actual.x, expected.x)
			and isSameNumber(actual.y, expected.y)
			and isSameNumber(actual.z, expected.z)
	end
	return actual ~= actual and expected ~= expected
end

local function hasKeysOf(value: any, other: any): boolean
	for key in next, other do
		if value[key] == nil then
			return false
		end
	end
	return true
end

local alikeWithMetatables: (actual: any, expected: any) -> boolean
local alikeUserdata: (actual: any, expected: any) -> boolean

-- Whether two values that are not `==` are equal all the same.
local function alike(actual: any, expected: any, fieldsOnly: boolean?): boolean
	if type(expected) ~= "table" then
		return if type(expected) == "userdata" then alikeUserdata(actual, expected) else alikeScalars(actual, expected)
	end

	if not fieldsOnly then
		-- Jest's protocol for a value that stands for many, such as `expect.any("number")`.
		local match = rawget(expected, "asymmetricMatch")
		if match then
			return match(expected, actual) == true
		elseif type(actual) ~= "table" then
			return contents.mayStandForTable(actual) and alikeWithMetatables(actual, expected)
		end

		visits += 1
		if visits > UNTRACKED_TABLES and wasSeen(actual, expected) then
			return true
		elseif getmetatable(actual) ~= nil or getmetatable(expected) ~= nil then
			return alikeWithMetatables(actual, expected)
		end
	end

	for key, value in next, actual do
		local other = expected[key]
		if value ~= other and not alike(value, other) then
			return false
		end
	end
	for key, other in next, expected do
		if rawget(actual, key) == nil then
			local inherited = actual[key]
			if inherited ~= other and not alike(inherited, other) then
				return false
			end
		end
	end
	return true
end

function alikeUserdata(actual: any, expected: any): boolean
	if contents.mayStandForTable(expected) then
		visits += 1
		local isMetAgain = visits > UNTRACKED_TABLES and type(actual) == "userdata" and wasSeen(actual, expected)
		return isMetAgain or alikeWithMetatables(actual, expected)
	elseif typeof(actual) ~= typeof(expected) or tostring(actual) ~= tostring(expected) then
		return false
	end
	local fields = engineValues.fields(expected)
	if fields then
		return alike(engineValues.fields(actual), fields, true)
	end
	-- A data type that holds a NaN is not `==` to anything.
	return actual ~= actual and expected ~= expected
end

function alikeWithMetatables(actualValue: any, expectedValue: any): boolean
	local actual, actualEntries, actualIsWhole = contents.of(actualValue)
	local expected, expectedEntries, expectedIsWhole = contents.of(expectedValue)
	if type(actual) ~= "table" or type(expected) ~= "table" then
		return false
	elseif actualEntries and expectedEntries then
		return alike(actual, expected, true)
			and ((actualIsWhole and expectedIsWhole) or alike(actualEntries, expectedEntries))
	-- Beside a plain table, a collection is its entries, unless that table spells out its fields.
	elseif actualEntries and not (actualIsWhole and hasKeysOf(expected, actual)) then
		return alike(actualEntries, expected, true)
	elseif expectedEntries and not (expectedIsWhole and hasKeysOf(actual, expected)) then
		return alike(actual, expectedEntries, true)
	elseif
		next(actual) == nil
		and next(expected) == nil
		and (contents.isOpaque(actual) or contents.isOpaque(expected))
	then
		error("a proxy with no __iter cannot be compared, since nothing lists its keys; compare its fields", 0)
	end
	return alike(actual, expected, true)
end

local function equals(actual: any, expected: any): boolean
	if actual == expected then
		return true
	end

	-- A metamethod may start a comparison of its own.
	local outerVisits, outerSeen = visits, seen
	visits, seen = 0, nil
	local result = alike(actual, expected)
	visits, seen = outerVisits, outerSeen
	return result
end

return equals
