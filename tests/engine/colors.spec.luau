local T = require("@mohs")
local support = require("./support")
local it, expect = T.it, T.expect
local expectNear, expectError = support.expectNear, support.expectError

it("reads and writes hexadecimal", function()
	expect(Color3.fromHex("#FA0")).toBe(Color3.fromRGB(255, 170, 0))
	expect(Color3.fromRGB(236, 0, 140):ToHex()).toBe("ec008c")
	expect(Color3.new(2, -1, 0 / 0):ToHex()).toBe("ff0000")
	for byte = 0, 255 do
		expect(Color3.fromRGB(byte, 0, 0):ToHex()).toBe(string.format("%02x0000", byte))
	end
	for _, text in { "", "12345", "ggg", "-12" } do
		expectError("hex", Color3.fromHex, text)
	end
end)

it("goes round the hues", function()
	expect(Color3.fromHSV(1, 1, 1)).toBe(Color3.new(1, 0, 0))
	expectNear(Vector3.new(Color3.new(0, 1, 0):ToHSV()), Vector3.new(1 / 3, 1, 1))
	expect({ Color3.toHSV(Color3.new()) }).toEqual({ 0, 0, 0 })
	expect({ Color3.new(1, 0, 0):ToHSV() }).toEqual({ 1, 1, 1 })
end)

it("finds a BrickColor by name, number, colour and place in the palette", function()
	expect(BrickColor.new("Pastel Blue").Number).toBe(11)
	expect(BrickColor.new(0.502, 0.734, 0.859).Name).toBe("Pastel Blue")
	expect(BrickColor.palette(70).Name).toBe("Gold")
	expect(BrickColor.palette(87)).toBe(BrickColor.White())
	expectError("out of bounds", BrickColor.palette, 128)
	expect(typeof(BrickColor.random())).toBe("BrickColor")
end)

it("takes the BrickColor with the least sum of differences for the closest", function()
	expect(BrickColor.new(Color3.fromRGB(247, 6, 84)).Name).toBe("Persimmon")
end)

it("gives grey for a BrickColor that there is not", function()
	expect({ BrickColor.new(4).Name, BrickColor.new("Nope").Name }).toEqual({ "Medium stone grey", "Medium stone grey" })
end)

it("wants keypoints in order, from 0 to 1", function()
	local at = NumberSequenceKeypoint.new
	local keypoints = { at(0, 0), at(0.5, 0.5, 0.25), at(1, 1) }
	expect(NumberSequence.new(keypoints).Keypoints).toEqual(keypoints)
	expectError("at least 2", NumberSequence.new, { at(0, 0) })
	expectError("ordered by time", NumberSequence.new, { at(0, 0), at(0.6, 0), at(0.5, 0), at(1, 0) })
	expectError("must start at", NumberSequence.new, { at(0.1, 0), at(1, 0) })
	expectError("must end at", NumberSequence.new, { at(0, 0), at(0.9, 0) })
	expectError("too long", NumberSequence.new, table.create(21, at(0, 0)))
	expectError("expected 'ColorSequenceKeypoint' at index 1", ColorSequence.new, keypoints)
	expectError("invalid range", NumberRange.new, 2, 1)
end)
