--!strict
-- Values to compare. Each is a recipe, so that both sides get a copy made with their own `expect` and `jest.fn`.
local Polyfill = require("@pkg/@jsdotlua/luau-polyfill")
local RegExp = require("@pkg/luau-regexp")

export type Recipe = { text: string, make: (expect: any) -> any }

local function class(parent: any, fields: any): any
	fields.__index = fields
	return setmetatable(fields, parent)
end

local Base = class(nil, { hp = 1 })
local Animal = class(nil, { new = function() end })
local Dog = class(Animal, {})
local AlwaysEqual = {
	__eq = function()
		return true
	end,
}
local Guarded = {
	__index = function(_, key)
		error(`{key} is not a member`)
	end,
}
local Custom = Polyfill.extends(Polyfill.Error, "Custom", function(self: any, message: string)
	self.message, self.name = message, "Custom"
end)
local Even = class(nil, {
	asymmetricMatch = function(_, value)
		return type(value) == "number" and value % 2 == 0
	end,
})

local function proxy(target: any, hasLength: boolean): any
	local metatable: any = { __index = target }
	function metatable.__iter()
		return next, target
	end
	metatable.__len = if hasLength
		then function()
			return #target
		end
		else nil
	return setmetatable({}, metatable)
end

local function cycle(length: number): any
	local first = {}
	local last: any = first
	for _ = 2, length do
		last.a = {}
		last = last.a
	end
	last.a = first
	return first
end

local NAMES: { [string]: any } = {
	Base = Base,
	Animal = Animal,
	Dog = Dog,
	AlwaysEqual = AlwaysEqual,
	Guarded = Guarded,
	Custom = Custom,
	Even = Even,
	Error = Polyfill.Error,
	Set = Polyfill.Set,
	Map = Polyfill.Map,
	RegExp = RegExp,
	DateTime = DateTime,
	symbol = Polyfill.Symbol("s"),
	instance = script,
	thread = coroutine.create(print),
	proxy = proxy,
	cycle = cycle,
	with = setmetatable,
}

local values = {}

local names, given = {}, {}
for name, value in NAMES do
	table.insert(names, name)
	table.insert(given, value)
end
local PREAMBLE = `local expect, {table.concat(names, ", ")} = ... return `

-- `text` is a Luau expression, which may use `expect` and the names above.
function values.recipe(text: string): Recipe
	local evaluate = assert(loadstring(PREAMBLE .. text))
	return {
		text = text,
		make = function(expect)
			return evaluate(expect, table.unpack(given))
		end,
	}
end

-- One recipe for each piece of the text between semicolons.
function values.list(text: string): { Recipe }
	local recipes = {}
	for piece in string.gmatch(text, "%s*([^;]*[^;%s])") do
		table.insert(recipes, values.recipe(piece))
	end
	return recipes
end

values.scalars = values.list([[nil; false; true; 0; -0; 1; 2; 1.004; 0/0; math.huge; ""; "a"; "ab"; "1"; print]])

values.objects = values.list([[
	{}; {1}; {0}; {-0}; {0/0}; {1, 2}; {2, 1}; {1, nil, 2}; {[2] = 1}; {1, a = 1}; {"a"}; {{}}; {{1}}; {false};
	{a = 1}; {hp = 1}; {a = 1, b = 2}; {a = false}; {a = {}}; {a = {1}}; {a = {a = 1}}; {length = 1}; {message = "a"};
	with({}, Base); with({hp = 1}, Base); with({a = 1}, Animal); with({a = 1}, Dog); with({1}, Animal); {new = Animal.new};
	with({a = 1}, {}); with({a = 1}, {__index = Animal}); with({a = 1}, {__metatable = "locked"});
	with({a = 1}, AlwaysEqual); with({b = 1}, AlwaysEqual); with({a = 1}, Guarded);
	proxy({1}, true); proxy({1}, false); proxy({a = 1}, false); proxy({}, true); cycle(1); cycle(2);
	Error.new("a"); Error.new("b"); Custom("a"); Set.new({1}); Set.new({1, 2}); Set.new({2, 1}); Set.new({{1}});
	Map.new({{"a", 1}, {"b", 2}}); Map.new({{"b", 2}, {"a", 1}}); RegExp("a"); RegExp("b");
	symbol; instance; {Name = "values"}; {a = instance}; {a = {Name = "values"}}; DateTime.fromUnixTimestamp(1);
	buffer.fromstring("a"); {buffer.fromstring("a")}
]])

