--!strict
-- The `expect` of `@mohs`, with every matcher of Lest and Hexagon.
local callMatchers = require("./call_matchers")
local expectation = require("./expectation")
local throwing = require("./throwing")
local types = require("./types")
local valueMatchers = require("./matchers")

export type Expectation = {
	never: Expectation,
	toBe: (expected: any) -> Expectation,
	toEqual: (expected: any) -> Expectation,
	toBeTruthy: () -> Expectation,
	toBeFalsy: () -> Expectation,
	toBeNil: () -> Expectation,
	toExist: () -> Expectation,
	toBeA: (typeName: string) -> Expectation,
	toHaveType: (typeName: string) -> Expectation,
	toContain: (part: any) -> Expectation,
	toHaveLength: (length: number) -> Expectation,
	toHaveKey: (key: any) -> Expectation,
	toMatch: (pattern: string) -> Expectation,
	toBeGreaterThan: (bound: number | string) -> Expectation,
	toBeGreaterThanOrEqual: (bound: number | string) -> Expectation,
	toBeLessThan: (bound: number | string) -> Expectation,
	toBeLessThanOrEqual: (bound: number | string) -> Expectation,
	toBeCloseTo: (target: number, digits: number?) -> Expectation,
	toBeNear: (target: number, tolerance: number?) -> Expectation,
	toThrow: (text: string?) -> Expectation,
	toMatchSnapshot: (hint: string?) -> Expectation,
	toNotBe: (expected: any) -> Expectation,
	toNotEqual: (expected: any) -> Expectation,
	toNotBeNil: () -> Expectation,
	toNotThrow: (text: string?) -> Expectation,
	toHaveBeenCalled: () -> Expectation,
	toHaveBeenCalledTimes: (times: number) -> Expectation,
	toHaveBeenCalledWith: (...any) -> Expectation,
	toHaveBeenLastCalledWith: (...any) -> Expectation,
	toHaveBeenNthCalledWith: (position: number, ...any) -> Expectation,
	toHaveReturned: () -> Expectation,
	toHaveReturnedTimes: (times: number) -> Expectation,
	toHaveReturnedWith: (value: any) -> Expectation,
	toHaveLastReturnedWith: (value: any) -> Expectation,
	toHaveNthReturnedWith: (position: number, value: any) -> Expectation,
	-- Those added by `extend`.
	[string]: any,
}

export type Expect = typeof(setmetatable(
	{} :: {
		extend: (custom: { [string]: types.Callback }) -> (),
		-- The same `expect`, with some matchers replaced for this copy alone.
		withMatchers: (overrides: expectation.Matchers) -> Expect,
	},
	{} :: { __call: (any, subject: any) -> Expectation }
))

local matchers = table.clone(valueMatchers)
for name, matcher in callMatchers do
	matchers[name] = matcher
end
matchers.toThrow = throwing.matcher(throwing.contains)

for _, name in { "Be", "Equal", "BeNil", "Throw" } do
	local matcher = matchers[`to{name}`]
	matchers[`toNot{name}`] = function(negated, ...)
		matcher(not negated, ...)
	end
end

local function extend(custom: { [string]: types.Callback })
	if type(custom) ~= "table" then
		error(`expect.extend takes a table of matchers by name, and got {typeof(custom)}`, 0)
	end
	for name, check in custom do
		matchers[name] = expectation.custom(name, check)
	end
end

local function withMatchers(overrides: expectation.Matchers): Expect
	local chosen = if overrides == matchers then matchers else setmetatable(overrides, { __index = matchers }) :: any
	local call = table.freeze({ __call = expectation.factory(chosen) })
	return setmetatable({ extend = extend, withMatchers = withMatchers }, call) :: any
end

return withMatchers(matchers)
