local Sim, T = require("@mohs/sim"), require("@mohs")
local describe, it, expect = T.describe, T.it, T.expect

local function make(className, name, parent)
	local instance = Instance.new(className, parent)
	instance.Name = name
	return instance
end

local function logged(log, instance, events)
	for _, event in events do
		instance[event]:Connect(function(argument)
			table.insert(log, `{instance.Name}.{event}({argument or ""})`)
		end)
	end
end

describe("properties", function()
	it("coerces as Roblox does", function()
		local label = Instance.new("TextLabel")
		label.Text, label.TextSize, label.TextXAlignment, label.LayoutOrder = 12, "20", "Left", 2.9
		expect({ label.Text, label.TextSize, label.LayoutOrder }).toEqual({ "12", 20, 2 })
		expect(label.TextXAlignment).toBe(Enum.TextXAlignment.Left)
		label.BackgroundTransparency = 0.1
		expect(label.BackgroundTransparency).never.toBe(0.1).toBeCloseTo(0.1)
	end)

	it("names a new instance as Roblox does", function()
		expect({ Instance.new("StringValue").Name, Instance.new("SpecialMesh").Name }).toEqual({ "Value", "Mesh" })
	end)

	it("names what is wrong", function()
		local part = Instance.new("Part")
		for message, action in
			{
				["Vector3 expected, got string"] = { "Size", "big" },
				["Property is read only"] = { "ClassName", "Folder" },
				['Colour is not a valid member of Part "Part"'] = { "Colour", 1 },
				["Enum.Material expected"] = { "Material", "Cheese" },
			}
		do
			expect(function()
				part[action[1]] = action[2]
			end).toThrow(message)
		end
		expect(function()
			Instance.new("Model").PrimaryPart = Instance.new("Folder")
		end).toThrow("BasePart expected, got Folder")
	end)

	it("announces each view that changes, and no other", function()
		local part, log = Instance.new("Part"), {}
		logged(log, part, { "Changed" })
		part.Position = Vector3.new(1, 2, 3)
		part.Position = Vector3.new(1, 2, 3)
		part.BrickColor = BrickColor.new("Bright red")
		expect(log).toEqual({
			"Part.Changed(CFrame)",
			"Part.Changed(Position)",
			"Part.Changed(Color)",
			"Part.Changed(BrickColor)",
		})
	end)

	it("keeps views in step", function()
		local part, label, image = Instance.new("Part"), Instance.new("TextLabel"), Instance.new("ImageLabel")
		part.Orientation = Vector3.new(10, 90, 0)
		expect(part.Orientation).toBe(Vector3.new(10, 90, 0))
		expect(part.CFrame:FuzzyEq(CFrame.fromOrientation(math.rad(10), math.pi / 2, 0))).toBe(true)
		label.Font = Enum.Font.GothamBold
		expect({ label.Font, label.FontFace.Bold }).toEqual({ Enum.Font.GothamBold, true })
		label.FontFace = Font.fromEnum(Enum.Font.Code)
		expect(label.Font).toBe(Enum.Font.Code)
		image.Image = "rbxassetid://1"
		expect(image.ImageContent.Uri).toBe("rbxassetid://1")
		game.Lighting.ClockTime = 25.5
		expect({ game.Lighting.TimeOfDay, game.Lighting:GetMinutesAfterMidnight() }).toEqual({ "01:30:00", 90 })
	end)

	it("gives a value's Changed the value", function()
		local value, log = Instance.new("IntValue"), {}
		logged(log, value, { "Changed" })
		value.Value, value.Name = 2.5, "Coins"
		expect(log).toEqual({ "Value.Changed(3)" })
	end)
end)