values.matchers = values.list([[
	expect.anything(); expect.nothing(); expect.closeTo(1); expect.never.closeTo(1); expect.closeTo(1, 5); with({}, Even);
	expect.any("number"); expect.any("table"); expect.any("nil"); expect.any("function"); expect.any("Instance");
	expect.any("DateTime"); expect.any("userdata"); expect.any("symbol"); expect.any("error"); expect.any("set");
	expect.any("regexp"); expect.any("map"); expect.any(Animal); expect.any(Dog); expect.any(Error); expect.any(Set);
	expect.any(); expect.any(1);
	expect.arrayContaining({}); expect.arrayContaining({1}); expect.arrayContaining({2, 1}); expect.arrayContaining({{1}});
	expect.arrayContaining({a = 1}); expect.arrayContaining({1, nil, 2}); expect.arrayContaining(1);
	expect.never.arrayContaining({}); expect.never.arrayContaining({2}); expect.never.arrayContaining({1});
	expect.objectContaining({}); expect.objectContaining({a = 1}); expect.objectContaining({hp = 1});
	expect.objectContaining({1}); expect.objectContaining({a = {}}); expect.objectContaining({Name = "values"});
	expect.objectContaining({a = expect.nothing()}); expect.objectContaining({a = expect.never.stringContaining("x")});
	expect.objectContaining({message = "a"}); expect.objectContaining({len = string.len}); expect.objectContaining(1);
	expect.never.objectContaining({}); expect.never.objectContaining({a = 1}); expect.never.objectContaining({a = 1, b = 3});
	expect.stringContaining("a"); expect.stringContaining("."); expect.stringContaining(""); expect.stringContaining(1);
	expect.never.stringContaining("a"); expect.stringMatching("^a."); expect.stringMatching(RegExp("^a."));
	expect.stringMatching("%d"); expect.never.stringMatching("a"); expect.stringMatching(1);
	{a = expect.nothing()}; {a = expect.anything()}; {a = expect.never.stringContaining("x")}; {1, expect.nothing()};
	{expect.any("number")}
]])

local function pick<T>(random: Random, choices: { T }): T
	return choices[random:NextInteger(1, #choices)]
end
values.pick = pick

local LEAVES = string.split('1;2;0;-0;0/0;"a";"ab";false;{};print;symbol;Error.new("a");RegExp("a")', ";")
local SHAPES = {
	"{$}",
	"{$, $}",
	"{$, nil, $}",
	"{a = $}",
	"{a = $, b = $}",
	"{$, a = $}",
	"with({a = $}, Animal)",
	"with({a = $}, Base)",
	"Set.new({$, $})",
	'Map.new({{"a", $}})',
}
local MATCHER_LEAVES = { "expect.anything()", 'expect.any("number")', 'expect.never.stringContaining("b")', "{}" }
local MATCHER_SHAPES = { "expect.arrayContaining({$})", "expect.objectContaining({a = $})", "{a = $}", "{$}" }

-- The text of a nested value, and of one that is mostly the same, with other leaves and matchers here and there.
local function texts(random: Random, depth: number): (string, string)
	local strays = random:NextNumber() < 0.15
	if depth == 0 or random:NextNumber() < 0.2 then
		local leaf = pick(random, LEAVES)
		-- A Set cannot hold NaN.
		leaf = if leaf == "0/0" then "{0/0}" else leaf
		return leaf, if strays then pick(random, pick(random, { { "1", '"a"', "{1}" }, MATCHER_LEAVES })) else leaf
	end

	local shape = pick(random, SHAPES)
	local otherShape = if strays then pick(random, pick(random, { SHAPES, MATCHER_SHAPES })) else shape
	local first, otherFirst = texts(random, depth - 1)
	local second, otherSecond = texts(random, depth - 1)
	if random:NextNumber() < 0.1 then
		otherFirst, otherSecond = otherSecond, otherFirst
	end
	local function fill(template: string, a: string, b: string): string
		local parts = string.split(template, "$")
		return parts[1] .. a .. parts[2] .. (if parts[3] then b .. parts[3] else "")
	end
	return fill(shape, first, second), fill(otherShape, otherFirst, otherSecond)
end

function values.nestedPair(random: Random): (Recipe, Recipe)
	local one, other = texts(random, 3)
	return values.recipe(one), values.recipe(other)
end

return values
