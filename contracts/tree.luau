local expect = require("@mohs").expect

return function(documented, assumed)
	documented("a move tells the old parent, the new one and the descendants", function(world)
		local old, new = world.make("Folder"), world.make("Folder")
		local moved = world.make("Folder", old)
		local inner = world.make("Folder", moved)
		local removing, removed = world.record(old.DescendantRemoving), world.record(old.ChildRemoved)
		local children, descendants = world.record(new.ChildAdded), world.record(new.DescendantAdded)
		local ancestry = world.record(inner.AncestryChanged)
		moved.Parent = new
		world.wait()
		expect(removing).toEqual({ { moved }, { inner } })
		expect({ removed, children, ancestry }).toEqual({ { { moved } }, { { moved } }, { { moved, new } } })
		expect(descendants).toHaveLength(2)
	end)

	documented("Clone copies what is Archivable, and points references at the copies", function(world)
		local root, outside = world.make("Folder", world.make("Folder")), world.make("Folder")
		local inward, outward = world.make("ObjectValue", root), world.make("ObjectValue", root)
		inward.Name, inward.Value, outward.Name, outward.Value = "In", root, "Out", outside
		local skipped = world.make("Folder", root)
		skipped.Archivable = false
		local copy = root:Clone()
		expect({ #copy:GetChildren(), copy.In.Value, copy.Out.Value }).toEqual({ 2, copy, outside })
		expect(copy.Parent).toBeNil()
		expect(skipped:Clone()).toBeNil()
	end)

	documented("Destroy announces itself, takes the children, disconnects and locks Parent", function(world)
		local parent = world.make("Folder")
		local folder = world.make("Folder", parent)
		local child = world.make("Folder", folder)
		local destroying, connection = world.record(child.Destroying), folder.ChildAdded:Connect(function() end)
		folder:Destroy()
		world.wait()
		expect({ #destroying, #parent:GetChildren(), connection.Connected }).toEqual({ 1, 0, false })
		expect(child.Parent).toBeNil()
		expect(function()
			folder.Parent = parent
		end).toThrow()
	end)

	documented("WaitForChild waits for a child, or gives up after its time", function(world)
		local folder = world.make("Folder")
		world.services.task.delay(0.1, world.make, "Model", folder)
		expect(folder:WaitForChild("Model", 5).ClassName).toBe("Model")
		expect(folder:WaitForChild("Nothing", 0.1)).toBeNil()
	end)

	documented("QueryDescendants finds by class, tag, name, property, attribute and relation", function(world)
		local root = world.make("Folder")
		local model = world.make("Model", root)
		local part = world.make("Part", model)
		part.CanCollide = false
		part:AddTag("Apple")
		part:SetAttribute("Variety", "Fuji")
		for _, selector in { "BasePart", "Model > .Apple", "#Part[$Variety = Fuji]", "[CanCollide = false]" } do
			expect(root:QueryDescendants(selector)).toEqual({ part })
		end
		for _, selector in { "> Instance", ":not([$Variety])", ":has(> Part)", "Tool, Model" } do
			expect(root:QueryDescendants(selector)).toEqual({ model })
		end
	end)

	assumed("QueryDescendants gives each instance once, in the order of GetDescendants", function(world)
		local root = world.make("Folder")
		world.make("Part", world.make("Model", root))
		expect(root:QueryDescendants("Part, Model, PVInstance")).toEqual(root:GetDescendants())
	end)

	assumed("a move fires ChildRemoved, ChildAdded, DescendantAdded and AncestryChanged in that order", function(world)
		local old, new, order = world.make("Folder"), world.make("Folder"), {}
		local moved = world.make("Folder", old)
		for event, owner in { ChildRemoved = old, ChildAdded = new, DescendantAdded = new, AncestryChanged = moved } do
			owner[event]:Connect(function()
				table.insert(order, event)
			end)
		end
		moved.Parent = new
		world.wait()
		expect(order).toEqual({ "ChildRemoved", "ChildAdded", "DescendantAdded", "AncestryChanged" })
	end)

	assumed("a clone has the original's attributes and tags", function(world)
		local folder = world.make("Folder")
		folder:SetAttribute("A", 1)
		folder:AddTag("B")
		local copy = folder:Clone()
		expect({ copy:GetAttributes(), copy:GetTags() }).toEqual({ { A = 1 }, { "B" } })
	end)
end
