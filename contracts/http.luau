--# selene: allow(mixed_table)
local expect = require("@mohs").expect

return function(documented, assumed)
	documented("an empty table is an array, and an array part wins", function(world)
		local http = world.services:GetService("HttpService")
		expect(http:JSONEncode({})).toBe("[]")
		expect(http:JSONEncode({ 1, "two", key = 3 })).toBe('[1,"two"]')
		expect(http:JSONDecode('{"a":[1.5,true,"\\u00e9"]}')).toEqual({ a = { 1.5, true, "é" } })
	end)

	documented("a cycle and bad JSON are errors", function(world)
		local http, cycle = world.services:GetService("HttpService"), {}
		cycle[1] = cycle
		expect((pcall(http.JSONEncode, http, cycle))).toBe(false)
		expect((pcall(http.JSONDecode, http, "{"))).toBe(false)
	end)

	assumed("infinity and buffers come back from JSON as they were", function(world)
		local http = world.services:GetService("HttpService")
		local back = http:JSONDecode(http:JSONEncode({ -math.huge, buffer.fromstring("abcd") }))
		expect({ back[1], buffer.tostring(back[2]) }).toEqual({ -math.huge, "abcd" })
	end)

	documented("a GUID is a new version 4 UUID, in braces unless told otherwise", function(world)
		local http = world.services:GetService("HttpService")
		expect(http:GenerateGUID()).toMatch("^{%x+%-%x%x%x%x%-4%x%x%x%-[89abAB]%x%x%x%-%x+}$")
		expect(#http:GenerateGUID(false)).toBe(36)
		expect(http:GenerateGUID()).never.toBe(http:GenerateGUID())
	end)

	assumed("a GUID is in upper case", function(world)
		expect(world.services:GetService("HttpService"):GenerateGUID()).never.toMatch("%l")
	end)
end
