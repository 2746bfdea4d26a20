local expect = require("@mohs").expect

return function(documented, assumed)
	documented("vectors have their arithmetic, length and products", function(world)
		local Vector2, Vector3 = world.services.Vector2, world.services.Vector3
		expect(Vector3.new(1, 2, 3) * 2 - Vector3.one).toBe(Vector3.new(1, 3, 5))
		expect(Vector3.xAxis:Cross(Vector3.yAxis)).toBe(Vector3.zAxis)
		expect(Vector3.new(0, 3, 4).Magnitude).toBe(5)
		expect(Vector2.new(1, 2):Dot(Vector2.new(3, 4))).toBe(11)
		expect({ typeof(Vector2.one), typeof(Vector3.one) }).toEqual({ "Vector2", "Vector3" })
	end)

	documented("a CFrame looks along its negative Z axis, composes and inverts", function(world)
		local CFrame, Vector3 = world.services.CFrame, world.services.Vector3
		local frame = CFrame.new(1, 2, 3) * CFrame.Angles(0, math.pi / 2, 0)
		expect(CFrame.identity.LookVector).toBe(-Vector3.zAxis)
		expect((frame * Vector3.new(0, 0, -1) - Vector3.new(0, 2, 3)).Magnitude).toBeNear(0, 1e-5)
		expect((frame * frame:Inverse()):FuzzyEq(CFrame.identity, 1e-3)).toBe(true)
		expect((CFrame.lookAt(Vector3.zero, Vector3.one).LookVector - Vector3.one.Unit).Magnitude).toBeNear(0, 1e-5)
	end)

	documented("colours convert between their forms", function(world)
		local Color3, BrickColor = world.services.Color3, world.services.BrickColor
		expect(Color3.fromRGB(255, 0, 0)).toBe(Color3.new(1, 0, 0))
		expect(Color3.fromHex("#EC008C"):ToHex():lower()).toBe("ec008c")
		expect((Color3.new(0, 1, 0):ToHSV())).toBeNear(1 / 3, 1e-6)
		expect(BrickColor.new("Bright red").Number).toBe(21)
	end)

	documented("a sequence runs from time 0 to time 1, and a range from low to high", function(world)
		local NumberSequence, Keypoint = world.services.NumberSequence, world.services.NumberSequenceKeypoint
		expect(NumberSequence.new(2, 3).Keypoints).toEqual({ Keypoint.new(0, 2), Keypoint.new(1, 3) })
		expect((pcall(NumberSequence.new, { Keypoint.new(0, 2), Keypoint.new(0.5, 3) }))).toBe(false)
		expect((pcall(world.services.NumberRange.new, 2, 1))).toBe(false)
	end)

	documented("an enum's item has a name, a value and its enum", function(world)
		local Material = world.services.Enum.Material
		expect({ Material.Wood.Name, Material.Wood.Value, Material.Wood.EnumType }).toEqual({ "Wood", 512, Material })
		expect(Material:FromName("Wood")).toBe(Material:FromValue(512))
	end)

	documented("a date is written by its tokens", function(world)
		local moment = world.services.DateTime.fromUniversalTime(1986, 9, 4, 20, 30, 25)
		expect(moment:FormatUniversalTime("LLLL", "en-us")).toBe("Thursday, September 4, 1986 8:30 PM")
		expect(moment:FormatUniversalTime("YYYY-MM-DD HH:mm:ss", "en-us")).toBe("1986-09-04 20:30:25")
	end)

	documented("the registry gives one SharedTable for a name", function(world)
		local registry, name = world.services:GetService("SharedTableRegistry"), world.name()
		registry:GetSharedTable(name).coins = 3
		expect(registry:GetSharedTable(name).coins).toBe(3)
		registry:SetSharedTable(name, nil)
		expect(registry:GetSharedTable(name).coins).toBeNil()
		registry:SetSharedTable(name, nil)
	end)

	assumed("data types hold their numbers in single precision", function(world)
		local single = string.unpack("f", string.pack("f", 0.1))
		expect(world.services.Vector2.new(0.1, 0).X).toBe(single)
		expect(world.services.CFrame.new(0.1, 0, 0).X).toBe(single)
		expect(world.services.Color3.new(0.1, 0, 0).R).toBe(single)
	end)

	assumed("tostring gives nine digits for positions, and six for colours, ranges and sequences", function(world)
		local types = world.services
		for text, value in
			{
				["0.100000001, 2"] = types.Vector2.new(0.1, 2),
				["0.100000001, 2, 3, 1, 0, 0, 0, 1, 0, 0, 0, 1"] = types.CFrame.new(0.1, 2, 3),
				["{0.100000001, 2}, {0.5, 4}"] = types.UDim2.new(0.1, 2, 0.5, 4),
				["1, 2, 3, 4"] = types.Rect.new(1, 2, 3, 4),
				["{0, 0, 0}, {1, 1, 1}"] = types.Ray.new(types.Vector3.zero, types.Vector3.one),
				["0.639216, 0, 1"] = types.Color3.fromRGB(163, 0, 255),
				["0.333333 2 "] = types.NumberRange.new(1 / 3, 2),
				["0 2 0 1 3 0 "] = types.NumberSequence.new(2, 3),
				["0 1 0 0 0 1 1 0 0 0 "] = types.ColorSequence.new(types.Color3.new(1, 0, 0)),
			}
		do
			expect(tostring(value)).toBe(text)
		end
	end)

	assumed("tostring names the fields of a Font and a TweenInfo", function(world)
		expect(tostring(world.services.Font.fromName("Arial"))).toBe(
			"Font { Family = rbxasset://fonts/families/Arial.json, Weight = Regular, Style = Normal }"
		)
		expect(tostring(world.services.TweenInfo.new())).toBe(
			"Time:1 DelayTime:0 RepeatCount:0 Reverses:False EasingDirection:Out EasingStyle:Quad"
		)
	end)

	documented("red's hue is 1", function(world)
		expect({ world.services.Color3.new(1, 0, 0):ToHSV() }).toEqual({ 1, 1, 1 })
	end)

	assumed("UDim2:Lerp rounds offsets to the nearest", function(world)
		local UDim2 = world.services.UDim2
		expect(UDim2.new():Lerp(UDim2.fromOffset(7, -7), 0.25)).toBe(UDim2.fromOffset(2, -2))
	end)

	assumed("an int16 vector rounds down when divided by a vector, and toward zero by a number", function(world)
		local new = world.services.Vector2int16.new
		expect(new(7, -7) / new(2, 2)).toBe(new(3, -4))
		expect(new(7, -7) / 2).toBe(new(3, -3))
	end)

	assumed("a bindable passes a copy of a Font", function(world)
		local bindable, font = world.make("BindableEvent"), world.services.Font.fromName("Arial")
		local calls = world.record(bindable.Event)
		bindable:Fire(font)
		world.wait()
		font.Bold = true
		expect(calls[1][1].Bold).toBe(false)
	end)

	assumed("a data store refuses a data type, and JSONEncode writes null for one", function(world)
		local store, value = world.store(), { world.services.Vector3.one, world.services.CFrame.identity }
		expect((pcall(store.SetAsync, store, world.key(store, "a"), value))).toBe(false)
		expect(world.services:GetService("HttpService"):JSONEncode(value)).toBe("[null,null]")
	end)
end
