local G = require("@pkg/@jsdotlua/jest-globals")
local support = require("./support")
local describe, it, expect, jest = G.describe, G.it, G.expect, G.jest

local NAN = math.huge - math.huge
local Animal = {}
Animal.__index = Animal
local Dog = setmetatable({}, Animal)
Dog.__index = Dog
local dog = setmetatable({ legs = 4 }, Dog)

local function raising(value)
	return function()
		error(value)
	end
end

it.each({
	{ "toBe", true, NAN, NAN },
	{ "toBe", false, 0, -0 },
	{ "toBeDefined", true, false },
	{ "toBeNaN", false, 1 },
	{ "toContain", false, { {} }, {} },
	{ "toContainEqual", true, { { 1 } }, { 1 } },
	{ "toHaveLength", true, { length = 3 }, 3 },
	{ "toStrictEqual", false, { dog }, { { legs = 4 } } },
	{ "toStrictEqual", true, { dog }, { setmetatable({ legs = 4 }, Dog) } },
	{ "toBeInstanceOf", true, dog, Animal },
	{ "toBeInstanceOf", false, setmetatable({}, Animal), Dog },
	{ "toHaveProperty", true, { a = { b = false } }, "a.b" },
	{ "toHaveProperty", false, { a = { { 1 } } }, { "a", 1 }, { 2 } },
	{ "toMatchObject", true, { a = { b = 1, c = 2 }, d = 3 }, { a = { b = 1 } } },
	{ "toMatchObject", false, { list = { 1, 2 } }, { list = { 1 } } },
	{ "toThrowError", true, raising({ message = "exact" }), { message = "exact" } },
	{ "toThrow", false, raising({ message = "exactly" }), { message = "exact" } },
	{ "toThrow", true, raising("no funds"), expect.objectContaining({ name = "Error" }) },
	{ "toEqual", true, { 1, dog }, { expect.any("number"), expect.any(Animal) } },
	{ "toEqual", false, {}, { expect.anything() } },
	{ "toEqual", true, { 3, 1, 2 }, expect.arrayContaining({ 1, 3 }) },
	{ "toEqual", false, { a = 1 }, expect.objectContaining({ a = 1, b = 2 }) },
	{ "toEqual", true, "coins", expect.never.stringContaining("gems") },
	{ "toEqual", false, "a1", expect.stringNotMatching("%d") },
})("%# %s gives %s", function(matcher, holds, subject, ...)
	local operand, extra = ...
	local function check(negated)
		local expectation = if negated then expect(subject).never else expect(subject)
		expectation[matcher](operand, extra)
	end
	check(not holds)
	support.failureOf(function()
		check(holds)
	end)
end)

it("gives a custom matcher its context, and makes it usable inside a value", function()
	expect.extend({
		toBeAbove = function(self, value, bound)
			return {
				pass = value > bound,
				message = function()
					return `{self.isNever} {self.utils.printReceived(value)}`
				end,
			}
		end,
	})
	expect({ 2, 0 }).toEqual({ expect.toBeAbove(1), expect.never.toBeAbove(1) })
	expect(function()
		expect(2).never.toBeAbove(1)
	end).toThrow("true 2")
end)

it("counts assertions, inverts failing tests, and reads done", function()
	local lines = support.verdicts(function()
		it("one short", function()
			expect.assertions(2)
			expect(1).never.toBe(2)
		end)
		it("none", function()
			expect.hasAssertions()
		end)
		it.failing("fails", raising("known"))
		it.failing("passes", function() end)
		it("done", function(_, done)
			done()
		end)
		it("done with an error", function(_, done)
			done("broke")
		end)
	end)
	expect(lines).toEqual({
		"fail one short",
		"fail none",
		"pass fails",
		"fail passes",
		"pass done",
		"fail done with an error",
	})
end)

it("tears down in the order of declaration", function()
	local entries, note = support.log()
	support.verdicts(function()
		G.afterEach(note("outer"))
		describe("scope", function()
			G.afterEach(note("first"))
			G.afterEach(note("second"))
			it("test", note("body"))
		end)
	end)
	expect(entries).toEqual({ "body", "first", "second", "outer" })
end)

it("keeps a spy until it is restored, and clears every mock at once", function()
	local object = { size = string.len }
	local spy, made = jest.spyOn(object, "size"), jest.fn()
	local instance = made.new(object.size("abc"))
	expect(made.mock.instances[1]).toBe(instance)
	expect(made).lastCalledWith(expect.any("number"))
	jest.clearAllMocks().restoreAllMocks()
	expect(spy).never.toBeCalled()
	expect(object.size).toBe(string.len)
end)

it("names what it lacks", function()
	for name, owner in { jest = jest, expect = expect, test = it } do
		expect(function()
			return owner.addSnapshotSerializer
		end).toThrow(`Mohs does not have Jest's {name}.addSnapshotSerializer`)
	end
end)
