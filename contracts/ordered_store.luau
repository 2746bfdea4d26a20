local expect = require("@mohs").expect

local function filled(world)
	local store = world.orderedStore()
	for value, key in { "a", "b", "c", "d", "e" } do
		store:SetAsync(world.key(store, key), value * 10)
	end
	return store
end

return function(documented)
	documented("only integers are stored", function(world)
		local store = world.orderedStore()
		expect((pcall(store.SetAsync, store, world.key(store, "k"), 1.5))).toBe(false)
		expect((pcall(store.SetAsync, store, "k", "1"))).toBe(false)
		expect(store:IncrementAsync("k", 3)).toBe(3)
	end)

	documented("pages are sorted, within inclusive bounds", function(world)
		local store = filled(world)
		local pages = store:GetSortedAsync(false, 2, 20, 40)
		expect(pages:GetCurrentPage()).toEqual({ { key = "d", value = 40 }, { key = "c", value = 30 } })
		pages:AdvanceToNextPageAsync()
		expect({ pages:GetCurrentPage(), pages.IsFinished }).toEqual({ { { key = "b", value = 20 } }, true })
		store:SetAsync("e", -1)
		store:RemoveAsync("a")
		expect(store:GetSortedAsync(true, 2):GetCurrentPage()).toEqual({
			{ key = "e", value = -1 },
			{ key = "b", value = 20 },
		})
	end)

	documented("bad page sizes and bounds are refused", function(world)
		local store = world.orderedStore()
		for _, arguments in { { 101 }, { 10, 1.5 }, { 10, 5, 1 } } do
			expect((pcall(store.GetSortedAsync, store, true, table.unpack(arguments)))).toBe(false)
		end
	end)

	documented("BatchGetAsync leaves out absent keys, and fails on a standard store", function(world)
		expect(filled(world):BatchGetAsync({ "a", "z" })).toEqual({ a = { value = 10 } })
		local standard = world.store()
		expect((pcall(standard.BatchGetAsync, standard, { "a" }))).toBe(false)
	end)
end
