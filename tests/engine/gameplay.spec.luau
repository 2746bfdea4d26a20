local Sim, T = require("@mohs/sim"), require("@mohs")
local describe, it, expect = T.describe, T.it, T.expect

local TweenService = game:GetService("TweenService")

local function partAt(x, parent)
	local part = Instance.new("Part")
	part.Size, part.Position, part.Anchored, part.Parent = Vector3.one * 2, Vector3.new(x, 0, 0), true, parent
	return part
end

describe("pivots", function()
	it("start at the centre of a model's parts", function()
		local model = Instance.new("Model")
		local left, right = partAt(0, model), partAt(10, model)
		expect({ model:GetPivot(), model:GetExtentsSize() }).toEqual({ CFrame.new(5, 0, 0), Vector3.new(12, 2, 2) })
		model:PivotTo(CFrame.new(0, 5, 0))
		expect({ left.Position, right.Position }).toEqual({ Vector3.new(-5, 5, 0), Vector3.new(5, 5, 0) })
		expect(model.WorldPivot).toBe(CFrame.new(0, 5, 0))
	end)

	it("follow the primary part and its offset", function()
		local model = Instance.new("Model")
		local other = partAt(4, model)
		model.PrimaryPart = partAt(0, model)
		model.PrimaryPart.PivotOffset = CFrame.new(0, -1, 0)
		model:PivotTo(CFrame.Angles(0, math.pi, 0))
		expect(other.Position:FuzzyEq(Vector3.new(-4, 1, 0), 1e-4)).toBe(true)
	end)

	it("place an attachment from its part", function()
		local attachment = Instance.new("Attachment", partAt(3))
		attachment.WorldPosition = Vector3.new(4, 1, 0)
		expect(attachment.Position).toBe(Vector3.new(1, 1, 0))
		attachment.Axis = Vector3.yAxis
		expect(attachment.Axis:Dot(attachment.SecondaryAxis)).toBe(0)
	end)

	it("stay known for an anchored part, and for a loose one that has just been placed", function()
		local anchored, loose = partAt(1, workspace), Instance.new("Part", workspace)
		task.wait(1)
		loose.Position = Vector3.one
		expect({ anchored.Position, loose.Position }).toEqual({ Vector3.xAxis, Vector3.one })
		loose:PivotTo(CFrame.new(0, 9, 0))
		loose.Anchored = true
		task.wait(1)
		expect(loose.CFrame).toBe(CFrame.new(0, 9, 0))
	end)
end)

describe("a tween", function()
	local function linear(value, goal, ...)
		return TweenService:Create(value, TweenInfo.new(1, Enum.EasingStyle.Linear, "In", ...), { Value = goal })
	end

	it("waits, reverses and repeats", function()
		local value = Instance.new("NumberValue")
		local tween, startedAt = linear(value, 10, 1, true, 2), time()
		tween:Play()
		expect(tween.PlaybackState).toBe(Enum.PlaybackState.Delayed)
		task.wait(3.5)
		expect(value.Value).toBeNear(5, 0.2)
		tween.Completed:Wait()
		expect(time() - startedAt).toBeNear(8, 0.1)
		expect(value.Value).toBe(0)
	end)

	it("goes on after a pause, and is cancelled by a rival", function()
		local value, ended, onEnd = Instance.new("NumberValue"), T.fn()
		local tween = linear(value, 10)
		tween.Completed:Connect(onEnd)
		tween:Play()
		task.wait(0.5)
		tween:Pause()
		task.wait(9)
		tween:Play()
		task.wait(0.25)
		expect(value.Value).toBeNear(7.5, 0.2)
		linear(value, -1):Play()
		task.wait(2)
		expect(ended.mock.calls).toEqual({ { Enum.PlaybackState.Cancelled } })
		expect(value.Value).toBe(-1)
	end)

	it("moves with fake timers", function()
		T.timers.useFakeTimers()
		local value = Instance.new("NumberValue")
		linear(value, 10):Play()
		T.timers.advanceTimersByTime(500)
		expect(value.Value).toBeNear(5, 0.2)
	end)

	it("refuses what it cannot move", function()
		for message, goals in { ["no property named"] = { Nope = 1 }, ["not a data type"] = { Name = "a" } } do
			expect(function()
				TweenService:Create(Instance.new("Part"), TweenInfo.new(), goals)
			end).toThrow(message)
		end
	end)
end)

it("Debris makes room by destroying the oldest", function()
	local folder = Instance.new("Folder")
	for _ = 1, 1005 do
		game:GetService("Debris"):AddItem(Instance.new("Folder", folder), 3)
	end
	expect(#folder:GetChildren()).toBe(1000)
	task.wait(3.1)
	expect(folder:GetChildren()).toEqual({})
end)

it("a humanoid takes damage, unless a force field protects it, and dies once", function()
	local model = Instance.new("Model", workspace)
	local humanoid, shield = Instance.new("Humanoid", model), Instance.new("ForceField", model)
	local died, onDied = T.fn()
	humanoid.Died:Connect(onDied)
	humanoid:TakeDamage(30)
	expect(humanoid.Health).toBe(100)
	shield:Destroy()
	humanoid:TakeDamage(30)
	expect(humanoid.Health).toBe(70)
	humanoid:TakeDamage(500)
	humanoid.Health = 50
	expect(humanoid.Health).toBe(0)
	expect(died).toHaveBeenCalledTimes(1)
end)

it("players join the smallest team, and change it by its colour", function()
	local server, teams = Sim.current(), {}
	for _, color in { "Bright red", "Bright blue" } do
		table.insert(teams, Instance.new("Team", game.Teams))
		teams[#teams].TeamColor = BrickColor.new(color)
	end
	local first, second = server:join(1), server:join(2)
	expect({ first.Team, second.Team, first.Neutral }).toEqual({ teams[1], teams[2], false })
	first.TeamColor = teams[2].TeamColor
	expect(teams[2]:GetPlayers()).toEqual({ first, second })
	expect(game.Teams:GetTeams()).toEqual(teams)
end)

it("a spy on a method ends with its test, and spares other instances", function()
	local folder = Instance.new("Folder")
	local spy = T.spyOn(folder, "GetFullName").mockReturnValueOnce("fake")
	expect({ Instance.new("Folder"):GetFullName(), folder:GetFullName(), folder:GetFullName() }).toEqual({
		"Folder",
		"fake",
		"Folder",
	})
	spy.mockRestore()
	expect(folder.GetFullName).toBe(workspace.GetFullName)
end)

it("drops a deferred call when its connection is disconnected", function()
	local universe = Sim.universe({ signalBehavior = "Deferred" })
	local event, calls = universe:server().Instance.new("BindableEvent"), 0
	local function count()
		calls += 1
	end
	local connections = { event.Event:Once(count), event.Event:Connect(count), event.Event:Connect(count) }
	event:Fire()
	connections[1]:Disconnect()
	connections[2]:Disconnect()
	event:Destroy()
	task.wait()
	expect(calls).toBe(1)
end)

it("keeps a label's face when its Font is set to Unknown", function()
	local label = Instance.new("TextLabel")
	label.Font = Enum.Font.Arcade
	label.Font = Enum.Font.Unknown
	expect(label.FontFace).toEqual(Font.fromEnum(Enum.Font.Arcade))
end)

it("moves the time of day by less than a second", function()
	local lighting = Sim.universe():server():GetService("Lighting")
	lighting.ClockTime = 6
	for _ = 1, 3600 do
		lighting.ClockTime += 1 / 36000
	end
	expect(lighting.ClockTime).toBeCloseTo(6.1)
end)
