local T = require("@mohs")

local support = {}

-- For a number, a Vector3 or a CFrame, within the error of single precision.
function support.expectNear(actual: any, expected: any)
	if type(expected) == "number" then
		T.expect(actual).toBeNear(expected, 1e-4)
	elseif not actual:FuzzyEq(expected, 1e-4) then
		T.expect(actual).toBe(expected)
	end
end

-- Checks that `callback` raises an error with `message` in it, when it is given these arguments.
function support.expectError(message: string, callback: (...any) -> ...any, ...: any)
	local arguments = table.pack(...)
	T.expect(function()
		callback(table.unpack(arguments, 1, arguments.n))
	end).toThrow(message)
end

function support.read(value: any, name: any): any
	return value[name]
end

function support.assign(value: any, name: any, assigned: any)
	value[name] = assigned
end

return support
