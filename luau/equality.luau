--!strict
-- Deep equality, the same for every matcher of every style.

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

-- Whether two values that are not `==` are equal all the same.
local function alike(actual: any, expected: any): boolean
	if type(expected) ~= "table" then
		return actual ~= actual and expected ~= expected
	end
	-- Jest's protocol for a value that stands for many, such as `expect.any("number")`.
	local match = rawget(expected, "asymmetricMatch")
	if match then
		return match(expected, actual) == true
	elseif type(actual) ~= "table" then
		return false
	end

	visits += 1
	if visits > UNTRACKED_TABLES and wasSeen(actual, expected) then
		return true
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
