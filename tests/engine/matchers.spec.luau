local Sim, T = require("@mohs/sim"), require("@mohs")
local describe, it, expect = T.describe, T.it, T.expect
local format = require("@mohs/format")

local function with(value, name, field)
	value[name] = field
	return value
end

local function cycle(number)
	local shared = SharedTable.new({ number })
	shared.itself = shared
	return shared
end

local PARTS = { Instance.new("Part"), Instance.new("Part") }
local MATERIALS = { Enum.Material.Wood, Enum.Material.Neon }

-- Each makes equal values for one number, and different ones for 1 and 2.
-- stylua: ignore
local STORED = {
	Axes = function(n) return Axes.new(Enum.Axis:FromValue(n)) end,
	BrickColor = function(n) return BrickColor.new(({ 127, 333 })[n]) end,
	CFrame = function(n) return CFrame.Angles(0, 0, n * 1e-9) end,
	["CFrame with a NaN"] = function(n) return CFrame.new(0 / 0, n, 0) end,
	CatalogSearchParams = function(n) return with(CatalogSearchParams.new(), "MinPrice", n) end,
	Color3 = function(n) return Color3.fromRGB(n, 0, 0) end,
	["Color3 with a NaN"] = function(n) return Color3.new(0 / 0, n, 0) end,
	Content = function(n) return Content.fromAssetId(n) end,
	DateTime = function(n) return DateTime.fromUnixTimestampMillis(n) end,
	DockWidgetPluginGuiInfo = function(n) return DockWidgetPluginGuiInfo.new(Enum.InitialDockState.Top, true, true, n) end,
	Enum = function(n) return ({ Enum.Axis, Enum.Font })[n] end,
	EnumItem = function(n) return MATERIALS[n] end,
	Faces = function(n) return Faces.new(Enum.NormalId:FromValue(n)) end,
	FloatCurveKey = function(n) return FloatCurveKey.new(0, n, Enum.KeyInterpolationMode.Linear) end,
	Font = function(n) return with(Font.fromName("Arial"), "Bold", n == 1) end,
	OverlapParams = function(n) return with(OverlapParams.new(), "FilterType", ({ "Include", "Exclude" })[n]) end,
	Path2DControlPoint = function(n) return Path2DControlPoint.new(UDim2.fromOffset(n, 0)) end,
	PathWaypoint = function(n) return PathWaypoint.new(Vector3.one, Enum.PathWaypointAction.Walk, `{n}`) end,
	PhysicalProperties = function(n) return PhysicalProperties.new(n, 1, 1) end,
	Ray = function(n) return Ray.new(Vector3.zero, Vector3.one * n) end,
	RaycastParams = function(n) return with(RaycastParams.new(), "IncludeInstances", table.create(n, PARTS[1])) end,
	Rect = function(n) return Rect.new(0, 0, 1, n) end,
	Region3 = function(n) return Region3.new(Vector3.zero, Vector3.one * n) end,
	Region3int16 = function(n) return Region3int16.new(Vector3int16.new(), Vector3int16.new(n, n, n)) end,
	RotationCurveKey = function(n) return RotationCurveKey.new(0, CFrame.Angles(n, 0, 0), "Linear") end,
	SecurityCapabilities = function(n) return SecurityCapabilities.new(Enum.SecurityCapability:GetEnumItems()[n]) end,
	SharedTable = function(n) return SharedTable.new({ inner = { n } }) end,
	UDim = function(n) return UDim.new(n, 0) end,
	UDim2 = function(n) return UDim2.fromScale(0, n) end,
	ValueCurveKey = function(n) return ValueCurveKey.new(0, { n }, Enum.KeyInterpolationMode.Linear) end,
	Vector2 = function(n) return Vector2.new(0.5 + n * 1e-7, 0) end,
	["Vector2 with a NaN"] = function(n) return Vector2.new(0 / 0, n) end,
	Vector2int16 = function(n) return Vector2int16.new(n, 0) end,
	Vector3 = function(n) return Vector3.new(0.5 + n * 1e-7, 0, 0) end,
	Vector3int16 = function(n) return Vector3int16.new(n, 0, 0) end,
}

-- The same, but a snapshot is not meant to tell these apart: they differ past six digits, or only in which one they are.
-- stylua: ignore
local SHOWN = {
	["a close Color3"] = function(n) return Color3.new(0.5 + n * 1e-7, 0, 0) end,
	["a SharedTable that holds itself"] = cycle,
	["a filter"] = function(n) return with(RaycastParams.new(), "FilterDescendantsInstances", { PARTS[n] }) end,
	["a signal"] = function(n) return PARTS[n].Touched end,
	ColorSequence = function(n) return ColorSequence.new(Color3.new(0.5 + n * 1e-7, 0, 0)) end,
	Instance = function(n) return PARTS[n] end,
	NumberRange = function(n) return NumberRange.new(1e6 + n) end,
	NumberSequence = function(n) return NumberSequence.new(1e6 + n) end,
	TweenInfo = function(n) return TweenInfo.new(1e6 + n) end,
}

