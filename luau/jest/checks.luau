--!strict
-- What a test must still satisfy when it ends: the `resolves` and `rejects` that it began, and its count of assertions.
local context = require("../context")
local failure = require("../failure")
local promise = require("../promise")
local types = require("../types")

type Checks = { promises: { any }, assertions: number?, needsAssertion: boolean? }

local checksOf: { [types.Case]: Checks } = setmetatable({}, { __mode = "k" }) :: any

-- Jest Lua counts what happens between two tests, such as a `beforeAll`, as a part of the second.
local stages: { types.Case }, stagesFrom: types.Session? = {}, nil

local checks = {}

local function awaitPromises(own: Checks)
	while #own.promises > 0 do
		local batch = own.promises
		own.promises = {}
		for _, checked in batch do
			promise.await(checked)
		end
	end
end

local function verify(case: types.Case, own: Checks)
	awaitPromises(own)
	if own.assertions and case.assertions ~= own.assertions then
		failure.raise(`expected {own.assertions} assertions to be made, and there were {case.assertions}`)
	elseif own.needsAssertion and case.assertions == 0 then
		failure.raise("expected an assertion to be made, and there was none")
	end
end

-- The running case is no test, and the next test takes over its assertions.
function checks.noteStage()
	if stagesFrom ~= context.session then
		stages, stagesFrom = {}, context.session
	end
	if stages[#stages] ~= context.case then
		table.insert(stages, context.case)
	end
end

local function current(): Checks
	local case = context.case
	if checksOf[case] then
		return checksOf[case]
	end

	local own: Checks = { promises = {} }
	checksOf[case] = own
	if case.test then
		case.verify = function()
			verify(case, own)
		end
	else
		checks.noteStage()
		context.cleanup(function()
			awaitPromises(own)
		end)
	end
	return own
end

function checks.beginTest()
	if #stages == 0 or stagesFrom ~= context.session then
		return
	end
	for _, stage in stages do
		context.case.assertions += stage.assertions
		local earlier = checksOf[stage]
		if earlier then
			local own = current()
			own.assertions = own.assertions or earlier.assertions
			own.needsAssertion = own.needsAssertion or earlier.needsAssertion
		end
	end
	table.clear(stages)
end

-- Runs a `beforeAll` or an `afterAll`, and waits for the promises that it begins to check.
function checks.runStage(hook: () -> ())
	local own: Checks = { promises = {} }
	checksOf[context.case] = own
	checks.noteStage()
	hook()
	awaitPromises(own)
end

function checks.dropPromises()
	if checksOf[context.case] then
		checksOf[context.case].promises = {}
	end
end

function checks.addPromise(checked: any)
	table.insert(current().promises, checked)
end

function checks.assertions(count: number)
	if type(count) ~= "number" then
		failure.raise(`expect.assertions takes a number, and got {typeof(count)}`)
	end
	current().assertions = count
end

function checks.hasAssertions(argument: any)
	if argument ~= nil then
		failure.raise("expect.hasAssertions takes no argument; for a count, use expect.assertions")
	end
	current().needsAssertion = true
end

return checks
