--# selene: allow(mixed_table)
local expect = require("@mohs").expect

local function fieldOfEach(pages, field)
	local values = {}
	while true do
		for _, item in pages:GetCurrentPage() do
			table.insert(values, item[field])
		end
		if pages.IsFinished then
			return values
		end
		pages:AdvanceToNextPageAsync()
	end
end

local function roundTrip(world, value)
	local store = world.store()
	store:SetAsync(world.key(store, "k"), value)
	return (store:GetAsync("k", world.uncached))
end

return function(documented, assumed)
	documented("equal arguments give the same store, and scopes are apart", function(world)
		local name = world.name()
		local store = world.store(name)
		expect(world.store(name, "global")).toBe(store)
		store:SetAsync(world.key(store, "k"), 1)
		expect((world.store(name, "other"):GetAsync("k"))).toBeNil()
	end)

	documented("an absent key reads as two nils", function(world)
		local value, keyInfo = world.store():GetAsync("k")
		expect(value).toBeNil()
		expect(keyInfo).toBeNil()
	end)

	documented("a write keeps its version, times, user ids and metadata", function(world)
		local store, options = world.store(), world.services.Instance.new("DataStoreSetOptions")
		options:SetMetadata({ rarity = "rare" })
		local version = store:SetAsync(world.key(store, "k"), { coins = 1 }, { 7 }, options)
		local value, keyInfo = store:GetAsync("k", world.uncached)
		expect({ value, keyInfo.Version, keyInfo:GetUserIds(), keyInfo:GetMetadata() }).toEqual({
			{ coins = 1 },
			version,
			{ 7 },
			{ rarity = "rare" },
		})
		expect(math.abs(keyInfo.UpdatedTime / 1000 - world.services.os.time())).toBeLessThan(60)
		expect(keyInfo.CreatedTime).toBeLessThanOrEqual(keyInfo.UpdatedTime)
		expect(store:GetVersionAsync("k", version)).toEqual({ coins = 1 })
	end)

	documented("an update that leaves out user ids and metadata erases them", function(world)
		local store = world.store()
		local _, first = store:UpdateAsync(world.key(store, "k"), function()
			return 1, { 7 }, { tag = "x" }
		end)
		local value, second = store:UpdateAsync("k", function(old, keyInfo)
			return old + #keyInfo:GetUserIds()
		end)
		expect(first:GetMetadata()).toEqual({ tag = "x" })
		expect({ value, second:GetUserIds(), second:GetMetadata() }).toEqual({ 2, {}, {} })
	end)

	documented("a callback that returns nil writes nothing", function(world)
		local store = world.store()
		local version = store:SetAsync(world.key(store, "k"), 1)
		store:UpdateAsync("k", function() end)
		expect(select(2, store:GetAsync("k", world.uncached)).Version).toBe(version)
	end)

	assumed("a cancelled update returns nil", function(world)
		local store = world.store()
		store:SetAsync(world.key(store, "k"), 1)
		expect((store:UpdateAsync("k", function() end))).toBeNil()
	end)

	assumed("updates from two threads of one server both count", function(world)
		local store, done = world.store(), 0
		world.key(store, "k")
		for _ = 1, 2 do
			world.services.task.spawn(function()
				store:UpdateAsync("k", function(old)
					return (old or 0) + 1
				end)
				done += 1
			end)
		end
		while done < 2 do
			world.wait(0.1)
		end
		expect((store:GetAsync("k", world.uncached))).toBe(2)
	end)

	documented("IncrementAsync adds to an integer, and to nothing else", function(world)
		local store = world.store()
		expect((store:IncrementAsync(world.key(store, "k")))).toBe(1)
		expect((store:IncrementAsync("k", -5))).toBe(-4)
		store:SetAsync("k", "text")
		expect((pcall(store.IncrementAsync, store, "k"))).toBe(false)
	end)

	documented("RemoveAsync returns the old value and leaves a tombstone", function(world)
		local store = world.store()
		local version = store:SetAsync(world.key(store, "k"), 5)
		expect((store:RemoveAsync("k"))).toBe(5)
		expect((store:GetVersionAsync("k", version))).toBe(5)
		expect((store:RemoveAsync("k"))).toBeNil()
		expect(store:ListVersionsAsync("k", world.services.Enum.SortDirection.Descending):GetCurrentPage()[1].IsDeleted).toBe(
			true
		)
		expect(fieldOfEach(store:ListKeysAsync(), "KeyName")).toEqual({ "k" })
		expect(fieldOfEach(store:ListKeysAsync("", 0, "", true), "KeyName")).toEqual({})
	end)

	documented("each store object caches a read for four seconds", function(world)
		local name, options = world.name(), world.services.Instance.new("DataStoreOptions")
		options.AllScopes = true
		local reader, writer = world.store(name), world.store(name, "", options)
		writer:SetAsync(world.key(writer, "global/k"), "old")
		reader:GetAsync("k")
		writer:SetAsync("global/k", "new")
		expect((reader:GetAsync("k"))).toBe("old")
		world.wait(4.5)
		expect((reader:GetAsync("k"))).toBe("new")
		writer:SetAsync("global/k", "newer")
		expect((reader:GetAsync("k", world.uncached))).toBe("newer")
	end)

	assumed("a write fills the cache even if the key was never read", function(world)
		local name, options = world.name(), world.services.Instance.new("DataStoreOptions")
		options.AllScopes = true
		local store = world.store(name)
		store:SetAsync(world.key(store, "k"), "mine")
		world.store(name, "", options):SetAsync("global/k", "theirs")
		expect((store:GetAsync("k"))).toBe("mine")
	end)

	assumed("a version that was replaced within its hour reads as nil, and an unknown one fails", function(world)
		local store = world.store()
		local untilNextHour = 3600 - world.services.os.time() % 3600
		world.wait(if untilNextHour < 20 then untilNextHour + 1 else 0)
		local first = store:SetAsync(world.key(store, "k"), 1)
		local second = store:SetAsync("k", 2)
		expect(fieldOfEach(store:ListVersionsAsync("k"), "Version")).toEqual({ second })
		expect((store:GetVersionAsync("k", first))).toBeNil()
		expect(function()
			store:GetVersionAsync("k", "nonsense")
		end).toThrow("not valid")
	end)

	documented("GetVersionAtTimeAsync reads the past, and refuses the far future", function(world)
		local store = world.store()
		store:SetAsync(world.key(store, "k"), 1)
		local written = select(2, store:GetAsync("k", world.uncached)).UpdatedTime
		expect((store:GetVersionAtTimeAsync("k", written + 1))).toBe(1)
		expect((store:GetVersionAtTimeAsync("k", written - 60000))).toBeNil()
		expect((pcall(store.GetVersionAtTimeAsync, store, "k", written + 3600000))).toBe(false)
	end)

	documented("keys and stores are listed by prefix, a page at a time", function(world)
		local name = world.name()
		local store = world.store(name)
		for _, key in { "a1", "a2", "a3", "b" } do
			store:SetAsync(world.key(store, key), true)
		end
		local pages = store:ListKeysAsync("a", 2)
		expect(store:ListKeysAsync("a", 2, pages.Cursor):GetCurrentPage()[1].KeyName).toBe("a3")
		expect(fieldOfEach(pages, "KeyName")).toEqual({ "a1", "a2", "a3" })
		expect((pcall(pages.AdvanceToNextPageAsync, pages))).toBe(false)
		expect(fieldOfEach(world.services:GetService("DataStoreService"):ListDataStoresAsync(name), "DataStoreName")).toEqual({
			name,
		})
	end)

	documented("values pass through JSON", function(world)
		local value = roundTrip(world, {
			text = 'żółć "\n',
			number = 0.1,
			mixed = { "item", key = "lost" },
			sparse = { [5] = true },
			bytes = buffer.fromstring("\0\255ab"),
		})
		expect(buffer.tostring(value.bytes)).toBe("\0\255ab")
		value.bytes = nil
		expect(value).toEqual({ text = 'żółć "\n', number = 0.1, mixed = { "item" }, sparse = { ["5"] = true } })
	end)

	assumed("a metatable and the items after a hole are lost", function(world)
		local value = roundTrip(world, setmetatable({ [1] = "a", [3] = "c" }, {}))
		expect(value).toEqual({ "a" })
		expect(getmetatable(value)).toBeNil()
	end)

	documented("bad keys and values are refused", function(world)
		local store, cycle = world.store(), {}
		cycle.self = cycle
		world.key(store, "k")
		for _, case in
			{
				{ "", 1 },
				{ string.rep("k", 51), 1 },
				-- The limit is on `string.len`.
				{ string.rep("ż", 26), 1 },
				{ "k", "\255" },
				{ "k", cycle },
				{ "k", string.rep("x", 4194304) },
			}
		do
			expect((pcall(store.SetAsync, store, case[1], case[2]))).toBe(false)
		end
		expect((store:GetAsync("k", world.uncached))).toBeNil()
	end)

	assumed("an error's text starts with its code", function(world)
		local store = world.store()
		expect(select(2, pcall(store.GetAsync, store, ""))).toMatch("^101: ")
	end)

	assumed("a function inside a value, or a fifth user id, is refused", function(world)
		local store = world.store()
		expect((pcall(store.SetAsync, store, world.key(store, "k"), { print }))).toBe(false)
		expect((pcall(store.SetAsync, store, "k", 1, { 1, 2, 3, 4, 5 }))).toBe(false)
	end)

	documented("metadata is limited to 300 characters", function(world)
		local store = world.store()
		expect(function()
			store:UpdateAsync(world.key(store, "k"), function()
				return 1, {}, { a = string.rep("x", 200), b = string.rep("x", 200) }
			end)
		end).toThrow("511")
	end)

	documented("the budget of ordered lists reads as zero, and that of updates cannot be set", function(world)
		local service, types = world.services:GetService("DataStoreService"), world.services.Enum.DataStoreRequestType
		expect(service:GetRequestBudgetForRequestType(types.OrderedList)).toBe(0)
		expect((pcall(service.SetRateLimitForRequestType, service, types.UpdateAsync, 10, 10))).toBe(false)
	end)
end
