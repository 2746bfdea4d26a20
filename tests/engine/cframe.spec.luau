local T = require("@mohs")
local support = require("./support")
local it, expect = T.it, T.expect
local expectNear, expectError = support.expectNear, support.expectError

local AXES = { X = Vector3.xAxis, Y = Vector3.yAxis, Z = Vector3.zAxis }

for _, order in Enum.RotationOrder:GetEnumItems() do
	it(`turns in the order {order.Name}, and gives the angles back`, function()
		local angles = Vector3.new(0.5, -0.8, 1.1)
		local product = CFrame.identity
		for axis in order.Name:gmatch(".") do
			product *= CFrame.fromAxisAngle(AXES[axis], angles[axis])
		end
		expectNear(CFrame.fromEulerAngles(angles.X, angles.Y, angles.Z, order), product)
		expectNear(Vector3.new(product:ToEulerAngles(order)), angles)
	end)

	it(`gives angles in the order {order.Name} where two axes line up`, function()
		for _, angle in { math.pi / 2, -math.pi / 2 } do
			local angles = { X = 0.3, Y = 0.5, Z = 0.9 }
			angles[order.Name:sub(2, 2)] = angle
			local frame = CFrame.fromEulerAngles(angles.X, angles.Y, angles.Z, order)
			local x, y, z = frame:ToEulerAngles(order)
			expectNear(CFrame.fromEulerAngles(x, y, z, order), frame)
		end
	end)
end

it("looks at a target", function()
	local at, target = Vector3.new(1, 2, 3), Vector3.new(-4, 6, 8)
	local frame = CFrame.lookAt(at, target)
	expectNear(frame.LookVector, (target - at).Unit)
	expectNear(frame.RightVector, frame.LookVector:Cross(Vector3.yAxis).Unit)
	expectNear(frame.UpVector, frame.RightVector:Cross(frame.LookVector))
	expect(CFrame.new(at, target)).toBe(frame)
	expect(CFrame.lookAlong(at, target - at)).toBe(frame)
	expectNear(CFrame.lookAt(Vector3.zero, Vector3.xAxis, Vector3.zAxis).UpVector, Vector3.zAxis)
end)

it("has X as its up when it looks straight up", function()
	expectNear(CFrame.new(Vector3.zero, Vector3.yAxis).UpVector, Vector3.xAxis)
end)

it("normalizes a quaternion and an axis", function()
	expectNear(CFrame.new(0, 0, 0, 0, 3, 0, 3), CFrame.Angles(0, math.pi / 2, 0))
	expectNear(CFrame.fromAxisAngle(Vector3.new(0, 5, 0), 1), CFrame.Angles(0, 1, 0))
end)

it("turns one vector to another, even its opposite", function()
	for _, to in { Vector3.xAxis, Vector3.yAxis, -Vector3.yAxis, Vector3.new(1, -2, 3).Unit } do
		expectNear(CFrame.fromRotationBetweenVectors(Vector3.yAxis * 3, to) * Vector3.yAxis, to)
	end
end)

it("gives the shorter turn as its axis and angle", function()
	local axis, angle = CFrame.Angles(0, 4, 0):ToAxisAngle()
	expectNear(axis, -Vector3.yAxis)
	expectNear(angle, 2 * math.pi - 4)
	expectNear(CFrame.Angles(0, 3, 0):AngleBetween(CFrame.Angles(0, -3, 0) + Vector3.one), 2 * math.pi - 6)
end)

it("interpolates to exactly its ends", function()
	local from, to = CFrame.Angles(0, 0.2, 0), CFrame.Angles(0, 1.2, 0) + Vector3.new(4, 0, 0)
	expect(from:Lerp(to, 0)).toBe(from)
	expect(from:Lerp(to, 1)).toBe(to)
	expectNear(from:Lerp(to, 0.25), CFrame.Angles(0, 0.45, 0) + Vector3.xAxis)
	expect(from:Lerp(from + Vector3.one, 0.5)).toBe(from + Vector3.one / 2)
end)

it("compares both position and rotation within a tolerance", function()
	local frame = CFrame.Angles(1, 2, 3) + Vector3.one
	expect(frame:FuzzyEq(frame * CFrame.Angles(1e-6, 0, 0))).toBe(true)
	expect(frame:FuzzyEq(frame * CFrame.Angles(1e-3, 0, 0))).toBe(false)
	expect(frame:FuzzyEq(frame + Vector3.new(1e-3, 0, 0))).toBe(false)
end)

it("transforms the origin when it is given no point", function()
	expect(CFrame.new(5, 10, 0):PointToWorldSpace()).toBe(Vector3.new(5, 10, 0))
end)

it("refuses arguments that fit no constructor", function()
	expectError("Invalid number of arguments: 4", CFrame.new, 1, 2, 3, 4)
	expectError("Vector3 expected, got number", CFrame.new, 1)
	expectError("missing argument #3", CFrame.Angles, 1, 2)
end)
