--!strict
-- `require("@mohs")`.
local api = require("@self/api")

export type Expectation = api.Expectation
export type Mock = api.Mock
export type TestOptions = api.TestOptions

function api.capture(register, options)
	local capture = require("@self/capture")
	return capture(register, options)
end

return api
