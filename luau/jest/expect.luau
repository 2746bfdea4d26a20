--!strict
-- Jest's `expect`.
local asymmetric = require("./asymmetric")
local checks = require("./checks")
local context = require("../context")
local equality = require("./equality")
local expectation = require("../expectation")
local failure = require("../failure")
local format = require("../format")
local kinds = require("./kinds")
local matchers = require("./matchers")
local promise = require("../promise")
local strict = require("./strict")
local swallowed = require("../swallowed")
local types = require("../types")
local verdict = require("./verdict")

local expect: any = {}
local never: any = {}
asymmetric.install(expect, never)

-- What a matcher sees of a promise's outcome. For `toThrow`, an Error counts as thrown.
local function subjectOf(matcherName: string, outcome: any, resolved: boolean, negated: boolean): any
	if string.sub(matcherName, 1, 7) ~= "toThrow" or kinds.isCallable(outcome) then
		return outcome
	elseif not kinds.isError(outcome) and resolved then
		return function() end
	elseif not kinds.isError(outcome) then
		local advice = "compare it with toBe, toEqual or toMatch"
		local refuse: (string) -> () = if negated then verdict.decide else failure.raise
		refuse(`Jest Lua takes only an Error of LuauPolyfill as thrown, and got {format.value(outcome)}; {advice}`)
	end
	return function()
		error(outcome, 0)
	end
end

-- `.resolves` and `.rejects`. A matcher there returns a promise, which is waited for even if the test drops it.
local function settled(wantsResolved: boolean): (subject: any, negated: boolean) -> any
	local function handle(given: any, negated: boolean): any
		local subject = if type(given) == "function" and not wantsResolved then given() else given
		if not promise.is(subject) then
			failure.raise(`resolves and rejects require a promise, and got {format.value(subject)}`)
		end
		local case = context.case
		case.unfinished += 1

		local function bind(_: any, name: string): any
			local matcher = matchers[name]
			if not matcher then
				case.unfinished -= 1
				return if name == "never" and not negated
					then handle(subject, true)
					else failure.raise(`there is no matcher named "{name}"`)
			end

			return function(...)
				case.unfinished -= 1
				local arguments = table.pack(...)
				local function on(resolved: boolean): types.Callback
					return function(outcome)
						if resolved ~= wantsResolved then
							local wanted = if wantsResolved then "resolved" else "rejected"
							failure.raise(`expected the promise to be {wanted}, and got {format.value(outcome)}`)
						elseif not resolved then
							swallowed.excuse(outcome)
						end
						case.assertions += 1
						matcher(
							negated,
							subjectOf(name, outcome, resolved, negated),
							table.unpack(arguments, 1, arguments.n)
						)
					end
				end

				local checked = subject:andThen(on(true), on(false))
				checks.addPromise(checked)
				return checked
			end
		end
		return setmetatable({}, { __index = bind })
	end
	return handle
end

expect.assertions, expect.hasAssertions = checks.assertions, checks.hasAssertions

local function plain(text: string): string
	return text
end

local utils = strict("matcher utils", {
	printReceived = format.value,
	printExpected = format.value,
	stringify = format.value,
	RECEIVED_COLOR = plain,
	EXPECTED_COLOR = plain,
	DIM_COLOR = plain,
	BOLD_WEIGHT = plain,
	INVERTED_COLOR = plain,
	matcherHint = function(name: string, received: string?, expected: string?, options: any): string
		local modifier = if options and (options.isNot or options.isNever) then ".never" else ""
		return `expect({received or "received"}){modifier}.{string.gsub(name, "^%.", "")}({expected or "expected"})`
	end,
	printWithType = function(name: string, value: any): string
		return `{name} has type {typeof(value)} and value {format.value(value)}`
	end,
	diff = function(expected: any, received: any): string
		return `Expected: {format.value(expected)}\nReceived: {format.value(received)}`
	end,
})

local equals = equality.decisive("fields")

local function receiver(negated: boolean): any
	return { isNot = negated, isNever = negated, equals = equals, utils = utils, promise = "" }
end

local function requireResult(name: string, result: any): any
	local message = type(result) == "table" and result.message
	if
		type(result) ~= "table"
		or type(result.pass) ~= "boolean"
		or not (message == nil or type(message) == "string" or kinds.isCallable(message))
	then
		failure.raise(`the matcher {name} must return \{ pass = true or false, message = ... }`)
	end
	return result
end

-- Each also becomes a value that stands for whatever it accepts.
function expect.extend(custom: { [string]: types.Callback })
	for name, given in custom do
		if not kinds.isCallable(given) then
			error(`the matcher {name} must be a function, and is {typeof(given)}`, 0)
		end
		local function check(...: any): any
			return requireResult(name, given(...))
		end
		matchers[name] = expectation.custom(name, check, receiver)
		for _, negated in { false, true } do
			(if negated then never else expect)[name] = function(...)
				local arguments = table.pack(...)
				return asymmetric.make(name, function(value)
					return check(receiver(negated), value, table.unpack(arguments, 1, arguments.n)).pass ~= negated
				end)
			end
		end
	end
end

expect.never = strict("expect.never", never)

local begin = expectation.factory(matchers, {
	extras = { resolves = settled(true), rejects = settled(false) },
	forbidsChains = true,
})

return strict("expect", expect, function(self: any, subject: any, extra: any): any
	if extra ~= nil then
		failure.raise(`Jest's expect takes one value, and also got {format.value(extra)}; put a call in parentheses`)
	end
	return begin(self, subject)
end)
