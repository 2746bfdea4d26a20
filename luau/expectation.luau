--!strict
-- The object that `expect(value)` returns, for any set of matchers.
local context = require("./context")
local failure = require("./failure")
local format = require("./format")
local types = require("./types")

-- Raises unless the subject holds, or, when negated, unless it does not.
export type Matcher = (negated: boolean, subject: any, ...any) -> ()
export type Matchers = { [string]: Matcher }

local expectation = {}

-- Marks an expectation as used. One that never is fails its test.
local function settle(self: any)
	local case: types.Case? = self.case
	if case then
		case.unfinished -= 1
		self.case = false
	end
end

-- Returns the `__call` of an `expect`. A matcher is bound to its subject only when it is asked for.
function expectation.factory(matchers: Matchers): (any, subject: any) -> any
	local positive: any, negative: any

	local function metatable(negated: boolean): any
		local function index(self: any, name: string): any
			local matcher = matchers[name]
			if matcher then
				return function(...)
					settle(self)
					if rawequal((...), self) then
						error(`call a matcher with a dot, not a colon: expect(value).{name}(...)`, 0)
					end
					matcher(negated, rawget(self, "subject"), ...)
					return if negated then self.origin else self
				end
			end

			settle(self)
			if name ~= "never" then
				error(`there is no matcher named {format.value(name)}`, 0)
			end
			local case = context.case
			case.unfinished += 1
			local opposite = { subject = rawget(self, "subject"), case = case, origin = self }
			return setmetatable(opposite, if negated then positive else negative)
		end
		return table.freeze({ __index = index })
	end
	positive, negative = metatable(false), metatable(true)

	local start = positive
	return function(_, subject)
		local case = context.case
		case.unfinished += 1
		return setmetatable({ subject = subject, case = case }, start)
	end
end

-- Wraps a user's `(value, ...) -> { pass, message }`, or `(value, ...) -> (pass, message)`.
function expectation.custom(name: string, check: types.Callback): Matcher
	if type(check) ~= "function" then
		error(`the matcher {name} must be a function, and is {typeof(check)}`, 0)
	end

	return function(negated, subject, ...)
		local pass, message = check(subject, ...)
		if type(pass) == "table" then
			pass, message = pass.pass, pass.message
		end
		if type(pass) ~= "boolean" then
			error(`the matcher {name} must return \{ pass = true or false, message = ... }`, 0)
		elseif pass ~= negated then
			return
		end

		message = if type(message) == "function" then message() else message
		if message == nil then
			failure.unmet(negated, subject, `satisfy {name}`)
		end
		failure.raise(tostring(message))
	end
end

return expectation
