--!strict
-- The `pcall` and `xpcall` that the user's modules get. They say what they catch, for swallowed.luau.
local types = require("../types")

local catches = { listener = nil :: ((raised: any) -> ())? }

local function report(succeeded: boolean, ...: any): (boolean, ...any)
	if not succeeded and catches.listener then
		catches.listener((...))
	end
	return succeeded, ...
end

local function reporting(protectedCall: types.Callback): types.Callback
	return function(...)
		return report(protectedCall(...))
	end
end

catches.globals = { pcall = reporting(pcall), xpcall = reporting(xpcall :: any) }

return catches
