--!strict
-- Raising a failed assertion, and describing whatever a test raised.
local contents = require("./contents")
local equals = require("./equality")
local format = require("./format")
local swallowed = require("./swallowed")
local types = require("./types")

local MAX_PATH_STEPS = 200

local traces: { [any]: string } = setmetatable({}, { __mode = "k" }) :: any

local Assertion = {}

function Assertion.__tostring(assertion: any): string
	return assertion.message
end

local failure = {
	-- Raised to end a test that skips itself.
	SKIP = table.freeze({ message = "the test was skipped" }),
}

function failure.raise(message: string, expected: string?, received: string?, differsAt: string?): never
	-- Lest's marker, which helpers written for it raise and look for.
	local assertion =
		{ __lestAssertion = true, message = message, expected = expected, received = received, differsAt = differsAt }
	-- A promise or a callback may carry it far from where it was raised.
	traces[assertion] = debug.traceback()
	swallowed.track(assertion)
	return error(setmetatable(assertion, Assertion))
end

-- "expected <subject> to [not] <phrase>".
function failure.unmet(negated: boolean, subject: any, phrase: string): never
	local brief, full = format.both(subject)
	return failure.raise(`expected {brief} to {if negated then "not " else ""}{phrase}`, nil, full)
end

local function firstDifferingKey(actual: any, expected: any, visited: { [any]: boolean }): any
	local union = {}
	for _, side in { actual, expected } do
		for key in next, side do
			union[key] = true
		end
	end
	for _, key in format.sortedKeys(union) do
		local value = actual[key]
		if not (value ~= nil and visited[value]) and not equals(value, expected[key]) then
			return key
		end
	end
	return nil
end

local function pathToDifference(actual: any, expected: any): string?
	local steps, visited = {}, {}
	while type(actual) == "table" and type(expected) == "table" and #steps < MAX_PATH_STEPS do
		visited[actual] = true
		actual, expected = (contents.of(actual)), (contents.of(expected))
		local key = firstDifferingKey(actual, expected, visited)
		if key == nil then
			break
		end
		table.insert(steps, format.step(key))
		actual, expected = actual[key], expected[key]
	end
	return if #steps > 0 then table.concat(steps) else nil
end

-- "expected <subject> to [not] <verb> <expected>", with what a reporter needs for a diff.
function failure.mismatch(negated: boolean, subject: any, verb: string, expected: any): never
	if negated then
		return failure.unmet(true, subject, `{verb} {format.value(expected)}`)
	end

	local briefSubject, receivedText = format.both(subject)
	local briefExpected, expectedText = format.both(expected)
	local message = `expected {briefSubject} to {verb} {briefExpected}`
	if expectedText == receivedText then
		local exactExpected, exactReceived = format.contrast(expected, subject)
		if exactExpected ~= exactReceived then
			expectedText, receivedText = exactExpected, exactReceived
			message ..= "; they print alike, but differ"
		elseif (type(subject) == "table" or contents.behind(subject)) and equals(subject, expected) then
			message ..= "; they are equal in content but not the same table, so use toEqual"
		end
	end
	return failure.raise(message, expectedText, receivedText, pathToDifference(subject, expected))
end

local function field(value: any, name: string): any
	local found, result = pcall(function()
		return value[name]
	end)
	return if found then result else nil
end

-- The text of a raised value: its `message` when it has one.
function failure.messageOf(raised: any): string
	if type(raised) ~= "table" then
		return tostring(raised)
	end

	local message = field(raised, "message")
	if message ~= nil then
		return if type(message) == "table" then format.value(message) else tostring(message)
	end
	local printed, text = pcall(tostring, raised)
	return if printed and not string.find(text, "^[%w_]+: 0x%x+$") then text else format.value(raised)
end

local function optionalString(value: any): string?
	return if type(value) == "string" then value else nil
end

-- Where one of our assertions was raised.
function failure.traceOf(raised: any): string?
	return traces[raised]
end

-- Nil for the signal of a skipped test.
function failure.describe(raised: any, trace: string?): types.Failure?
	swallowed.settle(raised)
	if rawequal(raised, failure.SKIP) then
		return nil
	elseif type(raised) == "table" and rawget(raised, "__lestAssertion") == true then
		return {
			kind = "assertion",
			message = failure.messageOf(raised),
			expected = optionalString(rawget(raised, "expected")),
			received = optionalString(rawget(raised, "received")),
			differsAt = optionalString(rawget(raised, "differsAt")),
			trace = traces[raised] or trace,
		}
	end

	-- A plain table's other fields, such as a code, matter as much as its message.
	local isPlain = type(raised) == "table" and getmetatable(raised) == nil
	local message = if isPlain then format.value(raised) else failure.messageOf(raised)
	if isPlain and type(raised.message) == "string" and not string.find(message, raised.message, 1, true) then
		message = `{raised.message}\n{message}`
	end
	return { kind = "error", message = message, trace = trace }
end

return failure
