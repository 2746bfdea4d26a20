local T = require("@mohs")
local comparison = require("./comparison")
local jestLua = require("./jest_lua")
local ours = require("@pkg/@jsdotlua/jest-globals").expect
local values = require("./values")

local scalars, objects, asymmetric = values.scalars, values.objects, values.matchers

local function joined(...)
	local all = {}
	for _, list in { ... } do
		table.move(list, 1, #list, #all + 1, all)
	end
	return all
end

local plain = joined(scalars, objects)

-- The operands are made first, since an `expect` whose matcher is never called fails the test.
local function call(expect, matcher, negated, subject, first, second)
	local operands = { first.make(expect), second and second.make(expect) }
	local expectation = expect(subject.make(expect));
	(if negated then expectation.never else expectation)[matcher](table.unpack(operands, 1, if second then 2 else 1))
end

local function compare(tally, matcher, subject, first, second)
	for _, negated in { false, true } do
		local operands = if second then `{first.text}, {second.text}` else first.text
		tally.add(
			`expect({subject.text}){if negated then ".never" else ""}.{matcher}({operands})`,
			(pcall(call, jestLua.expect, matcher, negated, subject, first, second)),
			pcall(call, ours, matcher, negated, subject, first, second)
		)
	end
end

local function everyPair(matcher, subjects, operands, title, extras)
	T.it(`{matcher} of {title or "each pair"}`, function()
		local tally = comparison.tally()
		for _, subject in subjects do
			for _, operand in operands do
				for index = 1, if extras then #extras else 1 do
					compare(tally, matcher, subject, operand, extras and extras[index])
				end
			end
		end
		tally.finish()
	end)
end

for _, matcher in { "toBeTruthy", "toBeFalsy", "toBeNil", "toBeNull", "toBeDefined", "toBeUndefined", "toBeNan" } do
	everyPair(matcher, plain, values.list("nil; false; 1"))
end
for _, matcher in { "toBeGreaterThan", "toBeGreaterThanOrEqual", "toBeLessThan", "toBeLessThanOrEqual" } do
	everyPair(matcher, scalars, scalars)
end
everyPair("toBe", joined(scalars, values.list("{}; symbol; with({}, AlwaysEqual)")), plain)
everyPair("toBeCloseTo", scalars, joined(scalars, values.list("-math.huge")), nil, values.list("nil; 0; 3; 'a'"))
everyPair(
	"toMatch",
	joined(scalars, values.list([["a.b"; {}]])),
	values.list([["a"; "^a."; "%."; "["; ""; 1; nil; {}; RegExp("^a.")]])
)
everyPair("toHaveLength", plain, values.list([[0; 1; 2; 3; -1; 1.5; "1"; nil]]))
everyPair("toBeInstanceOf", plain, values.list("Animal; Dog; Base; Error; Custom; Set; AlwaysEqual; {}; 1; nil; print"))
for _, matcher in { "toContain", "toContainEqual" } do
	everyPair(
		matcher,
		plain,
		values.list([[nil; false; 0; 1; 2; 0/0; "a"; ""; {}; {1}; {"a", 1}; expect.any("number")]])
	)
end

everyPair("toEqual", plain, asymmetric, "asymmetric matchers")
everyPair("toEqual", values.list([[expect.anything(); {expect.any("number")}]]), plain, "a matcher as the subject")
for _, matcher in { "toEqual", "toStrictEqual", "toMatchObject" } do
	everyPair(matcher, plain, plain)
end
everyPair("toMatchObject", objects, table.move(asymmetric, #asymmetric - 4, #asymmetric, 1, {}), "matchers as fields")

everyPair(
	"toHaveProperty",
	values.list([[
		nil; 1; "a"; false; {}; {5}; {a = 1}; {a = false}; {a = "x"}; {a = {b = 1}}; {a = {{b = 1}}}; {a = {["1"] = 1}}; {a = {{1}}};
		{["a.b"] = 1}; {[""] = 1}; {a = {[""] = {b = 1} } }; {a = {} }; with({}, Base); with({a = 1}, Guarded); instance; proxy({a = 1}, false)
	]]),
	values.list([==[
		"a"; "a.b"; "a.1"; "a[1]"; "a[1].b"; "a[1][1]"; "a.[1]"; "[1]"; "1"; "a[b]"; "a..b"; "a."; ".a"; ""; "hp"; "Name"; "len";
		"a.len"; {"a"}; {"a", 1}; {"a", "b"}; {"a.b"}; {1}; {}; {a = 1}; 1; nil
	]==]),
	nil,
	values.list([[nil; 1; false; {b = 1}; expect.nothing(); expect.never.stringContaining("x")]])
)

local throwers = values.list([[function() end; 1; nil; with({}, {__call = function() error("a") end})]])
local THROWN =
	[["a", 0; "a"; "ab"; ""; 1; nil; false; {}; {1}; {message = "a"}; {message = 1}; {code = 1}; with({}, Dog);
	Error.new("a"); Error.new("ab"); Custom("a"); with({}, {__tostring = function() return "a" end})]]
for _, thrown in values.list(THROWN) do
	table.insert(throwers, values.recipe(`function() error({thrown.text}) end`))
end
everyPair(
	"toThrow",
	throwers,
	values.list([[
		nil; "a"; "b"; "."; ""; "1"; "nil"; "string"; 1; false; {}; print; RegExp("^a$"); RegExp("b$"); {message = "a"}; Error.new("a");
		Error; Custom; Animal; expect.anything(); expect.any("string"); expect.any("table"); expect.any(Error); expect.stringContaining("a");
		expect.objectContaining({message = "a"}); expect.objectContaining({message = expect.stringContaining("b")});
		expect.objectContaining({code = 1}); expect.objectContaining({name = "Error"}); expect.never.objectContaining({message = "a"})
	]])
)

for _, matcher in { "toEqual", "toStrictEqual", "toMatchObject", "toContainEqual", "toHaveProperty" } do
	T.it(`{matcher} of generated values`, function()
		local tally, random, path = comparison.tally(), Random.new(#matcher), values.recipe('"a"')
		for _ = 1, 700 do
			local subject, operand = values.nestedPair(random)
			if matcher == "toHaveProperty" then
				compare(tally, matcher, values.recipe(`\{a = {subject.text}}`), path, operand)
			elseif matcher == "toContainEqual" then
				compare(tally, matcher, values.recipe(`\{1, {subject.text}}`), operand)
			else
				compare(tally, matcher, subject, operand)
			end
		end
		tally.finish()
	end)
end

T.it("a custom matcher's result", function()
	local tally = comparison.tally()
	for _, expect in { jestLua.expect, ours } do
		expect.extend({
			toGive = function(_, _, result)
				return result
			end,
			toBeLike = function(self, value, other)
				return { pass = self.equals(value, other) }
			end,
		})
	end
	local results =
		"nil; true; {}; {pass = true}; {pass = false}; {pass = 1}; {message = 'a'}; {pass = true, message = 1}"
	for _, result in values.list(results) do
		compare(tally, "toGive", scalars[1], result)
	end
	for _, value in objects do
		compare(tally, "toBeLike", value, value)
		compare(tally, "toEqual", value, values.recipe("expect.never.toBeLike({a = 1})"))
	end
	tally.finish()
end)
