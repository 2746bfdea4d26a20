-- Operations on Roblox's data types, with arguments drawn from a seed. test_data_types.py runs them in Mohs and Lune.
-- `roblox` is Lune's `@lune/roblox`, or a table of the globals of the same names.
local ROUNDS = 20

-- A value is written by its fields, since the two differ in `tostring`.
local FIELDS = {
	Axes = "X Y Z Top Bottom Left Right Back Front",
	BrickColor = "Number Name r g b Color",
	CFrame = "X Y Z Position XVector YVector ZVector RightVector UpVector LookVector",
	Color3 = "R G B",
	ColorSequence = "Keypoints",
	ColorSequenceKeypoint = "Time Value",
	Content = "SourceType Uri",
	EnumItem = "Name Value",
	Faces = "Top Bottom Left Right Back Front",
	Font = "Family Weight Style Bold",
	NumberRange = "Min Max",
	NumberSequence = "Keypoints",
	NumberSequenceKeypoint = "Time Value Envelope",
	PhysicalProperties = "Density Friction Elasticity FrictionWeight ElasticityWeight",
	Ray = "Origin Direction",
	Rect = "Min Max Width Height",
	Region3 = "CFrame Size",
	Region3int16 = "Min Max",
	UDim = "Scale Offset",
	UDim2 = "X Y Width Height",
	Vector2 = "X Y",
	Vector2int16 = "X Y",
	Vector3 = "X Y Z",
	Vector3int16 = "X Y Z",
}

