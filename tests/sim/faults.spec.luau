local Sim = require("@mohs/sim")
local T = require("@mohs")
local it, expect = T.it, T.expect

local universe, server, store
T.beforeEach(function()
	universe = Sim.universe()
	server = universe:server()
	store = server:GetService("DataStoreService"):GetDataStore("S")
end)

local function add(old)
	return (old or 0) + 1
end

local function errorOf(object, method, ...)
	local succeeded, message = universe.clock:run(pcall, object[method], object, ...)
	return if succeeded then "none" else string.match(message, "^[^:]+")
end

it("throttles each method with its own code", function()
	server:inject({ fault = "throttle" })
	local map = server:GetService("MemoryStoreService"):GetHashMap("M")
	expect({
		errorOf(store, "GetAsync", "k"),
		errorOf(store, "SetAsync", "k", 1),
		errorOf(store, "IncrementAsync", "k"),
		errorOf(store, "UpdateAsync", "k", add),
		errorOf(store, "RemoveAsync", "k"),
		errorOf(map, "GetAsync", "k"),
	}).toEqual({ "301", "302", "303", "304", "306", "RequestThrottled" })
	server:clearFaults()
	expect(errorOf(store, "SetAsync", "k", 1)).toBe("none")
end)

it("matches by service, store, method and whole key", function()
	server:inject({
		service = "dataStore",
		store = "S",
		method = "SetAsync",
		key = "p%d",
		fault = { code = "KeyThrottled" },
	})
	local service = server:GetService("DataStoreService")
	expect({
		errorOf(store, "SetAsync", "p1", 1),
		errorOf(store, "SetAsync", "p12", 1),
		errorOf(store, "GetAsync", "p1"),
		errorOf(service:GetDataStore("T"), "SetAsync", "p1", 1),
		errorOf(service:GetOrderedDataStore("S"), "SetAsync", "p1", 1),
		errorOf(universe:server():GetService("DataStoreService"):GetDataStore("S"), "SetAsync", "p1", 1),
	}).toEqual({ "KeyThrottled", "none", "none", "none", "none", "none" })
end)

it("lands a write that it reports as failed, and keeps it out of the cache", function()
	server:inject({ fault = { landed = 504 }, times = 1 })
	expect(errorOf(store, "GetAsync", "k")).toBe("none")
	expect(errorOf(store, "IncrementAsync", "k")).toBe("504")
	expect(universe:peek("S", "k")).toBe(1)
	expect((store:GetAsync("k"))).toBeNil()
end)

it("delays a call, so that a later one overtakes it", function()
	server:inject({ fault = { latency = 3 }, times = 1 })
	server:spawn(store.SetAsync, store, "k", "first")
	server:spawn(store.SetAsync, store, "k", "second")
	universe.clock:advance(3)
	expect(universe:peek("S", "k")).toBe("second")
	universe.clock:advance(1)
	expect(universe:peek("S", "k")).toBe("first")
end)

it.each({ { false, { 10 } }, { true, { 0, 10 } } })(
	"lets another server write first (rerun: %s)",
	function(rerun, expected)
		local seen = {}
		universe:put("S", "k", 0)
		local function foreignWrite(old)
			return old + 10
		end
		server:inject({ fault = { foreignWrite = foreignWrite, rerun = rerun }, times = 1 })
		store:UpdateAsync("k", function(old)
			table.insert(seen, old)
			return old + 1
		end)
		expect({ seen, universe:peek("S", "k") }).toEqual({ expected, 11 })
	end
)

it.each({
	{ { fault = "explode" }, "fault must be" },
	{ { method = "get" }, "fault must be" },
	{ { fault = {} }, "exactly one" },
	{ { fault = { code = 502, latency = 1 } }, "exactly one" },
	{ { fault = { code = 5.5 } }, "code must be" },
	{ { fault = { rerun = true } }, "foreignWrite must be" },
	{ { method = "updat", fault = "throttle" }, 'Did you mean "update"?' },
	{ { service = "dataStores", fault = "throttle" }, "unknown service" },
	{ { time = 1, fault = "throttle" }, 'Did you mean "times"?' },
	{ { times = 0, fault = "throttle" }, "times must be" },
	{ { key = "[a", fault = "throttle" }, "no valid Luau pattern" },
	{ { key = "a%", fault = "throttle" }, "no valid Luau pattern" },
	{ { service = "queue", method = "update", fault = "throttle" }, "can never fire" },
	{ { method = "get", fault = { landed = 501 } }, "can never fire" },
})("refuses malformed rule %#", function(rule, message)
	expect(function()
		server:inject(rule)
	end).toThrow(message)
end)

