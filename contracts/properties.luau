local expect = require("@mohs").expect

local function canSet(instance, name, value)
	return (pcall(function()
		instance[name] = value
	end))
end

return function(documented, assumed)
	documented("an instance knows its class and its bases, and ClassName is read-only", function(world)
		local part = world.make("Part")
		expect({ part.ClassName, part:IsA("BasePart"), part:IsA("Model") }).toEqual({ "Part", true, false })
		expect(canSet(part, "ClassName", "Model")).toBe(false)
		expect((pcall(world.services.Instance.new, "BasePart"))).toBe(false)
	end)

	documented("Changed passes a property's name, or the Value of a value object", function(world)
		local folder, value = world.make("Folder"), world.make("IntValue")
		local names, values = world.record(folder.Changed), world.record(value.Changed)
		local renames = world.record(value:GetPropertyChangedSignal("Name"))
		folder.Name, value.Name, value.Value = "A", "B", 3
		world.wait()
		expect({ names, values, renames }).toEqual({ { { "Name" } }, { { 3 } }, { {} } })
	end)

	documented("Position follows CFrame, and BrickColor follows Color", function(world)
		local part, red = world.make("Part"), world.services.BrickColor.new("Really red")
		part.CFrame = world.services.CFrame.new(1, 2, 3)
		part.Color = world.services.Color3.new(0.99, 0, 0)
		expect({ part.Position, part.BrickColor }).toEqual({ world.services.Vector3.new(1, 2, 3), red })
	end)

	documented("an attribute is set, announced and removed by nil", function(world)
		local folder, color = world.make("Folder"), world.services.Color3.new(1, 0, 0)
		local all, one = world.record(folder.AttributeChanged), world.record(folder:GetAttributeChangedSignal("A"))
		folder:SetAttribute("A", 1)
		folder:SetAttribute("B", color)
		world.wait()
		folder:SetAttribute("A", nil)
		world.wait()
		expect(folder:GetAttributes()).toEqual({ B = color })
		expect({ all, #one }).toEqual({ { { "A" }, { "B" }, { "A" } }, 2 })
	end)

	documented("an attribute refuses a table, and some names", function(world)
		local folder = world.make("Folder")
		expect((pcall(folder.SetAttribute, folder, "A", {}))).toBe(false)
		for _, name in { "a b", "a@", "RBXa", string.rep("a", 101) } do
			expect((pcall(folder.SetAttribute, folder, name, 1))).toBe(false)
		end
	end)

	documented("CollectionService knows the tagged instances that are in the game", function(world)
		local service, tag = world.services:GetService("CollectionService"), world.name()
		local added = world.record(service:GetInstanceAddedSignal(tag))
		local removed = world.record(service:GetInstanceRemovedSignal(tag))
		local folder = world.make("Folder")
		folder:AddTag(tag)
		folder:AddTag(tag)
		expect({ folder:GetTags(), service:GetTagged(tag) }).toEqual({ { tag }, {} })
		folder.Parent = world.services:GetService("ServerStorage")
		expect(service:GetTagged(tag)).toEqual({ folder })
		world.wait()
		folder:RemoveTag(tag)
		world.wait()
		expect({ added, removed }).toEqual({ { { folder } }, { { folder } } })
	end)

	assumed("an enum property takes an item's name or number", function(world)
		local part, Material = world.make("Part"), world.services.Enum.Material
		part.Material = "Wood"
		expect(part.Material).toBe(Material.Wood)
		part.Material = Material.Neon.Value
		expect(part.Material).toBe(Material.Neon)
	end)

	assumed("numbers and strings stand for each other in a property, and other wrong types are errors", function(world)
		local part = world.make("Part")
		part.Name, part.Transparency = 12, "0.5"
		expect({ part.Name, part.Transparency }).toEqual({ "12", 0.5 })
		expect(canSet(part, "Transparency", "half")).toBe(false)
		expect(canSet(part, "Size", world.services.Vector2.one)).toBe(false)
		expect(canSet(part, "Material", world.services.Enum.Axis.X)).toBe(false)
	end)

	assumed("a 32-bit integer property drops a fraction, and a 64-bit one rounds it", function(world)
		local frame, value = world.make("Frame"), world.make("IntValue")
		frame.LayoutOrder, value.Value = 1.75, 1.75
		expect({ frame.LayoutOrder, value.Value }).toEqual({ 1, 2 })
	end)

	assumed("setting the value that a property already has fires nothing", function(world)
		local value = world.make("IntValue")
		local changes = world.record(value.Changed)
		value.Value = 0
		world.wait()
		expect(changes).toEqual({})
	end)

	assumed("a name is cut at 100 characters", function(world)
		local folder = world.make("Folder")
		folder.Name = string.rep("a", 101)
		expect(folder.Name).toBe(string.rep("a", 100))
	end)

	assumed("a part's Color keeps a byte for each channel, rounded down", function(world)
		local part = world.make("Part")
		part.Color = world.services.Color3.new(0.5, 0.999, 0)
		expect(part.Color).toBe(world.services.Color3.fromRGB(127, 254, 0))
	end)

	assumed("Orientation is rounded to thousandths", function(world)
		local part = world.make("Part")
		part.CFrame = world.services.CFrame.Angles(0, math.rad(12.3456), 0)
		expect(part.Orientation.Y).toBeNear(12.346, 1e-5)
	end)
end