-- Each is a member and the kinds of its arguments. `Type.name` is a constructor or a constant, `Type:name` a method,
-- `Type@name` a field, and `Type` with a sign an operator. The last three draw a value of the type as well.
local OPERATIONS = [[
	Vector3.new; Vector3.new number; Vector3.new number number number; Vector3.zero; Vector3.one
	Vector3.xAxis; Vector3.yAxis; Vector3.zAxis; Vector3.fromNormalId NormalId; Vector3.fromAxis Axis
	Vector3@Magnitude; Vector3@Unit; Vector3:Abs; Vector3:Ceil; Vector3:Floor; Vector3:Sign
	Vector3:Cross Vector3; Vector3:Dot Vector3; Vector3:Angle Vector3; Vector3:Lerp Vector3 fraction
	Vector3:Max Vector3; Vector3:Min Vector3; Vector3:FuzzyEq Vector3 tolerance
	Vector3+ Vector3; Vector3- Vector3; Vector3* Vector3; Vector3/ Vector3; Vector3// Vector3
	Vector3* number; Vector3/ number; Vector3// number; Vector3~; Vector3== Vector3
	Vector2.new; Vector2.new number number; Vector2.zero; Vector2.one; Vector2.xAxis; Vector2.yAxis
	Vector2@Magnitude; Vector2@Unit; Vector2:Abs; Vector2:Ceil; Vector2:Floor; Vector2:Sign
	Vector2:Cross Vector2; Vector2:Dot Vector2; Vector2:Angle Vector2; Vector2:Lerp Vector2 fraction
	Vector2:Max Vector2; Vector2:Min Vector2; Vector2:FuzzyEq Vector2 tolerance
	Vector2+ Vector2; Vector2- Vector2; Vector2* Vector2; Vector2/ Vector2; Vector2// Vector2
	Vector2* number; Vector2/ number; Vector2// number; Vector2~; Vector2== Vector2
	Vector2int16.new integer integer; Vector2int16+ Vector2int16; Vector2int16- Vector2int16
	Vector2int16* Vector2int16; Vector2int16/ Vector2int16; Vector2int16* integer; Vector2int16/ integer; Vector2int16~
	Vector3int16.new integer integer integer; Vector3int16+ Vector3int16; Vector3int16- Vector3int16
	Vector3int16* Vector3int16; Vector3int16/ Vector3int16; Vector3int16* integer; Vector3int16/ integer; Vector3int16~
	CFrame.new; CFrame.identity; CFrame.new Vector3; CFrame.new Vector3 Vector3; CFrame.new number number number
	CFrame.new number number number number number number number
	CFrame.new number number number number number number number number number number number number
	CFrame.lookAt Vector3 Vector3; CFrame.lookAt Vector3 Vector3 Vector3
	CFrame.Angles angle angle angle; CFrame.fromEulerAnglesXYZ angle angle angle
	CFrame.fromEulerAnglesYXZ angle angle angle; CFrame.fromOrientation angle angle angle
	CFrame.fromAxisAngle direction angle; CFrame.fromMatrix Vector3 Vector3 Vector3
	CFrame.fromMatrix Vector3 Vector3 Vector3 Vector3
	CFrame@Rotation; CFrame:Inverse; CFrame:Orthonormalize; CFrame:Lerp CFrame fraction; CFrame:GetComponents
	CFrame:ToWorldSpace CFrame CFrame; CFrame:ToObjectSpace CFrame CFrame
	CFrame:PointToWorldSpace Vector3 Vector3; CFrame:PointToObjectSpace Vector3 Vector3
	CFrame:VectorToWorldSpace Vector3 Vector3; CFrame:VectorToObjectSpace Vector3 Vector3
	CFrame:ToEulerAnglesXYZ; CFrame:ToEulerAnglesYXZ; CFrame:ToOrientation; CFrame:ToAxisAngle
	CFrame* CFrame; CFrame* Vector3; CFrame+ Vector3; CFrame- Vector3; CFrame== CFrame
	Color3.new; Color3.new fraction fraction fraction; Color3.fromRGB byte byte byte
	Color3.fromHSV fraction fraction fraction; Color3.fromHex hex; Color3:Lerp Color3 fraction; Color3:ToHSV; Color3:ToHex
	BrickColor.new brickNumber; BrickColor.new unusedBrickNumber; BrickColor.new brickName; BrickColor.new word
	BrickColor.new Color3; BrickColor.palette paletteIndex
	BrickColor.White; BrickColor.Gray; BrickColor.DarkGray; BrickColor.Black
	BrickColor.Red; BrickColor.Yellow; BrickColor.Green; BrickColor.Blue
	UDim.new; UDim.new number integer; UDim+ UDim; UDim- UDim; UDim~; UDim== UDim
	UDim2.new; UDim2.new number integer number integer; UDim2.new UDim UDim; UDim2.fromScale number number
	UDim2.fromOffset integer integer; UDim2:Lerp UDim2 fraction; UDim2+ UDim2; UDim2- UDim2; UDim2~; UDim2== UDim2
	Rect.new; Rect.new Vector2 Vector2; Rect.new number number number number
	Ray.new Vector3 Vector3; Ray@Unit; Ray:ClosestPoint Vector3; Ray:Distance Vector3
	Region3.new Vector3 Vector3; Region3:ExpandToGrid resolution; Region3int16.new Vector3int16 Vector3int16
	NumberRange.new number; NumberRange.new fraction resolution; NumberRange.new resolution fraction
	NumberSequenceKeypoint.new fraction number; NumberSequenceKeypoint.new fraction number fraction
	NumberSequence.new number; NumberSequence.new number number; NumberSequence.new numberKeypoints
	ColorSequenceKeypoint.new fraction Color3
	ColorSequence.new Color3; ColorSequence.new Color3 Color3; ColorSequence.new colorKeypoints
	Faces.new; Faces.new NormalId NormalId NormalId; Axes.new; Axes.new Axis Axis; Axes.new NormalId
	PhysicalProperties.new fraction fraction fraction
	PhysicalProperties.new fraction fraction fraction resolution fraction
	PhysicalProperties.new Material; PhysicalProperties.new roundedMaterial
	Font.new uri; Font.new uri FontWeight FontStyle; Font.fromName word FontWeight; Font.fromId byte; Font.fromEnum Font
	Content.fromUri uri; Content.none
]]

local OPERATORS = {
	["+"] = function(a, b)
		return a + b
	end,
	["-"] = function(a, b)
		return a - b
	end,
	["*"] = function(a, b)
		return a * b
	end,
	["/"] = function(a, b)
		return a / b
	end,
	["//"] = function(a, b)
		return a // b
	end,
	["~"] = function(a)
		return -a
	end,
	["=="] = function(a, b)
		return a == b, a == a
	end,
}

local function written(value: any): string
	local parts = {}
	local fields = FIELDS[typeof(value)]
	if fields then
		for name in fields:gmatch("%S+") do
			table.insert(parts, written(value[name]))
		end
		return `{typeof(value)}( {table.concat(parts, " ")} )`
	elseif type(value) == "table" then
		for _, item in ipairs(value) do
			table.insert(parts, written(item))
		end
		return table.concat(parts, " ")
	end
	return if type(value) == "number" then string.format("%.7g", value) else tostring(value)
end

