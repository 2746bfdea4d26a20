local G = require("@pkg/@jsdotlua/jest-globals")
local T = require("@mohs")
local comparison = require("./comparison")
local jestLua = require("./jest_lua")
local values = require("./values")

local pick = values.pick

local ARGUMENTS = values.list(
	[[1; 1, 2; nil; 1, nil; nil, 2; 1, nil, 2; {a = 1}; with({a = 1}, Animal); -0; 0; "bad"; Set.new({1, 2})]]
)
table.insert(ARGUMENTS, values.recipe(""))
local WANTED = table.move(
	ARGUMENTS,
	1,
	#ARGUMENTS,
	7,
	values.list([[
	expect.anything(); expect.nothing(); 1, expect.nothing(); expect.any("number"), 2; Set.new({2, 1}); expect.any("nil")
]])
)

local function implementation(first, ...)
	if first == "bad" then
		error({ message = "bad" })
	end
	return first, select("#", ...)
end

-- Each acts on `it`, which has the mock, its `object`, and the `call` that reaches it. What it returns is compared.
local STEPS = {
	"it.call($)",
	"it.call($)",
	"it.call($)",
	"it.mock($)",
	"it.mock.new($) == it.mock",
	"it.mock.mockReturnValue($) == it.mock",
	"it.mock.mockReturnValueOnce($) == it.mock",
	"it.mock.mockReturnValueOnce(it.mock) == it.mock",
	"it.mock.mockImplementation(it.implementation) == it.mock",
	"it.mock.mockImplementationOnce(it.implementation) == it.mock",
	"it.mock.mockReturnThis() == it.mock",
	"it.mock.mockName('named').getMockName()",
	"it.mock.getMockName(), it.mock.getMockImplementation() ~= nil",
	"it.mock.mockClear() == it.mock",
	"it.mock.mockReset() == it.mock",
	"it.mock.mockRestore() and nil",
	"it.jest.clearAllMocks() and nil",
	"it.jest.resetAllMocks() and nil",
	"it.jest.restoreAllMocks() and nil",
}

local SUBJECTS = {
	function(jest)
		local mock, call = jest.fn()
		return { mock = mock, call = call }
	end,
	function(jest)
		local mock, call = jest.fn(implementation)
		return { mock = mock, call = call }
	end,
	function(jest)
		local object = { method = implementation }
		local function call(...)
			return object.method(...)
		end
		return { mock = jest.spyOn(object, "method"), call = call }
	end,
	function(jest)
		local function onCall(self, ...)
			return type(self), ...
		end
		local object = { method = setmetatable({}, { __call = onCall }) }
		local function call(...)
			return object.method(...)
		end
		return { mock = jest.spyOn(object, "method"), call = call }
	end,
}

local function show(it, ...)
	local parts = {}
	for index = 1, select("#", ...) do
		local value = select(index, ...)
		parts[index] = if value == it.mock
			then "the mock"
			elseif type(value) == "table" then "a table"
			else tostring(value)
	end
	return table.concat(parts, ", ")
end

local function describeRecord(it)
	local record, parts = it.mock.mock, {}
	for index, arguments in record.calls do
		local result = record.results[index]
		table.insert(parts, `({show(it, table.unpack(arguments))}) {result.type} {show(it, result.value)}`)
	end
	local last = if record.lastCall then show(it, table.unpack(record.lastCall)) else "none"
	return `{table.concat(parts, "; ")}; {#record.instances} {#record.contexts} {#record.invocationCallOrder} {last}`
end

local function play(jest, subject, steps)
	local it, history = subject(jest), {}
	it.jest, it.implementation = jest, implementation
	for _, step in steps do
		table.insert(history, `{step.text} gives {show(it, pcall(step.make(), it))} and leaves {describeRecord(it)}`)
	end
	return history, it
end

local function generate(random)
	local steps = {}
	for index = 1, random:NextInteger(0, 7) do
		local text = string.gsub(pick(random, STEPS), "%$", pick(random, ARGUMENTS).text)
		steps[index] = values.recipe(`function(it) return {text} end`)
	end
	return pick(random, SUBJECTS), steps
end

T.it("mocks and spies return and record the same", function()
	local random = Random.new(1)
	for _ = 1, 1500 do
		local subject, steps = generate(random)
		T.expect(table.concat(play(G.jest, subject, steps), "\n"))
			.toBe(table.concat(play(jestLua.mocks(), subject, steps), "\n"))
	end
end)

local CHECKS = string.split(
	"toHaveBeenCalled();toBeCalled($);toHaveBeenCalledTimes(#);toHaveBeenCalledWith($);toHaveBeenLastCalledWith($);"
		.. "toHaveBeenNthCalledWith(#, $);toHaveReturned();toHaveReturnedTimes(#);toHaveReturnedWith($);"
		.. "toHaveLastReturnedWith($);toHaveNthReturnedWith(#, $)",
	";"
)

local function check(expect, subject, negated, matcher, operands)
	local arguments = table.pack(operands.make(expect))
	local expectation = expect(subject);
	(if negated then expectation.never else expectation)[matcher](table.unpack(arguments, 1, arguments.n))
end

T.it.each({ "toHaveBeenCalledWith", "toHaveReturnedWith" })("%s compares each pair alike", function(matcher)
	local function outcome(jest, expect, negated, given, wanted)
		local mock = jest.fn(implementation)
		mock((given.make(expect)))
		return pcall(check, expect, mock, negated, matcher, wanted)
	end
	local tally, theirs = comparison.tally(), jestLua.mocks()
	for _, given in values.objects do
		for index, wanted in values.objects do
			local negated = index % 2 == 0 or given == wanted
			tally.add(
				`{given.text}{if negated then " never" else ""} {wanted.text}`,
				(outcome(theirs, jestLua.expect, negated, given, wanted)),
				outcome(G.jest, G.expect, negated, given, wanted)
			)
		end
	end
	tally.finish()
end)

T.it("the matchers about calls agree", function()
	local tally, random = comparison.tally(), Random.new(2)
	for _ = 1, 500 do
		local subject, steps = generate(random)
		local history, ours = play(G.jest, subject, steps)
		local _, theirs = play(jestLua.mocks(), subject, steps)
		for _, template in CHECKS do
			local text = string.gsub(template, "%$", pick(random, WANTED).text)
			text = string.gsub(string.gsub(text, "#", pick(random, { "0", "1", "1", "2", "1.5" })), ", %)$", ")")
			local matcher, operandText = string.match(text, "^(%w+)%((.*)%)$")
			local operands, negated = values.recipe(operandText), random:NextNumber() < 0.5
			local member = if random:NextNumber() < 0.05 then "call" else "mock"
			tally.add(
				`{member}{if negated then ".never" else ""}.{text} after {history[#history]}`,
				(pcall(check, jestLua.expect, theirs[member], negated, matcher, operands)),
				pcall(check, G.expect, ours[member], negated, matcher, operands)
			)
		end
	end
	tally.finish()
end)
