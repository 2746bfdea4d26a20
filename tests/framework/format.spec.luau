--# selene: allow(mixed_table)
local T = require("@mohs")
local format = require("@mohs/format")
local it, expect = T.it, T.expect

it.each({
	{ value = 1e21, text = "1e+21" },
	{ value = 'a"\\\n\r\0\t', text = '"a\\"\\\\\\\n\\r\\000\t"' },
	{ value = {}, text = "{}" },
	{ value = { 1, "a" }, text = '{ 1, "a" }' },
	{
		value = { [false] = 0, [2] = "a", ["a b"] = 2, ["end"] = 3 },
		text = '{ [false] = 0, [2] = "a", ["a b"] = 2, end = 3 }',
	},
	{ value = { print, buffer.create(1), newproxy() }, text = '{ <function>, <buffer "\\x00">, <userdata> }' },
	{ value = vector.create(1, 2.5, 3), text = "1, 2.5, 3" },
	{ value = { at = vector.one, vector.zero }, text = "{ [1] = 0, 0, 0, at = 1, 1, 1 }" },
	{ value = { vector.one }, text = "{ <vector 1, 1, 1> }" },
	{ value = { [3] = "c", [2] = "b", [1] = "a" }, text = '{ "a", "b", "c" }' },
	{ value = table.pack(1, nil, 3), text = "{ [1] = 1, [3] = 3, n = 3 }" },
})("stores case %#", function(row)
	expect((format.snapshot(row.value))).toBe(row.text)
end)

it("marks a cycle in a message, and refuses one in a snapshot", function()
	local loop = {}
	loop.self = loop
	expect(format.value(loop)).toBe("{ self = <cycle> }")
	expect(select(2, format.snapshot(loop))).toContain("cycles")
end)

it("keeps a message short", function()
	expect(format.value({ { { { { 1 } } } } })).toBe("{ { { { {...} } } } }")
	expect(format.value(table.create(1000, 1))).toMatch("950 more }$")
	expect(utf8.len(format.value(string.rep("ż", 1000)))).toBeLessThan(200)
end)

it.each({
	{ value = { a = 1 } },
	{ value = { { { { { 1 } } } } } },
	{ value = table.create(1000, 1) },
	{ value = string.rep("x", 1000) },
})("gives both texts of case %# at once", function(row)
	expect({ format.both(row.value) }).toEqual({ format.value(row.value), format.full(row.value) })
end)
