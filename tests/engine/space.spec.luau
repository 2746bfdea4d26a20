local Sim = require("@mohs/sim")
local T = require("@mohs")
local it, expect = T.it, T.expect

local world

T.beforeEach(function()
	local server = Sim.universe():server()
	world = { space = server.workspace, new = server.Instance.new, physics = server:GetService("PhysicsService") }
end)

local function place(className, size, frame, properties)
	local part = world.new(className)
	part.Anchored, part.Size, part.CFrame = true, size, frame
	for name, value in properties or {} do
		part[name] = value
	end
	part.Parent = world.space
	return part
end

local DOWN = Vector3.new(0, -100, 0)

it("hits the nearest part, and none that the ray starts in or stops short of", function()
	local low = place("Part", Vector3.one * 2, CFrame.new(0, 0, 0), { Material = Enum.Material.Wood })
	local high = place("Part", Vector3.one * 2, CFrame.new(0, 5, 0))
	expect(world.space:Raycast(Vector3.new(0, 10, 0), DOWN).Instance).toBe(high)
	local hit = world.space:Raycast(Vector3.new(0, 5, 0), DOWN)
	expect(typeof(hit)).toBe("RaycastResult")
	expect({ hit.Instance, hit.Position, hit.Normal, hit.Distance, hit.Material }).toEqual({
		low,
		Vector3.yAxis,
		Vector3.yAxis,
		4,
		Enum.Material.Wood,
	})
	expect(world.space:Raycast(Vector3.new(0, 10, 0), DOWN / 50)).toBeNil()
end)

it("obeys filters, CanQuery and collision groups", function()
	local low = place("Part", Vector3.one, CFrame.new(0, 0, 0))
	local high = place("Part", Vector3.one, CFrame.new(0, 5, 0))
	local function hit(fields)
		local params = RaycastParams.new()
		for name, value in fields do
			params[name] = value
		end
		local result = world.space:Raycast(Vector3.new(0, 10, 0), DOWN, params)
		return result and result.Instance
	end
	expect(hit({ FilterDescendantsInstances = { high } })).toBe(low)
	expect(hit({ FilterDescendantsInstances = { low }, FilterType = Enum.RaycastFilterType.Include })).toBe(low)
	expect(hit({ IncludeInstances = {} })).toBeNil()
	expect(hit({ IncludeInstances = { world.space }, ExcludeInstances = { high } })).toBe(low)
	high.CanQuery = false
	expect(hit({})).toBe(high)
	high.CanCollide = false
	expect(hit({})).toBe(low)
	world.physics:RegisterCollisionGroup("Ghosts")
	world.physics:CollisionGroupSetCollidable("Default", "Ghosts", false)
	expect(hit({ CollisionGroup = "Ghosts" })).toBeNil()
end)

-- Each says whether a point, in halves of the part's size, is inside.
local SHAPES = {
	Block = function()
		return true
	end,
	Ball = function(point)
		return point.Magnitude <= 1
	end,
	Cylinder = function(point)
		return point.Y ^ 2 + point.Z ^ 2 <= 1
	end,
	Wedge = function(point)
		return point.Y <= point.Z
	end,
	CornerWedge = function(point)
		return point.Y <= point.X and point.Y <= -point.Z
	end,
}

for name, holds in SHAPES do
	it(`finds a {name} where a walk along the ray does`, function()
		local random, hits = Random.new(#name), 0
		local size = if name == "Ball" or name == "Cylinder" then Vector3.one * 6 else Vector3.new(4, 6, 8)
		local part = place("Part", size, CFrame.identity, { Shape = Enum.PartType[name] })
		for _ = 1, 100 do
			part.CFrame = CFrame.fromAxisAngle(random:NextUnitVector(), random:NextNumber(0, 6))
				+ random:NextUnitVector()
			local origin = random:NextUnitVector() * 10
			local direction = (random:NextUnitVector() * 4 - origin).Unit
			local walked
			for distance = 0, 20, 0.02 do
				local point = part.CFrame:PointToObjectSpace(origin + direction * distance) / (size / 2)
				if point:Abs():Max(Vector3.one) == Vector3.one and holds(point) then
					walked = distance
					break
				end
			end
			if walked then
				hits += 1
				expect(math.abs(world.space:Raycast(origin, direction * 20).Distance - walked)).toBeLessThan(0.021)
			else
				-- The walk may step over a corner.
				local hit = world.space:Raycast(origin, direction * 20)
				local beyond = hit and part.CFrame:PointToObjectSpace(hit.Position) / (size / 2)
				expect(
					not hit
						or (
							beyond:Abs():Max(Vector3.one).Magnitude < 1.74
							and holds(beyond * 0.99 - Vector3.yAxis / 1000)
						)
				).toBe(true)
			end
		end
		expect(hits).toBeGreaterThan(20)
	end)
end

it("finds the parts in a box, a sphere and a part", function()
	local turned = place("Part", Vector3.new(10, 1, 1), CFrame.Angles(0, math.pi / 4, 0))
	local ball = place("Part", Vector3.one * 2, CFrame.new(20, 0, 0), { Shape = Enum.PartType.Ball })
	expect(world.space:GetPartBoundsInBox(CFrame.new(3, 0, -3), Vector3.one)).toEqual({ turned })
	expect(world.space:GetPartBoundsInBox(CFrame.new(3, 0, 3), Vector3.one)).toEqual({})
	expect(world.space:GetPartBoundsInRadius(Vector3.new(21, 1, 1), 0.1)).toEqual({ ball })
	local corner = place("Part", Vector3.one / 5, CFrame.new(21, 1, 1))
	expect(world.space:GetPartsInPart(corner)).toEqual({})
	corner.Position = Vector3.new(21, 0, 0)
	expect(world.space:GetPartsInPart(corner)).toEqual({ ball })
end)
