local G = require("@pkg/@jsdotlua/jest-globals")
local jestLua = require("./jest_lua")
local recipes = require("./snapshot_values")
local it, expect = G.it, G.expect

it("matches what Jest Lua stores", function()
	for index, recipe in recipes do
		expect((recipe.make(expect))).toMatchSnapshot(tostring(index))
	end
end)

it("tells apart what Jest Lua does", function()
	local function stored(recipe)
		return jestLua.storedSnapshot(recipe.make(jestLua.expect))
	end
	for index, recipe in recipes do
		local other = recipes[index % #recipes + 1]
		local passed = pcall(function()
			expect((other.make(expect))).toMatchSnapshot(tostring(index))
		end)
		expect(passed).toBe(stored(recipe) == stored(other))
	end
end)

it("a mock", function()
	local called = G.jest.fn().mockName("save")
	called(1, nil)
	expect({ G.jest.fn(), called }).toMatchSnapshot()
end)

it("a mixed table", function()
	expect(function()
		expect({ [1] = 1, coins = 0 }).toMatchSnapshot()
	end).toThrow('leaves out the key "coins"')
end)

it.each({ 1, 2 })("rows are not numbered", function(value)
	expect(value).toMatchSnapshot()
end)
