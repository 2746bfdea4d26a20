local T = require("@mohs")
local support = require("./support")
local it, expect = T.it, T.expect
local expectNear, expectError = support.expectNear, support.expectError

it("Vector3 is Luau's vector, in single precision", function()
	expect(type(Vector3.one)).toBe("vector")
	expect(vector.create(3, 4, 0).Magnitude).toBe(5)
	expect(Vector3.new(0.1).X).toBe(0.10000000149011612)
	expect(support.read(Vector3.new(1, 2, 3), "Y")).toBe(2)
end)

it("takes whatever is no number for zero", function()
	expect(Vector3.new(Vector3int16.new(1, 2, 3))).toBe(Vector3.zero)
	expect(Vector2.new(Vector2int16.new(1, 2))).toBe(Vector2.zero)
end)

it("has no unit for zero", function()
	local x = Vector3.zero.Unit.X
	expect(x ~= x).toBe(true)
end)

it("makes vectors of faces and axes", function()
	expect(Vector3.FromNormalId(Enum.NormalId.Front)).toBe(Vector3.new(0, 0, -1))
	expect(Vector3.FromAxis(Enum.Axis.Y)).toBe(Vector3.yAxis)
end)

it("gives angles a sign when asked", function()
	expectNear(Vector3.yAxis:Angle(Vector3.xAxis), math.pi / 2)
	expectNear(Vector3.yAxis:Angle(Vector3.xAxis, Vector3.zAxis), -math.pi / 2)
	expectNear(Vector2.yAxis:Angle(Vector2.xAxis), math.pi / 2)
	expectNear(Vector2.yAxis:Angle(Vector2.xAxis, true), -math.pi / 2)
end)

it("compares within a tolerance, which for a Vector3 grows with it", function()
	expect(Vector3.new(1, 2, 3):FuzzyEq(Vector3.new(1.000001, 2, 3))).toBe(true)
	expect(Vector3.new(1, 2, 3):FuzzyEq(Vector3.new(1.000001, 2, 3), 1e-8)).toBe(false)
	expect(Vector3.new(1000, 0, 0):FuzzyEq(Vector3.new(1000.005, 0, 0))).toBe(true)
	expect(Vector2.new(1, 2):FuzzyEq(Vector2.new(1.000009, 2.000009))).toBe(true)
	expect(Vector2.new(1000, 0):FuzzyEq(Vector2.new(1000.005, 0))).toBe(false)
end)

it("scales a Vector2 from either side, and adds only vectors", function()
	expect(4 * Vector2.new(2, 3)).toBe(Vector2.new(8, 12))
	expect(12 / Vector2.new(2, 3)).toBe(Vector2.new(6, 4))
	expect(Vector2.zero:Max(Vector2.new(1, -1), Vector2.new(-1, 2))).toBe(Vector2.new(1, 2))
	expectError("Vector2 expected, got number", function()
		return Vector2.one + 1
	end)
end)

it("keeps 16-bit vectors whole, and wraps them around", function()
	expect(Vector2int16.new(32768, 1.9)).toBe(Vector2int16.new(-32768, 1))
	expect(Vector2int16.new(-7, 7) / Vector2int16.new(2, 2)).toBe(Vector2int16.new(-4, 3))
	expect(Vector3int16.new(-7, 7, 0) / Vector3int16.new(2, 2, 2)).toBe(Vector3int16.new(-4, 3, 0))
	expect(Vector3int16.new(-7, 7, 0) / 2).toBe(Vector3int16.new(-3, 3, 0))
	expect(2 * Vector3int16.new(1, 2, 3)).toBe(Vector3int16.new(2, 4, 6))
end)

it("orders the corners of a Rect, and not those of a Region3", function()
	expect(Rect.new(80, 10, 10, 80)).toBe(Rect.new(Vector2.new(10, 10), Vector2.new(80, 80)))
	expect(Region3.new(Vector3.one, Vector3.zero).Size).toBe(-Vector3.one)
end)

it("finds no point behind a ray", function()
	local ray = Ray.new(Vector3.zero, Vector3.xAxis)
	expect(ray:ClosestPoint(Vector3.new(-3, 4, 0))).toBe(Vector3.zero)
	expect(ray:Distance(Vector3.new(3, 4, 0))).toBe(4)
end)

it("keeps offsets in whole pixels", function()
	expect(UDim.new(0, 1.9).Offset).toBe(1)
	expect(UDim2.fromOffset(-1.9, 0).X.Offset).toBe(-1)
	expect(UDim2.new():Lerp(UDim2.new(1, 10, 0, 100), 0.7).Y.Offset).toBe(70)
end)