local function failureOf(check)
	local raised
	expect(function()
		raised = select(2, pcall(check))
		error(raised)
	end).toThrow()
	return raised
end

for _, makers in { STORED, SHOWN } do
	for _, name in format.sortedKeys(makers) do
		local make = makers[name]
		it(`{name} is compared and shown by what it holds`, function()
			expect({ make(1) }).toEqual({ make(1) })
			expect({ make(1) }).toContain(make(1))
			expect(make(1)).never.toEqual(make(2))
			expect(make(1)).never.toEqual(nil)
			local failure = failureOf(function()
				expect({ make(1) }).toEqual({ make(2) })
			end)
			expect(failure.expected).never.toBe(failure.received)
			if makers == STORED then
				expect(assert(format.snapshot(make(1)))).toBe(format.snapshot(make(1)))
				expect(format.snapshot(make(1))).never.toBe(format.snapshot(make(2)))
			end
		end)
	end
end

it("no two BrickColors share a snapshot", function()
	local numbers = {}
	for number = 1, 1032 do
		local color = BrickColor.new(number)
		local text = format.snapshot(color)
		numbers[text] = numbers[text] or color.Number
		expect(numbers[text]).toBe(color.Number)
	end
end)

it("a snapshot is a value's type and text", function()
	expect(format.snapshot({ Color3.fromRGB(163, 0, 0), PARTS[1], MATERIALS[1], BrickColor.new(127) })).toBe(
		'{ <Color3 "0.639216, 0, 0">, <Instance "Part">, <EnumItem "Enum.Material.Wood">, <BrickColor "Gold"> }'
	)
	expect(format.snapshot(RaycastParams.new())).toBe(`<RaycastParams "{RaycastParams.new()}">`)
end)

it("values of two types differ, even with a NaN", function()
	expect(Vector2.new(0 / 0, 0)).never.toEqual(UDim.new(0 / 0, 0))
end)

it("a SharedTable is read as a table", function()
	local shared = SharedTable.new({ "a", "b" })
	expect(shared).toEqual({ "a", "b" })
	expect(shared).toContain("b")
	expect(shared).toHaveLength(2)
	expect(shared).never.toHaveKey("c")
	expect(SharedTable.new()).toEqual({})
end)

it("the matchers for numbers refuse a data type", function()
	expect(function()
		expect(Vector3.one).never.toBeCloseTo(Vector3.zero)
	end).toThrow("toBeCloseTo requires a number, and got the Vector3 1, 1, 1; compare its numbers")
	expect(function()
		expect(UDim.new()).toBeNear(UDim.new())
	end).toThrow("got the UDim 0, 0")
end)

describe("services", function()
	it("send copies through remotes and bindables", function()
		local server = Sim.current()
		local player = server:join(7)
		local remote = Instance.new("RemoteEvent", game:GetService("ReplicatedStorage"))
		local sent, got = { Font.fromName("Arial"), CFrame.new(1, 2, 3), MATERIALS[1], Vector3.one }, {}
		server:client(7):GetService("ReplicatedStorage").RemoteEvent.OnClientEvent:Connect(function(values)
			table.insert(got, values)
		end)
		local bindable = Instance.new("BindableEvent")
		bindable.Event:Connect(function(values)
			table.insert(got, values)
		end)
		remote:FireClient(player, sent)
		bindable:Fire(sent)
		task.wait(1)
		expect(got).toEqual({ sent, sent })
		sent[1].Bold = true
		expect({ got[1][1].Bold, got[2][1].Bold }).toEqual({ false, false })
	end)

	it("refuse to store or publish any of them", function()
		local store = game:GetService("DataStoreService"):GetDataStore("values")
		local map = game:GetService("MemoryStoreService"):GetHashMap("values")
		local messaging = game:GetService("MessagingService")
		for _, makers in { STORED, SHOWN } do
			for _, make in makers do
				local value = { make(1) }
				expect(function()
					store:SetAsync("key", value)
				end).toThrow(typeof(value[1]))
				expect((pcall(map.SetAsync, map, "key", value, 60))).toBe(false)
				expect((pcall(messaging.PublishAsync, messaging, "topic", value))).toBe(false)
				expect(game:GetService("HttpService"):JSONEncode(value)).toBe("[null]")
			end
		end
	end)
end)
