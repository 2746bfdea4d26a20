--# selene: allow(mixed_table)
local Data = require("@mohs/data")
local Sim = require("@mohs/sim")
local T = require("@mohs")
local expect = T.expect

local universe

local function open(options, server)
	options = table.clone(options or {})
	options.name, options.services = "P", server or universe:server()
	options.template = options.template or { coins = 0, stats = { level = 1 }, items = {} }
	return Data.Profile.store(options), options.services
end

local function it(name, body)
	T.it(name, function()
		universe = Sim.universe()
		universe.clock:run(body)
	end)
end

local function kindOf(outcome)
	return outcome.error and outcome.error.kind
end

local function storedCoins()
	return universe:peek("P", "k").data.coins
end

T.describe("changes", function()
	it("reach nested fields and arrays, and leave earlier reads as they were", function()
		local profile = open():load("k").profile
		local before = profile:get()
		profile:increment("stats.level")
		profile:decrement("coins", 2)
		profile:append("items", "axe")
		profile:insert("items", 1, "bow")
		profile:set("items.2", "sword")
		profile:merge("settings", { music = false, old = 1 })
		profile:remove("settings.old")
		profile:append("items", "junk")
		profile:remove("items", 3)
		expect(profile:get()).toEqual({
			coins = -2,
			stats = { level = 2 },
			items = { "bow", "sword" },
			settings = { music = false },
		})
		expect(before).toEqual({ coins = 0, stats = { level = 1 }, items = {} })
		expect(table.isfrozen(profile:get("items"))).toBe(true)
	end)

	it("are refused where a data store would lose them", function()
		local profile, cycle = open():load("k").profile, {}
		cycle.self = cycle
		profile:set("items", { "a", "b" })
		for _, value in { print, 0 / 0, math.huge, "\255", { 1, key = 2 }, { [5] = 1 }, cycle } do
			expect(kindOf(profile:set("coins", value))).toBe("invalidData")
		end
		for _, path in { "items.name", "items.4", "coins.inner", "" } do
			expect(kindOf(profile:set(path, 1))).toBe("invalidData")
		end
		expect(kindOf(profile:remove("items.1"))).toBe("invalidData")
		expect(profile:get()).toEqual({ coins = 0, stats = { level = 1 }, items = { "a", "b" } })
	end)

	it("in a transaction happen all or not at all", function()
		local profile = open():load("k").profile
		for kind, spoil in
			{
				aborted = error,
				invalidData = function(changes)
					changes:increment("stats")
				end,
			}
		do
			expect(kindOf(profile:transact(function(changes)
				changes:increment("coins")
				spoil(changes)
			end))).toBe(kind)
		end
		expect(profile:get("coins")).toBe(0)
	end)
end)

