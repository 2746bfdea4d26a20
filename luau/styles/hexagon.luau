--!strict
-- The `t` that a Hexagon suite receives: `@mohs`, with Hexagon's own spellings.
local api = require("../api")
local each = require("../each")
local format = require("../format")
local registry = require("../registry")
local throwing = require("../throwing")
local types = require("../types")

local t: any = table.clone(api)

-- Hexagon reads the text as a pattern, and Lest as it stands. Either may match.
t.expect = api.expect.withMatchers({
	toThrow = throwing.matcher(function(message, text)
		local isPattern, found = pcall(string.find, message, text)
		return (isPattern and found ~= nil) or throwing.contains(message, text)
	end),
})

function t.testEach(values: { any }, label: any, body: types.Callback, options: registry.TestOptions?)
	each.checkRows(values)
	for index, value in values do
		local name = if type(label) == "function" then label(value, index) else each.title(label, { value }, index)
		registry.test(nil, if name == label then `{label} #{index} ({format.value(value)})` else name, function()
			return body(value, index)
		end, options)
	end
end

return t