describe("the tree", function()
	it("fires its signals in order", function()
		local top, log = make("Folder", "top"), {}
		local old, new = make("Folder", "old", top), make("Folder", "new", top)
		local moved = make("Folder", "moved", old)
		local inner = make("Folder", "inner", moved)
		for _, each in { top, old, new, inner } do
			logged(
				log,
				each,
				{ "ChildAdded", "ChildRemoved", "DescendantAdded", "DescendantRemoving", "AncestryChanged" }
			)
		end
		moved.Parent = new
		expect(log).toEqual({
			"old.DescendantRemoving(moved)",
			"old.DescendantRemoving(inner)",
			"old.ChildRemoved(moved)",
			"new.ChildAdded(moved)",
			"new.DescendantAdded(moved)",
			"new.DescendantAdded(inner)",
			"inner.AncestryChanged(moved)",
		})
	end)

	it("destroys from the top, and then disconnects", function()
		local top, log = make("Folder", "top", workspace), {}
		local child = make("Folder", "child", top)
		logged(log, top, { "Destroying" })
		logged(log, child, { "Destroying" })
		local connection = child.Changed:Connect(function() end)
		top:Destroy()
		top:Destroy()
		expect(log).toEqual({ "top.Destroying()", "child.Destroying()" })
		expect({ connection.Connected, child.Parent == nil }).toEqual({ false, true })
	end)

	it("refuses a cycle, and keeps services in place", function()
		local outer = make("Folder", "outer")
		expect(function()
			outer.Parent = make("Folder", "inner", outer)
		end).toThrow("circular reference")
		expect(function()
			workspace:Destroy()
		end).toThrow("locked")
	end)

	it("clones what is archivable, and points references at the copies", function()
		local model, outside = make("Model", "model"), Instance.new("Part")
		make("ObjectValue", "inner", model).Value = make("Part", "part", model)
		make("ObjectValue", "outer", model).Value = outside
		make("Folder", "left", model).Archivable = false
		model:AddTag("Loot")
		local copy = model:Clone()
		expect({ copy.inner.Value, copy.outer.Value }).toEqual({ copy.part, outside })
		expect({ copy:FindFirstChild("left") == nil, copy:HasTag("Loot") }).toEqual({ true, true })
		expect(model.left:Clone()).toBeNil()
	end)

	it("waits for a child that is renamed, or gives up", function()
		local folder = Instance.new("Folder")
		local child = Instance.new("Folder", folder)
		task.delay(1, function()
			child.Name = "Late"
		end)
		expect(folder:WaitForChild("Late", 5)).toBe(child)
		expect(select("#", folder:WaitForChild("Never", 5))).toBe(1)
	end)

	it("defers handlers when told to, and still runs those of a destroyed instance", function()
		local universe = Sim.universe({ signalBehavior = "Deferred" })
		local folder, log = universe:server().Instance.new("Folder"), {}
		logged(log, folder, { "Destroying" })
		folder.AttributeChanged:Connect(error):Disconnect()
		folder:Destroy()
		expect(log).toEqual({})
		task.wait()
		expect(log).toEqual({ "Folder.Destroying()" })
	end)

	it("lets go of what nothing holds, and of nothing else", function()
		local weak = setmetatable({}, { __mode = "v" })
		local kept = make("Folder", "kept")
		local calls = 0
		make("BindableEvent", "event", kept).Event:Connect(function()
			calls += 1
		end)
		task.spawn(function()
			local lost = Instance.new("Folder")
			weak.lost = lost
			lost.Changed:Connect(function()
				print(lost)
			end)
		end)
		task.wait(5)
		kept.event:Fire()
		expect({ weak.lost == nil, calls }).toEqual({ true, 1 })
	end)
end)

describe("scripts", function()
	it("runs a clone as a module of its own", function()
		local module = Instance.new("ModuleScript")
		module.Source = "return { script = script }"
		local clone = module:Clone()
		expect(require(module)).toBe(require(module)).never.toBe(require(clone))
		expect(require(clone).script).toBe(clone)
		expect(require(script.Parent.support:Clone())).never.toBe(require("./support"))
	end)

	it("has a source that the editor's service can read and change", function()
		local editor, module = game:GetService("ScriptEditorService"), script.Parent.support:Clone()
		expect(editor:GetEditorSource(module)).toContain("expectNear")
		editor:UpdateSourceAsync(module, function()
			return "return 5"
		end)
		expect(require(module)).toBe(5)
	end)

	it("invokes a function once it is set, with copies of tables", function()
		local bindable, given = Instance.new("BindableFunction"), { 1 }
		task.delay(1, function()
			bindable.OnInvoke = function(list)
				task.wait(1)
				return list ~= given, #list
			end
		end)
		expect({ bindable:Invoke(given) }).toEqual({ true, 1 })
	end)
end)