T.describe("the lock", function()
	it("is handed over with the holder's last changes", function()
		local lost = {}
		local first = open({
			onSessionLost = function(profile)
				table.insert(lost, profile.state)
			end,
		}):load("k").profile
		first:set("coins", 5)
		expect(open():load("k").profile:get("coins")).toBe(5)
		expect(universe.clock:now()).toBeLessThan(5)
		expect({ lost, kindOf(first:set("coins", 6)) }).toEqual({ { "released" }, "closed" })
	end)

	it("is taken from a holder that does not answer, which then writes nothing and kicks its player", function()
		local store, server = open({ handoff = false })
		server:join(7)
		local first = store:load("k", { userId = 7 }).profile
		local second = open():load("k").profile
		expect(universe.clock:now()).toBeGreaterThan(40)
		second:set("coins", 2)
		second:save()
		first:set("coins", 1)
		expect({ kindOf(first:save()), first.state, kindOf(first:release()), storedCoins() }).toEqual({
			"lost",
			"lost",
			"lost",
			2,
		})
		expect(#universe.kicks).toBe(1)
	end)

	it("is not taken under the policies wait and fail, until it expires", function()
		local store, server = open()
		store:load("k")
		server:crash()
		expect(kindOf(open({ stealPolicy = "fail" }):load("k"))).toBe("leaseHeld")
		expect(kindOf(open({ stealPolicy = "wait" }):load("k"))).toBe("leaseHeld")
		universe.clock:wait(300)
		expect(open({ stealPolicy = "wait" }):load("k").ok).toBe(true)
	end)

	it("is kept alive by autosaves, and one server cannot load a key twice", function()
		local store = open({ handoff = false })
		store:load("k")
		universe.clock:wait(1000)
		expect(kindOf(store:load("k"))).toBe("alreadyLoaded")
		expect(kindOf(open({ stealPolicy = "wait" }):load("k"))).toBe("leaseHeld")
	end)

	it("stays with a profile whose release failed", function()
		local store, server = open()
		local profile = store:load("k").profile
		server:inject({ method = "update", fault = { code = 502 }, times = 5 })
		expect({ kindOf(profile:release()), profile.state, profile:release().ok }).toEqual({ "adapter", "active", true })
	end)

	it("is known to have been released even if another server holds it by the retry", function()
		local store, server = open()
		local profile = store:load("k").profile
		server:inject({ method = "update", fault = { landed = 501 }, times = 1 })
		server:inject({ method = "update", fault = { latency = 5 }, times = 1 })
		local other, otherServer = open()
		otherServer.task.delay(1, other.load, other, "k")
		expect(profile:release().ok).toBe(true)
		expect(universe:peek("P", "k").lease.jobId).toBe(otherServer.JobId)
	end)
end)

T.describe("stored data", function()
	local function doubled(data)
		data.coins *= 2
		return data
	end

	it("of format 1 opens whole, is migrated once, and gets the template's new fields", function()
		universe:put("P", "k", {
			mohsData = 1,
			schema = 1,
			data = { coins = 3, stats = {}, extra = "kept" },
			receipts = { "r" },
			released = {},
		})
		for _ = 1, 2 do
			local profile = open({ migrations = { error, doubled } }):load("k").profile
			expect(profile:get()).toEqual({ coins = 6, stats = { level = 1 }, items = {}, extra = "kept" })
			profile:release()
		end
		expect(universe:peek("P", "k").receipts).toEqual({ "r" })
	end)

	it("that cannot be read is never overwritten", function()
		local sound = { mohsData = 1, schema = 0, data = { coins = 1 }, receipts = {}, released = {} }
		local function with(field, value)
			local record = table.clone(sound)
			record[field] = value
			return record
		end
		for _, case in
			{
				{ "text", "corrupt" },
				{ { coins = 1 }, "corrupt" },
				{ with("data", 5), "corrupt" },
				{ with("lease", true), "corrupt" },
				{ with("mohsData", 2), "newerData" },
				{ with("schema", 2), "newerData" },
				{ sound, "migrationFailed" },
			}
		do
			universe:put("P", "k", case[1])
			expect(kindOf(open({ migrations = { error } }):load("k"))).toBe(case[2])
			expect(universe:peek("P", "k")).toEqual(case[1])
		end
	end)

	it("keeps its user ids and metadata", function()
		local store, server = open()
		store:load("k", { userId = 7 }).profile:release()
		local dataStore = server:GetService("DataStoreService"):GetDataStore("P")
		dataStore:UpdateAsync("k", function(record, keyInfo)
			return record, keyInfo:GetUserIds(), { note = "x" }
		end)
		open():load("k").profile:release()
		universe.clock:wait(5)
		local _, keyInfo = dataStore:GetAsync("k")
		expect({ keyInfo:GetUserIds(), keyInfo:GetMetadata() }).toEqual({ { 7 }, { note = "x" } })
	end)

	it("that is too large is reported, and not retried", function()
		local profile = open():load("k").profile
		profile:set("coins", string.rep("x", 5e6))
		local started = universe.clock:now()
		expect(kindOf(profile:save())).toBe("tooLarge")
		expect(universe.clock:now() - started).toBeLessThan(0.2)
	end)
end)

it("waits for budget instead of overflowing the queue", function()
	local store, server = open()
	local loaded = 0
	server:setBudget("standardWrite", 0, 5)
	for index = 1, 50 do
		server:spawn(function()
			local outcome = store:load(`k{index}`)
			loaded += if outcome.ok then 1 else 0
		end)
	end
	universe.clock:wait(11)
	expect(loaded).toBe(50)
end)

it("saves on shutdown through an outage, and lets go of a load that was under way", function()
	local store, server = open()
	store:load("k").profile:set("coins", 9)
	server:inject({ method = "update", key = "k", fault = { code = 502 }, times = 12 })
	server:spawn(store.load, store, "late")
	server:shutdown()
	expect({ storedCoins(), universe:peek("P", "k").lease, universe:peek("P", "late").lease }).toEqual({ 9 })
end)

it("names an option that it does not know", function()
	expect(function()
		open({ autosave = 5 })
	end).toThrow('no option "autosave"')
end)
