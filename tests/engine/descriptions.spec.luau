local T = require("@mohs")
local support = require("./support")
local it, expect = T.it, T.expect
local expectNear, expectError, assign = support.expectNear, support.expectError, support.assign

it("TweenInfo has its defaults", function()
	local info = TweenInfo.new()
	expect({ info.Time, info.RepeatCount, info.Reverses, info.DelayTime }).toEqual({ 1, 0, false, 0 })
	expect({ info.EasingStyle, info.EasingDirection }).toEqual({ Enum.EasingStyle.Quad, Enum.EasingDirection.Out })
	expectError("Enum.EasingStyle expected", TweenInfo.new, 1, Enum.EasingDirection.In)
end)

it("a Font's boldness is its weight", function()
	local font = Font.fromName("BuilderSans", Enum.FontWeight.SemiBold)
	expect({ font.Family, font.Bold }).toEqual({ "rbxasset://fonts/families/BuilderSans.json", true })
	font.Bold = false
	expect(font).toBe(Font.fromEnum(Enum.Font.BuilderSans))
	font.Weight = Enum.FontWeight.Heavy
	expect(font.Bold).toBe(true)
	expectError("letters", Font.fromName, "Builder Sans")
end)

it("each item of Enum.Font but Unknown stands for a Font", function()
	for _, item in Enum.Font:GetEnumItems() do
		expect((pcall(Font.fromEnum, item))).toBe(item ~= Enum.Font.Unknown)
	end
end)

it("Content is an address, or none", function()
	expect(Content.fromAssetId(123456789012).Uri).toBe("rbxassetid://123456789012")
	expect(Content.fromUri("rbxassetid://1").SourceType).toBe(Enum.ContentSourceType.Uri)
	expect({ Content.fromUri(""), Content.fromAssetId(0) }).toEqual({ Content.none, Content.none })
	expect(Content.none.Uri).toBeNil()
	expectError("finite", Content.fromAssetId, math.huge)
end)

it("PhysicalProperties stay in their ranges", function()
	expect(PhysicalProperties.new(500, 3, -1, 200, 1, 2)).toBe(PhysicalProperties.new(100, 2, 0, 100, 1, 1))
	expectNear(PhysicalProperties.new(Enum.Material.Sand).Density, 1.602)
end)

it("Faces ignores what is no face", function()
	expect(Faces.new("Top", 1, Enum.Axis.X)).toBe(Faces.new())
end)

it("SecurityCapabilities is a set", function()
	local players, basic = Enum.SecurityCapability.Players, Enum.SecurityCapability.Basic
	local one = SecurityCapabilities.new(players)
	local both = one:Add(basic)
	expect({ both:Contains(one), both:Contains(players, basic), one:Contains(both) }).toEqual({ true, true, false })
	expect(both:Remove(one)).toBe(SecurityCapabilities.new(basic))
end)

it("only a cubic key has a right tangent", function()
	local key = FloatCurveKey.new(1, 2, Enum.KeyInterpolationMode.Linear)
	key.LeftTangent = 0.5
	expect({ key.Time, key.Value, key.LeftTangent }).toEqual({ 1, 2, 0.5 })
	expectError("cubic", assign, key, "RightTangent", 1)
	key.Interpolation = Enum.KeyInterpolationMode.Cubic
	key.RightTangent = 1
	expect(key.RightTangent).toBe(1)
end)

it("a waypoint and a control point hold what they are given", function()
	local waypoint = PathWaypoint.new(Vector3.one, Enum.PathWaypointAction.Jump, "Ledge")
	expect({ waypoint.Position, waypoint.Action.Name, waypoint.Label }).toEqual({ Vector3.one, "Jump", "Ledge" })
	local point = Path2DControlPoint.new(UDim2.fromScale(1, 1))
	expect({ point.Position, point.LeftTangent }).toEqual({ UDim2.fromScale(1, 1), UDim2.new() })
end)

for name, library in { RaycastParams = RaycastParams, OverlapParams = OverlapParams } do
	it(`{name} keeps its own copy of a filter`, function()
		local params, part, folder = library.new(), Instance.new("Part"), Instance.new("Folder")
		expect({ typeof(params), params.CollisionGroup, params.FilterType.Name }).toEqual({ name, "Default", "Exclude" })
		expect(params.IncludeInstances).toBeNil()
		expect(params == library.new()).toBe(true)

		local list = { part }
		params.FilterDescendantsInstances = list
		table.clear(list)
		table.clear(params.FilterDescendantsInstances)
		params:AddToFilter(folder)
		params:AddToFilter({ part })
		expect(params.FilterDescendantsInstances).toEqual({ part, folder, part })
		expect(params == library.new()).toBe(false)

		expectError("Unable to cast", assign, params, "ExcludeInstances", { 1 })
		expectError("boolean expected", assign, params, "RespectCanCollide", 1)
		expectError(`Nope is not a valid member of {name}`, assign, params, "Nope", 1)
	end)
end

it("OverlapParams clamps its tolerance", function()
	local params = OverlapParams.new()
	params.Tolerance = 1
	expectNear(params.Tolerance, 0.05)
end)

it("CatalogSearchParams gives its lists frozen", function()
	local params = CatalogSearchParams.new()
	params.BundleTypes = { Enum.BundleType.Animations }
	expect(params.BundleTypes).toEqual({ Enum.BundleType.Animations })
	expect({ table.isfrozen(params.BundleTypes), params.Limit }).toEqual({ true, 30 })
end)