describe("tags", function()
	it("follows instances into and out of the game", function()
		local tags, log = game:GetService("CollectionService"), {}
		tags:GetInstanceAddedSignal("Coin"):Connect(function(coin)
			table.insert(log, `+{coin}`)
		end)
		tags:GetInstanceRemovedSignal("Coin"):Connect(function(coin)
			table.insert(log, `-{coin}`)
		end)
		local chest = make("Model", "chest")
		tags:AddTag(make("Part", "gold", chest), "Coin")
		chest.Parent = workspace
		chest.Parent = game.ReplicatedStorage
		make("Part", "silver", chest):AddTag("Coin")
		expect(tags:GetTagged("Coin")).toEqual({ chest.gold, chest.silver })
		chest.gold:RemoveTag("Coin")
		chest:Destroy()
		expect(log).toEqual({ "+gold", "+silver", "-gold", "-silver" })
		expect(tags:GetAllTags()).toEqual({})
	end)
end)

describe("a client", function()
	it("follows its server's tree, and sees nothing of its storage", function()
		local server = Sim.current()
		local client, log = server:client(server:join(5)), {}
		logged(log, client.workspace, { "DescendantAdded" })
		local model = make("Model", "model", game.ServerStorage)
		make("Part", "part", model).Anchored = true
		expect(client.game.ServerStorage:GetChildren()).toEqual({})
		model.Parent = workspace
		model.part.Color = Color3.new(1, 0, 0)
		model.PrimaryPart = model.part
		model:SetAttribute("Size", Vector3.one)
		local seen = client.workspace.model
		expect(log).toEqual({ "Workspace.DescendantAdded(model)", "Workspace.DescendantAdded(part)" })
		expect({ seen.PrimaryPart, seen.part.Color }).toEqual({ seen.part, Color3.new(1, 0, 0) })
		expect(seen:GetAttribute("Size")).toBe(Vector3.one)
		seen.Name = "mine"
		expect(model.Name).toBe("model")
		model:Destroy()
		expect(seen.Parent).toBeNil()
	end)
end)

local gen = Sim.gen
local STEP = gen.table({ kind = gen.integer(1, 3), a = gen.integer(1, 24), b = gen.integer(0, 24) })

Sim.property("children are ordered and found as in a plain list", { gen.array(STEP, 150) }, function(steps)
	local all, lists = {}, {}
	for index = 1, 24 do
		all[index] = make("Folder", "n1", all[1])
		lists[all[index]] = {}
		if index > 1 then
			table.insert(lists[all[1]], all[index])
		end
	end
	for _, step in steps do
		local subject, parent = all[step.a], if step.kind == 2 then all[1] else all[step.b]
		if step.kind == 1 then
			subject.Name = `n{step.b % 4}`
		elseif parent ~= subject.Parent and parent ~= subject and not (parent and parent:IsDescendantOf(subject)) then
			if subject.Parent then
				table.remove(lists[subject.Parent], table.find(lists[subject.Parent], subject))
			end
			if parent then
				table.insert(lists[parent], subject)
			end
			subject.Parent = parent
		end
		local wanted, name = nil, `n{step.a % 4}`
		for _, child in lists[all[1]] do
			wanted = wanted or (if child.Name == name then child else nil)
		end
		expect(all[1]:FindFirstChild(name)).toBe(wanted)
	end
	for instance, list in lists do
		expect(instance:GetChildren()).toEqual(list)
	end
end)
