local expect = require("@mohs").expect

local function partAt(world, x, parent)
	local part = world.make("Part", parent)
	part.Anchored, part.Size, part.CFrame = true, world.services.Vector3.one, world.services.CFrame.new(x, 0, 0)
	return part
end

local function stored(world, className)
	return world.make(className, world.services:GetService("ServerStorage"))
end

local function linear(world, instance, seconds, goals)
	local info = world.services.TweenInfo.new(seconds, world.services.Enum.EasingStyle.Linear)
	return world.services:GetService("TweenService"):Create(instance, info, goals)
end

return function(documented, assumed)
	documented("a new model's pivot is the centre of its parts, and PivotTo moves them all", function(world)
		local model, Vector3 = world.make("Model"), world.services.Vector3
		local left, right = partAt(world, 0, model), partAt(world, 10, model)
		expect(model:GetPivot().Position).toBe(Vector3.new(5, 0, 0))
		model:PivotTo(world.services.CFrame.new(0, 5, 0))
		expect({ left.Position, right.Position }).toEqual({ Vector3.new(-5, 5, 0), Vector3.new(5, 5, 0) })
	end)

	documented("a model with a primary part has that part's pivot", function(world)
		local model, CFrame = world.make("Model"), world.services.CFrame
		partAt(world, 10, model)
		model.PrimaryPart = partAt(world, 2, model)
		model.PrimaryPart.PivotOffset = CFrame.new(0, -1, 0)
		expect(model:GetPivot()).toBe(CFrame.new(2, -1, 0))
	end)

	documented("a tween reaches its goal and completes", function(world)
		local value = stored(world, "NumberValue")
		local tween = linear(world, value, 0.2, { Value = 10 })
		tween:Play()
		expect(tween.Completed:Wait()).toBe(world.services.Enum.PlaybackState.Completed)
		expect(value.Value).toBe(10)
	end)

	documented("a paused tween stays where it is, and only a cancelled one fires Completed", function(world)
		local value = stored(world, "NumberValue")
		local tween = linear(world, value, 30, { Value = 10 })
		local ends = world.record(tween.Completed)
		tween:Play()
		world.wait(0.2)
		tween:Pause()
		local reached = value.Value
		expect(reached).toBeGreaterThan(0)
		world.wait(0.2)
		expect({ value.Value, ends }).toEqual({ reached, {} })
		tween:Play()
		tween:Cancel()
		world.wait()
		expect({ value.Value, ends }).toEqual({ reached, { { world.services.Enum.PlaybackState.Cancelled } } })
	end)

	documented("a second tween of a property cancels the first", function(world)
		local value = stored(world, "NumberValue")
		local first, second = linear(world, value, 30, { Value = 10 }), linear(world, value, 0.2, { Value = -1 })
		first:Play()
		second:Play()
		second.Completed:Wait()
		expect({ first.PlaybackState, value.Value }).toEqual({ world.services.Enum.PlaybackState.Cancelled, -1 })
	end)

	documented("Debris destroys an item after its lifetime", function(world)
		local folder = stored(world, "Folder")
		local destroying = world.record(folder.Destroying)
		world.services:GetService("Debris"):AddItem(folder, 0.2)
		expect(folder.Parent).never.toBeNil()
		world.wait(1)
		expect(folder.Parent).toBeNil()
		expect(destroying).toHaveLength(1)
	end)

	documented("Teams lists the teams that are its own children", function(world)
		local teams = world.services:GetService("Teams")
		local team, nested = world.make("Team", teams), world.make("Team", world.make("Folder", teams))
		expect(teams:GetTeams()).toContain(team)
		expect(teams:GetTeams()).never.toContain(nested)
		expect(team:GetPlayers()).toEqual({})
	end)

	assumed("easing follows Robert Penner's formulas", function(world)
		local service, Enum = world.services:GetService("TweenService"), world.services.Enum
		for style, atQuarter in
			{
				Sine = 1 - math.cos(math.pi / 8),
				Quad = 0.25 ^ 2,
				Cubic = 0.25 ^ 3,
				Quart = 0.25 ^ 4,
				Quint = 0.25 ^ 5,
				Exponential = 2 ^ -7.5,
				Circular = 1 - math.sqrt(1 - 0.25 ^ 2),
				Back = 2.70158 * 0.25 ^ 3 - 1.70158 * 0.25 ^ 2,
				Elastic = -(2 ^ -7.5) * math.sin((2.5 - 10.75) * 2 * math.pi / 3),
				Bounce = 0.02734375,
			}
		do
			local function at(alpha, direction)
				return service:GetValue(alpha, Enum.EasingStyle[style], Enum.EasingDirection[direction])
			end
			expect(at(0.25, "In")).toBeNear(atQuarter, 1e-5)
			expect(at(0.75, "Out")).toBeNear(1 - atQuarter, 1e-5)
		end
	end)

	assumed("a tween switches booleans and enums halfway", function(world)
		local part, Material = stored(world, "Part"), world.services.Enum.Material
		local tween = linear(world, part, 2, { Transparency = 1, Anchored = true, Material = Material.Wood })
		tween:Play()
		for _, seconds in { 0.7, 0.6 } do
			world.wait(seconds)
			local isPastHalf = part.Transparency >= 0.5
			expect({ part.Anchored, part.Material == Material.Wood }).toEqual({ isPastHalf, isPastHalf })
		end
		tween:Cancel()
	end)
end
