--!strict
-- Usage: lune run read.luau FILE. Prints, as JSON, what Lune reads from the file and which properties it was asked for.
local describe = require("./describe")
local fs = (require :: any)("@lune/fs")
local process = (require :: any)("@lune/process")
local roblox = (require :: any)("@lune/roblox")
local serde = (require :: any)("@lune/serde")

local database = roblox.getReflectionDatabase()
local properties: { [string]: { string } } = {}

local function propertiesOf(className: string): { string }
	if properties[className] then
		return properties[className]
	end
	local names = {}
	local class = database:GetClass(className)
	while class do
		for name, property in class.Properties do
			local isForScripts = property.Scriptability ~= "None" and property.Scriptability ~= "Custom"
			if (isForScripts or name == "Source") and name ~= "ClassName" and name ~= "Parent" then
				table.insert(names, name)
			end
		end
		class = class.Superclass and database:GetClass(class.Superclass)
	end
	properties[className] = names
	return names
end

local file = process.args[1]
local bytes = fs.readFile(file)
local roots = if string.find(file, "%.rbxlx?$")
	then roblox.deserializePlace(bytes):GetChildren()
	else roblox.deserializeModel(bytes)
local lines = describe(roots, propertiesOf)
print(serde.encode("json", { lines = lines, properties = properties }))
