local expect = require("@mohs").expect

-- Whatever a failed contract leaves behind is gone after this many seconds.
local LIFE = 60

local function open(world, method, ...)
	local service = world.services:GetService("MemoryStoreService")
	return service[method](service, world.name(), ...)
end

local function keysOf(items)
	local keys = {}
	for index, item in items do
		keys[index] = item.key
	end
	return table.concat(keys)
end

return function(documented)
	documented("a map says whether a write replaced something, and forgets what has expired", function(world)
		local map = open(world, "GetHashMap")
		expect(map:SetAsync(world.key(map, "k"), { 1 }, LIFE)).toBe(false)
		expect(map:SetAsync("k", { 2 }, 3)).toBe(true)
		expect(map:GetAsync("k")).toEqual({ 2 })
		world.wait(5)
		expect(map:GetAsync("k")).toBeNil()
	end)

	documented("an update returns its result, and nil cancels it", function(world)
		local map = open(world, "GetSortedMap")
		local value, sortKey = map:UpdateAsync(world.key(map, "k"), function(old)
			return (old or 0) + 1, 9
		end, LIFE)
		expect({ value, sortKey }).toEqual({ 1, 9 })
		expect((map:UpdateAsync("k", function() end, LIFE))).toBeNil()
		expect({ map:GetAsync("k") }).toEqual({ 1, 9 })
	end)

	documented("a hash map lists all its items", function(world)
		local map, seen = open(world, "GetHashMap"), {}
		for index = 1, 5 do
			map:SetAsync(world.key(map, `k{index}`), index, LIFE)
		end
		local pages = map:ListItemsAsync(2)
		repeat
			for _, item in pages:GetCurrentPage() do
				seen[item.value] = item.key
			end
		until pages.IsFinished or pages:AdvanceToNextPageAsync()
		expect(seen).toEqual({ "k1", "k2", "k3", "k4", "k5" })
	end)

	documented(
		"a sorted map puts numbers, then strings, then items with no sort key, with exclusive bounds",
		function(world)
			local map, directions = open(world, "GetSortedMap"), world.services.Enum.SortDirection
			for key, sortKey in { e = 2, d = 10, c = 10, b = "x" } do
				map:SetAsync(world.key(map, key), true, LIFE, sortKey)
			end
			map:SetAsync(world.key(map, "a"), true, LIFE)
			expect(keysOf(map:GetRangeAsync(directions.Ascending, 10))).toBe("ecdba")
			expect(keysOf(map:GetRangeAsync(directions.Descending, 2))).toBe("ab")
			expect(keysOf(map:GetRangeAsync(directions.Ascending, 10, { key = "c", sortKey = 10 }, { key = "a" }))).toBe(
				"db"
			)
			expect(map:GetSizeAsync()).toBe(5)
		end
	)

	documented("a queue gives the highest priority first, and hides what was read until it is removed", function(world)
		local queue = open(world, "GetQueue", 3)
		queue:AddAsync("first", LIFE)
		queue:AddAsync("second", LIFE)
		queue:AddAsync("urgent", LIFE, 5)
		local values, late = queue:ReadAsync(2, false, 0)
		expect(values).toEqual({ "urgent", "first" })
		expect({ queue:GetSizeAsync(), queue:GetSizeAsync(true) }).toEqual({ 3, 1 })

		world.wait(5)
		queue:RemoveAsync(late)
		local again, id = queue:ReadAsync(3, true, 0)
		queue:RemoveAsync(id)
		expect(again).toEqual({ "urgent", "first", "second" })
		expect(queue:GetSizeAsync()).toBe(0)
	end)

	documented("a read waits for items", function(world)
		local queue = open(world, "GetQueue")
		world.services.task.delay(3, queue.AddAsync, queue, "late", LIFE)
		local values, id = queue:ReadAsync(1, false, 20)
		queue:RemoveAsync(id)
		expect(values).toEqual({ "late" })
	end)

	documented("keys, values and expirations are limited", function(world)
		local map = open(world, "GetHashMap")
		for _, case in { { string.rep("k", 129), 1, LIFE }, { "k", string.rep("x", 33000), LIFE }, { "k", 1, 3888001 } } do
			expect((pcall(map.SetAsync, map, table.unpack(case)))).toBe(false)
		end
	end)
end
