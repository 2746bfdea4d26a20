--!strict
-- What `tostring` does not say of Roblox's data types.

type Fields = { [string]: any }

local CURVE_KEY = "Time Value Interpolation LeftTangent RightTangent"
local FILTER = "FilterDescendantsInstances FilterType ExcludeInstances IncludeInstances"
	.. " CollisionGroup RespectCanCollide BruteForceAllSlow"

-- All the fields of each type whose text rounds them, or leaves some out.
local FIELDS: { [string]: string } = {
	BrickColor = "Number",
	CatalogSearchParams = "SearchKeyword MinPrice MaxPrice SortType SortAggregation CategoryFilter SalesTypeFilter"
		.. " BundleTypes AssetTypes IncludeOffSale CreatorName CreatorType CreatorId Limit",
	Color3 = "R G B",
	ColorSequence = "Keypoints",
	ColorSequenceKeypoint = "Time Value",
	FloatCurveKey = CURVE_KEY,
	NumberRange = "Min Max",
	NumberSequence = "Keypoints",
	NumberSequenceKeypoint = "Time Value Envelope",
	OverlapParams = FILTER .. " MaxParts Tolerance",
	RaycastParams = FILTER .. " IgnoreWater",
	RotationCurveKey = CURVE_KEY,
	TweenInfo = "Time DelayTime RepeatCount Reverses EasingDirection EasingStyle",
	ValueCurveKey = CURVE_KEY,
}

-- The BrickColors that have the name of one with a lower number.
local NAMESAKES = { 321, 333, 345, 1017 }
-- Two of these are equal only if they are the same one.
local OBJECTS = { "Instance", "RBXScriptSignal", "RBXScriptConnection", "Random" }

local engineValues = {}

function engineValues.isObject(value: any): boolean
	return table.find(OBJECTS, typeof(value)) ~= nil
end

local function index(value: any, name: string): any
	return value[name]
end

-- Roblox adds fields over time, so one may be missing.
local function read(value: any, names: string): Fields
	local fields = {}
	for name in string.gmatch(names, "%S+") do
		local exists, field = pcall(index, value, name)
		fields[name] = if exists then field else nil
	end
	return fields
end

-- Nil for a value whose text is exact, or that is no data type.
function engineValues.fields(value: any): Fields?
	local names = FIELDS[typeof(value)]
	return if names then read(value, names) else nil
end

-- The fields that its text leaves out altogether, if there are any.
function engineValues.omitted(value: any): Fields?
	local kind: string = typeof(value)
	if kind == "BrickColor" then
		return if table.find(NAMESAKES, value.Number) then engineValues.fields(value) else nil
	elseif kind == "RaycastParams" or kind == "OverlapParams" then
		local fields = read(value, "ExcludeInstances IncludeInstances")
		fields.FilterType = if value.FilterType.Name == "Include" then value.FilterType else nil
		return if next(fields) then fields else nil
	end
	return if FIELDS[kind] and tostring(value) == kind then engineValues.fields(value) else nil
end

return engineValues