-- For each kind of argument, a function that draws one.
local function drawers(roblox: any, seed: number): { [string]: () -> ...any }
	local state = seed
	local function below(bound: number): number
		state = state * 48271 % 2147483647
		return state % bound
	end
	local function pick(choices: { any }): any
		return choices[below(#choices) + 1]
	end

	local draw = {}
	-- Never zero, and exact in single precision.
	for kind, range in
		{
			number = { -640, 1280, 64 },
			angle = { -200, 400, 64 },
			fraction = { 0, 255, 256 },
			tolerance = { 0, 6, 64 },
			integer = { -100, 200, 1 },
			resolution = { 0, 8, 1 },
			byte = { 0, 255, 1 },
			paletteIndex = { 0, 127, 1 },
			brickNumber = { 1000, 32, 1 },
			unusedBrickNumber = { 400, 600, 1 },
		}
	do
		local least, count, divisor = table.unpack(range)
		draw[kind] = function()
			local steps = least + below(count)
			return (if steps >= 0 then steps + 1 else steps) / divisor
		end
	end

	for kind, choices in
		{
			hex = { "#FA0", "ec008c", "#1B2A35", "000", "nonsense" },
			brickName = { "Bright red", "Pastel Blue", "Really black", "Cyan" },
			uri = { "rbxassetid://12", "rbxasset://fonts/families/Arimo.json" },
			word = { "Arimo", "Builder_Sans-2" },
		}
	do
		draw[kind] = function()
			return pick(choices)
		end
	end

	-- By name, since the two may know different items.
	for kind, names in
		{
			Axis = "X Y Z",
			NormalId = "Right Top Back Left Bottom Front",
			FontStyle = "Normal Italic",
			FontWeight = "Thin Light Regular Medium SemiBold Bold Heavy",
			Material = "Plastic Wood Foil Grass Fabric Metal Mud Snow Asphalt Ground Neon",
			Font = "Legacy SourceSansBold SourceSansItalic SourceSansLight Bodoni Code SciFi Arcade Roboto Ubuntu Unknown",
		}
	do
		draw[kind] = function()
			return roblox.Enum[kind][pick(names:split(" "))]
		end
	end

	for kind, parts in
		{
			Vector2 = "number number",
			Vector3 = "number number number",
			Vector2int16 = "integer integer",
			Vector3int16 = "integer integer integer",
			Color3 = "fraction fraction fraction",
			UDim = "number integer",
			UDim2 = "UDim UDim",
			Ray = "Vector3 direction",
			Region3 = "Vector3 Vector3",
		}
	do
		draw[kind] = function()
			local arguments = {}
			for part in parts:gmatch("%S+") do
				table.insert(arguments, draw[part]())
			end
			return roblox[kind].new(table.unpack(arguments))
		end
	end

	function draw.roundedMaterial()
		return roblox.Enum.Material[pick({ "Brick", "Concrete", "Ice", "Marble", "Sand", "Slate" })]
	end
	function draw.direction()
		return draw.Vector3().Unit
	end
	function draw.CFrame()
		return roblox.CFrame.Angles(draw.angle(), draw.angle(), draw.angle()) + draw.Vector3()
	end
	function draw.numberKeypoints()
		local new = roblox.NumberSequenceKeypoint.new
		return { new(0, draw.number()), new(draw.fraction(), draw.number(), draw.fraction()), new(1, draw.number()) }
	end
	function draw.colorKeypoints()
		local new = roblox.ColorSequenceKeypoint.new
		return { new(0, draw.Color3()), new(draw.fraction(), draw.Color3()), new(1, draw.Color3()) }
	end
	return draw
end

local function perform(library: any, sign: string, name: string, ...: any): ...any
	local self = ...
	if sign == "." then
		local member = library[name]
		return if type(member) == "function" then member(...) else member
	elseif name == "ToAxisAngle" then
		-- A turn can be told either way round, so it is compared by the rotation that it stands for.
		return library.fromAxisAngle(self:ToAxisAngle())
	elseif sign == ":" then
		return self[name](...)
	elseif sign == "@" then
		return self[name]
	end
	return OPERATORS[sign](...)
end

-- Each line is "operation | arguments = results".
return function(roblox: any, seed: number): { string }
	local draw = drawers(roblox, seed)
	local lines = {}
	for operation in OPERATIONS:gmatch("%a[^;\n]*") do
		local typeName, sign, name, kinds = operation:match("^(%w+)(%p+)(%w*)(.*)$")
		local drawn = if sign == "." then kinds else typeName .. kinds
		for _ = 1, if drawn == "" then 1 else ROUNDS do
			local arguments = {}
			for kind in drawn:gmatch("%S+") do
				table.insert(arguments, draw[kind]())
			end
			local outcome = { pcall(perform, roblox[typeName], sign, name, table.unpack(arguments)) }
			local hasRun = table.remove(outcome, 1)
			table.insert(lines, `{operation} | {written(arguments)} = {if hasRun then written(outcome) else "error"}`)
		end
	end
	return lines
end
