local T = require("@mohs")
local support = require("./support")
local it, expect = T.it, T.expect
local expectError, read, assign = support.expectError, support.read, support.assign

-- For each type, a value that depends on `n`, and what `tostring` gives for it when `n` is 1.
local function samples(n: number): { [string]: { any } }
	local color = Color3.new(n, 0.5, 0)
	local corner = Vector3int16.new(n, 2, 3)
	return {
		Axes = { Axes.new(Enum.Axis:FromValue(n), Enum.NormalId.Left), "X, Y" },
		BrickColor = { BrickColor.new(n), "White" },
		CFrame = { CFrame.new(n, 2, 3), "1, 2, 3, 1, 0, 0, 0, 1, 0, 0, 0, 1" },
		Color3 = { color, "1, 0.5, 0" },
		ColorSequence = { ColorSequence.new(color), "0 1 0.5 0 0 1 1 0.5 0 0 " },
		ColorSequenceKeypoint = { ColorSequenceKeypoint.new(0, color), "0 1 0.5 0 0 " },
		Content = { Content.fromAssetId(n) },
		DockWidgetPluginGuiInfo = { DockWidgetPluginGuiInfo.new(nil, true, false, n) },
		Faces = { Faces.new(Enum.NormalId.Front, Enum.NormalId:FromValue(n)), "Top, Front" },
		FloatCurveKey = { FloatCurveKey.new(0, n, Enum.KeyInterpolationMode.Linear) },
		Font = { Font.fromId(n), "Font { Family = rbxassetid://1, Weight = Regular, Style = Normal }" },
		NumberRange = { NumberRange.new(n, 5), "1 5 " },
		NumberSequence = { NumberSequence.new(n, 5), "0 1 0 1 5 0 " },
		NumberSequenceKeypoint = { NumberSequenceKeypoint.new(0, n), "0 1 0 " },
		Path2DControlPoint = { Path2DControlPoint.new(UDim2.fromScale(n, 0)) },
		PathWaypoint = { PathWaypoint.new(Vector3.one, Enum.PathWaypointAction.Jump, `label {n}`) },
		PhysicalProperties = { PhysicalProperties.new(n, 0.5, 0.25) },
		Ray = { Ray.new(Vector3.zero, Vector3.one * n), "{0, 0, 0}, {1, 1, 1}" },
		Rect = { Rect.new(n, 2, 3, 4), "1, 2, 3, 4" },
		Region3 = { Region3.new(Vector3.zero, Vector3.one * n), "0.5, 0.5, 0.5, 1, 0, 0, 0, 1, 0, 0, 0, 1; 1, 1, 1" },
		Region3int16 = { Region3int16.new(corner, corner), "1, 2, 3; 1, 2, 3" },
		RotationCurveKey = { RotationCurveKey.new(0, CFrame.Angles(n, 0, 0), Enum.KeyInterpolationMode.Linear) },
		SecurityCapabilities = { SecurityCapabilities.new(Enum.SecurityCapability:FromValue(n)) },
		TweenInfo = { TweenInfo.new(n) },
		UDim = { UDim.new(0.5, n), "0.5, 1" },
		UDim2 = { UDim2.new(0, 300, n, 0), "{0, 300}, {1, 0}" },
		ValueCurveKey = { ValueCurveKey.new(0, `value {n}`, Enum.KeyInterpolationMode.Linear) },
		Vector2 = { Vector2.new(n, 0.1), "1, 0.100000001" },
		Vector2int16 = { Vector2int16.new(n, 2), "1, 2" },
		Vector3 = { Vector3.new(n, 2, 3), "1, 2, 3" },
		Vector3int16 = { corner, "1, 2, 3" },
	}
end

local first, again, other = samples(1), samples(1), samples(2)

for name, sample in first do
	local value, text = sample[1], sample[2]

	it(`{name} has its name, its text and equality by value`, function()
		expect(typeof(value)).toBe(name)
		expect(tostring(value)).toBe(text or tostring(again[name][1]))
		expect(value == again[name][1]).toBe(true)
		expect(value == other[name][1]).toBe(false)
		expect(value == TweenInfo.new(99)).toBe(false)
	end)

	it(`{name} refuses a member that it lacks`, function()
		expectError(`Nope is not a valid member of {name}`, read, value, "Nope")
		expectError("Nope", assign, value, "Nope", 1)
		expect(getmetatable(value)).toBe("The metatable is locked")
	end)
end

it("refuses to change a value", function()
	expectError("X cannot be assigned to", assign, Vector2.one, "X", 2)
	expectError("X cannot be assigned to", assign, Vector3.one, "X", 2)
	expectError("Time cannot be assigned to", assign, TweenInfo.new(), "Time", 2)
end)

it("gives a method as one function, which checks its arguments", function()
	local dot = Vector2.one.Dot
	expect(dot).toBe(Vector2.zero.Dot)
	expect(dot(Vector2.one, Vector2.one)).toBe(2)
	expectError("invalid argument #1 to 'Dot' (Vector2 expected, got Vector3)", dot, Vector3.one, Vector2.one)
	expectError("invalid argument #2 to 'Dot' (Vector3 expected, got number)", function()
		Vector3.one:Dot(1)
	end)
	expectError("Nope is not a valid member of CFrame", function()
		CFrame.identity:Nope()
	end)
end)