it("lets a write that was sent land after a crash, but not an update that was only begun", function()
	local finished = false
	server:spawn(function()
		store:SetAsync("sent", 1)
		finished = true
	end)
	server:spawn(store.UpdateAsync, store, "begun", add)
	server:crash()
	universe.clock:advance(5)
	expect({ sent = universe:peek("S", "sent"), begun = universe:peek("S", "begun"), finished = finished }).toEqual({
		sent = 1,
		finished = false,
	})
end)

it("reports a callback's error apart from the caller, and one that yields", function()
	expect(function()
		universe.clock:run(store.UpdateAsync, store, "k", task.wait)
	end).toThrow("may not yield")
end)

T.describe("budgets", function()
	local function writeMany(count)
		local tally = { done = 0, errors = {} }
		for index = 1, count do
			server:spawn(function()
				local succeeded, message = pcall(store.SetAsync, store, `k{index}`, 1)
				tally.done += if succeeded then 1 else 0
				table.insert(tally.errors, if succeeded then nil else string.match(message, "^%w+"))
			end)
		end
		return tally
	end

	it("grow with players, and are not spent on a cached read", function()
		local service = server:GetService("DataStoreService")
		server:join(1)
		store:GetAsync("k")
		store:GetAsync("k")
		expect(service:GetRequestBudgetForRequestType(server.Enum.DataStoreRequestType.GetAsync)).toBe(99)
	end)

	it("queue thirty calls, refuse the rest, and refill over a minute", function()
		local tally = writeMany(92)
		universe.clock:advance(0.5)
		expect(tally).toEqual({ done = 60, errors = { "302", "302" } })
		universe.clock:advance(15)
		expect(tally.done).toBe(75)
		universe.clock:advance(15)
		expect(tally.done).toBe(90)
	end)

	it("fail at once when set so that they never refill", function()
		server:setBudget("standardWrite", 1)
		local tally = writeMany(2)
		universe.clock:advance(0.1)
		expect(tally).toEqual({ done = 1, errors = { "302" } })
		server:setBudget("standardWrite", 0, 0.5)
		expect(errorOf(store, "UpdateAsync", "k", add)).toBe("none")
		expect(universe.clock:now()).toBeGreaterThan(2)
	end)

	it("are shared by the whole experience too", function()
		local tally
		for _ = 1, 6 do
			server = universe:server()
			store = server:GetService("DataStoreService"):GetDataStore("S")
			tally = writeMany(55)
		end
		universe.clock:advance(0.1)
		expect({ tally.done, tally.errors[1] }).toEqual({ 25, "StandardWriteExperienceThrottled" })
	end)

	it("limit how much one key takes in a minute", function()
		local large = string.rep("x", 3e6)
		expect({ errorOf(store, "SetAsync", "k", large), errorOf(store, "SetAsync", "k", large) }).toEqual({
			"none",
			"KeyThrottled",
		})
		universe.clock:advance(60)
		expect(errorOf(store, "SetAsync", "k", large)).toBe("none")
	end)
end)

it("keeps a version for each hour, and the old ones for thirty days", function()
	local versions = {}
	for value = 1, 3 do
		versions[value] = store:SetAsync("k", value)
		universe.clock:advance(3600)
	end
	expect((store:GetVersionAsync("k", versions[1]))).toBe(1)
	universe.clock:advance(31 * 86400)
	expect((store:GetVersionAsync("k", versions[2]))).toBeNil()
	expect((store:GetVersionAsync("k", versions[3]))).toBe(3)
end)

it("drops a message that it has accepted", function()
	local received = {}
	universe:server():GetService("MessagingService"):SubscribeAsync("t", function(message)
		table.insert(received, message.Data)
	end)
	server:inject({ fault = "drop", times = 1 })
	server:GetService("MessagingService"):PublishAsync("t", 1)
	server:GetService("MessagingService"):PublishAsync("t", 2)
	universe.clock:advance(2)
	expect(received).toEqual({ 2 })
end)
