--!strict
-- The object that `expect(value)` returns, for any set of matchers.
local context = require("./context")
local failure = require("./failure")
local format = require("./format")
local swallowed = require("./swallowed")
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

export type Style = {
	-- Words such as `to`, which mean nothing. A style that has them also lets a matcher be called with a colon.
	fillers: { [string]: boolean }?,
	-- Members that are no matchers. Each gets the subject and whether it is negated.
	extras: { [string]: (subject: any, negated: boolean) -> any }?,
	-- A matcher returns nothing, and only a matcher may follow `never`.
	forbidsChains: boolean?,
}

-- Returns the `__call` of an `expect`. A matcher is bound to its subject only when it is asked for.
function expectation.factory(matchers: Matchers, style: Style?): (any, subject: any) -> any
	local fillers, extras = style and style.fillers, style and style.extras
	local forbidsChains = style and style.forbidsChains
	local positive: any, negative: any

	local function metatable(negated: boolean): any
		local function index(self: any, name: string): any
			local matcher = matchers[name]
			if matcher then
				return function(...): ...any
					settle(self)
					context.case.assertions += 1
					if not rawequal((...), self) then
						matcher(negated, rawget(self, "subject"), ...)
					elseif fillers then
						matcher(negated, rawget(self, "subject"), select(2, ...))
					else
						failure.raise(`call a matcher with a dot, not a colon: expect(value).{name}(...)`)
					end
					if context.hasSwallowed then
						swallowed.held()
					end
					if forbidsChains then
						return
					end
					return if negated then self.origin else self
				end
			elseif fillers and fillers[name] then
				return self
			end

			settle(self)
			if forbidsChains and negated then
				failure.raise(`only a matcher can follow never, and there is none named {format.value(name)}`)
			elseif extras and extras[name] then
				return extras[name](rawget(self, "subject"), negated)
			elseif name ~= "never" then
				failure.raise(`there is no matcher named {format.value(name)}`)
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
	if fillers then
		return function(_, subject)
			local case = context.case
			case.unfinished += 1
			-- Nearly every such expectation starts with `to`, and a field is much faster than `__index`.
			local self: any = { subject = subject, case = case, to = false }
			self.to = self
			return setmetatable(self, start)
		end
	end
	return function(_, subject)
		local case = context.case
		case.unfinished += 1
		return setmetatable({ subject = subject, case = case }, start)
	end
end

-- Wraps a user's `(value, ...) -> { pass, message }`, or `(value, ...) -> (pass, message)`.
-- With `receiver`, the function takes what that returns as a first argument, as in Jest.
function expectation.custom(name: string, check: types.Callback, receiver: ((negated: boolean) -> any)?): Matcher
	if type(check) ~= "function" then
		error(`the matcher {name} must be a function, and is {typeof(check)}`, 0)
	end

	return function(negated, subject, ...)
		local returned: boolean, pass: any, message: any
		if receiver then
			returned, pass, message = pcall(check, receiver(negated), subject, ...)
		else
			returned, pass, message = pcall(check, subject, ...)
		end
		if not returned and type(pass) == "string" then
			-- As a failed `expect`, which no code under test can swallow.
			failure.raise(pass)
		elseif not returned then
			error(pass, 0)
		end
		if type(pass) == "table" and (pass.pass ~= nil or pass.message ~= nil) then
			pass, message = not not pass.pass, pass.message
		end
		if type(pass) ~= "boolean" then
			failure.raise(`the matcher {name} must return \{ pass = true or false, message = ... }`)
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
