--!strict
-- The values whose snapshots Jest Lua writes and we read.
local values = require("./values")

local recipes = values.list([==[
	nil; true; -0; 0/0; -math.huge; 1e21; 0.1; ""; "a\\b\"c'"; "a\nb"; "\na\n"; "a\r\nb\rc"; "${a}`"; "é\0"; print;
	{}; {{}}; {1, nil, 2}; {[2] = 1}; {[9] = 1, [10] = 1, [-1] = 1, [-2] = 1, [1.5] = 1}; {a = "x\ny"}; {['"'] = 1};
	{[true] = 1, [false] = 1, [5] = 1, B = 1, a = 1, ["1"] = 1, [print] = 1, [{}] = 1}; cycle(2); with({a = 1}, Dog);
	symbol; Error.new("a"); Custom("a"); Set.new({}); Set.new({1, {}}); Map.new({}); Map.new({{"a", {1}}, {1, 2}});
	RegExp("a.[b]", "i"); DateTime.fromUnixTimestampMillis(1500); {toJSON = function() return {1} end};
	expect.anything(); expect.nothing(); expect.any("number"); expect.any(Error); expect.closeTo(1, 1); expect.never.closeTo(1);
	expect.arrayContaining({1, {}}); expect.never.arrayContaining({}); expect.objectContaining({a = 1});
	expect.never.objectContaining({a = 1}); expect.stringContaining('a"'); expect.never.stringMatching("a.")
]==])

local random = Random.new(1)
while #recipes < 400 do
	local _, recipe = values.nestedPair(random)
	-- Jest Lua leaves out the names of a table that also has a list, and we refuse that.
	if not string.find(recipe.text, ", a = ", 1, true) then
		table.insert(recipes, recipe)
	end
end

return recipes
