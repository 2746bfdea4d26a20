--!strict
-- Usage: lune run write.luau SEED FILE. Writes a random tree, in the format that the file's name asks for.
local fs = (require :: any)("@lune/fs")
local process = (require :: any)("@lune/process")
local roblox = (require :: any)("@lune/roblox")

math.randomseed(assert(tonumber(process.args[1])))
local random = math.random
local database = roblox.getReflectionDatabase()

local CLASSES = string.split(
	"Attachment Beam BrickColorValue CFrameValue Decal Fire Folder Frame Handles ArcHandles ImageLabel IntValue LocalScript "
		.. "Model ModuleScript NumberValue ObjectValue ParticleEmitter Part RayValue Script Smoke StringValue TextLabel "
		.. "UIPadding Weld",
	" "
)
local PIECES = { "a", "B", " ", "\n", "\t", "<", "&", "]]>", '"', "é", "/", ".", "%", "#2" }

local function pick<T>(choices: { T }): T
	return choices[random(#choices)]
end

local function text(): string
	local parts = {}
	for index = 1, random(0, 4) do
		parts[index] = pick(PIECES)
	end
	return table.concat(parts)
end

local function real(): number
	return (random() - 0.5) * 10 ^ random(-3, 4)
end

local function integer(): number
	return random(-100000, 100000)
end

local function vector3(): any
	return roblox.Vector3.new(real(), real(), real())
end

local function color(): any
	return roblox.Color3.new(random(), random(), random())
end

local function someItems(enumName: string): ...any
	local chosen = {}
	for _, item in roblox.Enum[enumName]:GetEnumItems() do
		if random() < 0.5 then
			table.insert(chosen, item)
		end
	end
	return table.unpack(chosen)
end

local function frame(): any
	local function angle(): number
		return random(0, 3) * math.pi / 2 + (if random() < 0.2 then random() else 0)
	end
	return roblox.CFrame.new(vector3()) * roblox.CFrame.Angles(angle(), angle(), angle())
end

local function sequence(name: string, value: () -> ...any): any
	local keypoints = {}
	for _, time in { 0, random(), 1 } do
		table.insert(keypoints, roblox[`{name}Keypoint`].new(time, value()))
	end
	return roblox[name].new(keypoints)
end

local function valueAndEnvelope(): (number, number)
	return real(), random()
end

-- stylua: ignore
local MAKERS: { [string]: () -> any } = {
	Axes = function() return roblox.Axes.new(someItems("Axis")) end,
	Bool = function() return random() < 0.5 end,
	BrickColor = function() return roblox.BrickColor.new(random(1001, 1032)) end,
	CFrame = frame,
	Color3 = color,
	ColorSequence = function() return sequence("ColorSequence", color) end,
	Content = function() return roblox.Content.fromUri(`rbxassetid://{random(1000)}`) end,
	Faces = function() return roblox.Faces.new(someItems("NormalId")) end,
	Float32 = real,
	Float64 = real,
	Font = function()
		local weight, style = pick(roblox.Enum.FontWeight:GetEnumItems()), pick(roblox.Enum.FontStyle:GetEnumItems())
		return roblox.Font.new(`rbxassetid://{random(1000)}`, weight, style)
	end,
	Int32 = integer,
	Int64 = function() return integer() * 2 ^ 30 end,
	NumberRange = function() return roblox.NumberRange.new(-random(), random()) end,
	NumberSequence = function() return sequence("NumberSequence", valueAndEnvelope) end,
	PhysicalProperties = function() return roblox.PhysicalProperties.new(1 + random(), random(), random(), random(), random()) end,
	Ray = function() return roblox.Ray.new(vector3(), vector3()) end,
	Rect = function() return roblox.Rect.new(-random(), -random(), random(), random()) end,
	String = text,
	UDim = function() return roblox.UDim.new(real(), integer()) end,
	UDim2 = function() return roblox.UDim2.new(real(), integer(), real(), integer()) end,
	Vector2 = function() return roblox.Vector2.new(real(), real()) end,
	Vector3 = vector3,
}
local ATTRIBUTE_TYPES = string.split(
	"Bool BrickColor CFrame Color3 ColorSequence Float64 Font NumberRange NumberSequence Rect String UDim UDim2 Vector2 Vector3",
	" "
)

--- Those with a default are the ones that a file holds.
local function savedProperties(className: string): { any }
	local found = {}
	local defaults = database:GetClass(className).DefaultProperties
	local class = database:GetClass(className)
	while class do
		for name, property in class.Properties do
			if (property.Scriptability == "ReadWrite" or name == "Source") and defaults[name] ~= nil then
				table.insert(found, property)
			end
		end
		class = class.Superclass and database:GetClass(class.Superclass)
	end
	table.sort(found, function(a: any, b: any)
		return a.Name < b.Name
	end)
	return found
end

local function fill(instance: any)
	instance.Name = text()
	for _, property in savedProperties(instance.ClassName) do
		local enumName = string.match(property.Datatype, "^Enum%.(.*)")
		if enumName and random() < 0.7 then
			local items = roblox.Enum[enumName]:GetEnumItems()
			table.sort(items, function(a: any, b: any)
				return a.Value < b.Value
			end)
			instance[property.Name] = pick(items)
		elseif MAKERS[property.Datatype] and random() < 0.7 then
			instance[property.Name] = MAKERS[property.Datatype]()
		end
	end
	for index = 1, random(0, 3) do
		instance:SetAttribute(`a{index}`, MAKERS[pick(ATTRIBUTE_TYPES)]())
	end
	for index = 1, random(0, 2) do
		instance:AddTag(`{text()}{index}`)
	end
end

local top = roblox.Instance.new("Folder")
local all = { top }
for _ = 1, 60 do
	local instance = roblox.Instance.new(pick(CLASSES))
	fill(instance)
	instance.Parent = pick(all)
	table.insert(all, instance)
end
for _, instance in all do
	if instance.ClassName == "ObjectValue" then
		instance.Value = pick(all)
	end
end

local file = process.args[2]
local isXml = string.sub(file, -1) == "x"
if string.find(file, "%.rbxlx?$") then
	local game = roblox.Instance.new("DataModel")
	top.Parent = game:GetService("ServerStorage")
	fs.writeFile(file, roblox.serializePlace(game, isXml))
else
	fs.writeFile(file, roblox.serializeModel({ top }, isXml))
end
