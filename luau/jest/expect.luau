--!strict
-- Jest's `expect`.
local asymmetric = require("./asymmetric")
local context = require("../context")
local equals = require("../equality")
local expectation = require("../expectation")
local failure = require("../failure")
local format = require("../format")
local matchers = require("./matchers")
local promise = require("../promise")
local strict = require("./strict")
local types = require("../types")

local expect: any = {}
local never: any = {}
asymmetric.install(expect, never)

-- Adds a check that the running test must pass when all else is done.
local function verifyLater(check: (case: types.Case) -> ())
	local case = context.case
	local earlier = case.verify
	case.verify = function()
		if earlier then
			earlier()
		end
		check(case)
	end
end

-- `.resolves` and `.rejects`. A matcher there returns a promise, which is waited for even if the test drops it.
local function settled(wantsResolved: boolean): (subject: any, negated: boolean) -> any
	local function handle(subject: any, negated: boolean): any
		if not promise.is(subject) then
			failure.raise(`resolves and rejects require a promise, and got {format.value(subject)}`)
		end
		local case = context.case
		case.unfinished += 1

		local function bind(_: any, name: string): any
			local matcher = matchers[name]
			if not matcher then
				case.unfinished -= 1
				return if name == "never"
					then handle(subject, not negated)
					else error(`there is no matcher named "{name}"`, 0)
			end

			return function(...)
				case.unfinished -= 1
				local arguments = table.pack(...)
				local function on(resolved: boolean): types.Callback
					return function(value)
						case.assertions += 1
						if resolved ~= wantsResolved then
							failure.raise(
								`expected the promise to be {if resolved then "rejected" else "resolved"}, and got {format.value(
									value
								)}`
							)
						end
						local function rethrow()
							error(value, 0)
						end
						local takesError = not resolved and string.sub(name, 1, 7) == "toThrow"
						matcher(negated, if takesError then rethrow else value, table.unpack(arguments, 1, arguments.n))
					end
				end

				local checked = subject:andThen(on(true), on(false))
				verifyLater(function()
					local held, reason = promise.settle(checked)
					if not held then
						error(reason, 0)
					end
				end)
				return checked
			end
		end
		return setmetatable({}, { __index = bind })
	end
	return handle
end

function expect.assertions(count: number)
	verifyLater(function(case)
		if case.assertions ~= count then
			failure.raise(`expected {count} assertions to be made, and there were {case.assertions}`)
		end
	end)
end

function expect.hasAssertions()
	verifyLater(function(case)
		if case.assertions == 0 then
			failure.raise("expected an assertion to be made, and there was none")
		end
	end)
end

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

local function receiver(negated: boolean): any
	return { isNot = negated, isNever = negated, equals = equals, utils = utils, promise = "" }
end

-- Each also becomes a value that stands for whatever it accepts.
function expect.extend(custom: { [string]: types.Callback })
	for name, check in custom do
		matchers[name] = expectation.custom(name, check, receiver)
		for _, negated in { false, true } do
			(if negated then never else expect)[name] = function(...)
				local arguments = table.pack(...)
				return asymmetric.make(name, function(value)
					local result = check(receiver(negated), value, table.unpack(arguments, 1, arguments.n))
					return if negated then not result.pass else not not result.pass
				end)
			end
		end
	end
end

expect.never = strict("expect.never", never)
return strict(
	"expect",
	expect,
	expectation.factory(matchers, { extras = { resolves = settled(true), rejects = settled(false) } })
)
