--!strict
local T = require("@mohs")

local words = table.create(200, "coin")

T.describe("joining 200 words", function()
	T.bench("table.concat", function()
		return table.concat(words)
	end)

	T.bench("the .. operator", function()
		local text = ""
		for _, word in words do
			text ..= word
		end
		return text
	end)
end)
