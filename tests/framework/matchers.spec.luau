local T = require("@mohs")
local failureOf = require("./support").failureOf
local describe, it, expect = T.describe, T.it, T.expect

local NAN = math.huge - math.huge
local shared = {}

local function raising(value)
	return function()
		error(value)
	end
end

local function case(matcher, holds, subject, operand, extra)
	return { matcher = matcher, holds = holds, subject = subject, operand = operand, extra = extra }
end

it.each({
	case("toBe", true, shared, shared),
	case("toBe", true, nil, nil),
	case("toBe", false, {}, {}),
	case("toBe", false, NAN, NAN),
	case("toBe", false, false, nil),
	case("toEqual", true, { 1, { a = NAN } }, { 1, { a = NAN } }),
	case("toEqual", true, setmetatable({}, { __index = { a = 1 } }), { a = 1 }),
	case("toEqual", false, setmetatable({}, { __index = { a = 1 } }), { a = 2 }),
	case("toEqual", false, { a = 1 }, { a = 1, b = false }),
	case("toEqual", false, { a = 1, b = false }, { a = 1 }),
	case("toEqual", false, { [{}] = 1 }, { [{}] = 1 }),
	case("toEqual", false, 1, "1"),
	case("toNotBe", true, 1, 2),
	case("toNotEqual", false, { 1 }, { 1 }),
	case("toNotBeNil", true, false),
	case("toBeTruthy", true, 0),
	case("toBeTruthy", false, false),
	case("toBeFalsy", true, nil),
	case("toBeFalsy", false, ""),
	case("toBeNil", false, false),
	case("toExist", true, false),
	case("toExist", false, nil),
	case("toBeA", true, print, "function"),
	case("toHaveType", false, 1, "string"),
	case("toContain", true, "a.c", "."),
	case("toContain", false, "abc", "."),
	case("toContain", true, { 1, { 2 } }, { 2 }),
	case("toContain", true, { 1, nil, 3 }, 3),
	case("toContain", false, table.pack(5, nil), 2),
	case("toContain", false, { n = 0 }, 0),
	case("toHaveLength", true, buffer.create(3), 3),
	case("toHaveLength", true, "ż", 2),
	case("toHaveLength", false, { 1 }, 2),
	case("toHaveKey", true, { a = false }, "a"),
	case("toHaveKey", false, {}, "a"),
	case("toMatch", true, "item42", "%d+$"),
	case("toMatch", false, "item", "%d"),
	case("toBeGreaterThan", false, 1, 1),
	case("toBeGreaterThanOrEqual", true, "b", "b"),
	case("toBeLessThan", true, 1, 2),
	case("toBeLessThanOrEqual", false, NAN, 1),
	case("toBeCloseTo", true, 0.1 + 0.2, 0.3),
	case("toBeCloseTo", false, 1.006, 1),
	case("toBeCloseTo", true, 1.04, 1, 1),
	case("toBeCloseTo", true, math.huge, math.huge),
	case("toBeNear", true, 1.5, 1, 0.5),
	case("toBeNear", false, NAN, NAN, 1),
	case("toThrow", true, raising("no funds"), "funds"),
	case("toThrow", true, raising({ message = "no funds" }), "funds"),
	case("toThrow", false, raising("no funds"), "matchers"),
	case("toThrow", false, raising("no funds"), "no.funds"),
	case("toThrow", false, os.clock),
	case("toNotThrow", true, os.clock),
})("%# $matcher gives $holds, and never gives the opposite", function(row)
	local function check(negated)
		local expectation = if negated then expect(row.subject).never else expect(row.subject)
		expectation[row.matcher](row.operand, row.extra)
	end
	check(not row.holds)
	failureOf(function()
		check(row.holds)
	end)
end)

it.each({
	{ "toContain", 1, 1 },
	{ "toContain", "1", 1 },
	{ "toContain", { a = 1 }, 1 },
	{ "toContain", { 1 }, nil },
	{ "toHaveLength", { a = 1 }, 1 },
	{ "toHaveLength", { [2] = 1 }, 1 },
	{ "toHaveLength", 1, 1 },
	{ "toHaveKey", "text", "len" },
	{ "toMatch", 1, "2" },
	{ "toBeA", 1, 1 },
	{ "toBeLessThan", 1, "0" },
	{ "toBeCloseTo", "1", 5 },
	{ "toThrow", "not a function" },
	{ "toHaveBeenCalled", print },
})("%s refuses %p even under never", function(matcher, subject, operand)
	local raised = failureOf(function()
		expect(subject).never[matcher](table.unpack({ operand }))
	end)
	expect(raised.message).toContain("requires")
end)

describe("deep equality", function()
	local function ring(size, lastValue)
		local nodes = {}
		for index = 1, size do
			nodes[index] = { value = if index == size then lastValue else index }
		end
		for index, node in nodes do
			node.next, node.previous, node.all = nodes[index % size + 1], nodes[(index - 2) % size + 1], nodes
		end
		return nodes[1]
	end

	it("ends on graphs with many cycles", function()
		expect(ring(500, 0)).toEqual(ring(500, 0)).never.toEqual(ring(500, 1))
	end)

	it("names the first difference in key order", function()
		local raised = failureOf(function()
			expect({ a = 1, b = { { ["x y"] = 1 } }, c = 1 }).toEqual({ a = 1, b = { { ["x y"] = 2 } }, c = 2 })
		end)
		expect(raised.differsAt).toBe('.b[1]["x y"]')
	end)

	it("holds for a random tree and its copy, until one leaf changes", function()
		local state = 1
		local function draw(bound)
			state = state * 48271 % 2147483647
			return state % bound + 1
		end
		local function grow(depth, leaves)
			local original, copy = {}, {}
			for index = 1, draw(5) do
				local key = if draw(2) == 1 then index else `k{index}`
				if depth > 0 and draw(3) > 1 then
					original[key], copy[key] = grow(depth - 1, leaves)
				else
					original[key], copy[key] = index, index
					table.insert(leaves, { copy, key })
				end
			end
			return original, copy
		end

		for _ = 1, 200 do
			local leaves = {}
			local original, copy = grow(5, leaves)
			expect(original).toEqual(copy)
			local leaf = leaves[draw(#leaves)]
			leaf[1][leaf[2]] = if draw(2) == 1 then nil else 0
			expect(original).never.toEqual(copy)
			expect(copy).never.toEqual(original)
		end
	end)
end)

describe("an expectation", function()
	it("says when toBe should have been toEqual", function()
		expect(function()
			expect({ 1 }).toBe({ 1 })
		end).toThrow("use toEqual")
	end)

	it("names a matcher that does not exist", function()
		expect(function()
			expect(1).toBee(1)
		end).toThrow('no matcher named "toBee"')
	end)

	it("takes matchers from extend, which must give a verdict", function()
		expect.extend({
			toBeMultipleOf = function(value, factor)
				return { pass = value % factor == 0, message = `{value} and {factor}` }
			end,
			toForgetItsResult = function() end,
		})
		expect(6).toBeMultipleOf(3).never.toBeMultipleOf(4)
		expect(function()
			expect(7).toBeMultipleOf(3)
		end).toThrow("7 and 3")
		expect(function()
			expect(7).never.toForgetItsResult()
		end).toThrow("must return")
	end)
end)
