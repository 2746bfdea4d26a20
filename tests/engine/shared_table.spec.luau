local T = require("@mohs")
local support = require("./support")
local it, expect = T.it, T.expect
local expectError, assign = support.expectError, support.assign

it("is made from a table, and so are the tables in it", function()
	local shared = SharedTable.new({ x = 1, z = { "a", "b" }, color = Color3.new(1, 0, 0) })
	expect({ typeof(shared.z), shared.z[2], shared.color }).toEqual({ "SharedTable", "b", Color3.new(1, 0, 0) })
	expect(SharedTable.new() == SharedTable.new()).toBe(false)
end)

it("counts and iterates its elements", function()
	local shared = SharedTable.new({ "a", "b", "c" })
	shared[2] = nil
	shared[2] = nil
	shared[0] = "zero"
	shared[1] = "one"
	-- selene: allow(manual_table_clone)
	local seen = {}
	for key, value in shared do
		seen[key] = value
	end
	expect(seen).toEqual({ [0] = "zero", [1] = "one", [3] = "c" })
	expect(SharedTable.size(shared)).toBe(3)
	SharedTable.clear(shared)
	expect(SharedTable.size(shared)).toBe(0)
end)

it("refuses keys and values that cannot be shared", function()
	local shared = SharedTable.new()
	for _, key in { -1, 1.5, 2 ^ 32, true } do
		expectError("key must be", assign, shared, key, 1)
	end
	expectError("type function", assign, shared, "a", print)
	expectError("cannot hold", assign, shared, "a", Instance.new("Folder"))
	local cycle = {}
	cycle.self = cycle
	expectError("holds itself", SharedTable.new, cycle)
	expect(SharedTable.size(shared)).toBe(0)
end)

it("clones shallowly or deeply, cycles included", function()
	local shared = SharedTable.new({ inner = { n = 1 } })
	shared.inner.outer = shared
	expect(SharedTable.clone(shared).inner == shared.inner).toBe(true)

	local deep = SharedTable.cloneAndFreeze(shared, true)
	expect({ deep.inner == shared.inner, deep.inner.outer == deep, deep.inner.n }).toEqual({ false, true, 1 })
	expectError("frozen", assign, deep.inner, "n", 2)
	expectError("frozen", SharedTable.clear, deep)
	expect(SharedTable.isFrozen(SharedTable.clone(deep))).toBe(false)
end)

it("increments and updates", function()
	local shared = SharedTable.new({ n = 1 })
	expect(SharedTable.increment(shared, "n", 2)).toBe(1)
	SharedTable.update(shared, "n", function(n)
		return n * 10
	end)
	expect(shared.n).toBe(30)
	expectError("not a number", SharedTable.increment, shared, "missing", 1)
end)

it("the registry makes, replaces and forgets tables, for its own server alone", function()
	local registry = game:GetService("SharedTableRegistry")
	local made, other = registry:GetSharedTable("a"), SharedTable.new({ 1 })
	expect(SharedTable.size(made)).toBe(0)
	expect(registry:GetSharedTable("a")).toBe(made)
	registry:SetSharedTable("a", other)
	expect(registry:GetSharedTable("a")).toBe(other)
	local elsewhere = require("@mohs/sim").current().universe:server():GetService("SharedTableRegistry")
	expect(elsewhere:GetSharedTable("a")).never.toBe(other)
	registry:SetSharedTable("a", nil)
	expect(SharedTable.size(registry:GetSharedTable("a"))).toBe(0)
	expect(function()
		registry:SetSharedTable("a", {})
	end).toThrow("SharedTable expected")
end)
