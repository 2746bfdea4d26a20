-- A player hops to another server while the one that they left is slow, cut off or dead.
local Data = require("@mohs/data")
local Sim = require("@mohs/sim")
local T = require("@mohs")
local expect = T.expect

local function start(universe, options)
	local server = universe:server()
	options = table.clone(options or {})
	options.name, options.template, options.services = "P", { coins = 0 }, server
	return server, Data.players(options)
end

-- Gives the coins that the player arrives with, and when.
local function hop(universe, trouble, options)
	local old, onOld = start(universe, options)
	local new, onNew = start(universe, options)
	onOld:waitFor(old:join(1)):set("coins", 100)
	trouble(old, new)
	local profile = onNew:waitFor(new:join(1))
	return profile and profile:get("coins"), universe.clock:now()
end

local function run(trouble, options)
	local universe = Sim.universe()
	return universe.clock:run(hop, universe, trouble, options)
end

local function failSaves(server, seconds)
	server:inject({ service = "dataStore", fault = "throttle" })
	server.task.delay(seconds, server.clearFaults, server)
end

T.describe("the last save is waited for", function()
	for _, seconds in { 25, 100, 330 } do
		T.it(`when it takes {seconds} s`, function()
			expect((run(function(old)
				old:inject({ service = "dataStore", fault = { latency = seconds }, times = 1 })
			end))).toBe(100)
		end)
	end

	for _, service in { "messaging", "hashMap" } do
		T.it(`when it is throttled, and {service} fails too`, function()
			expect((run(function(old)
				old:inject({ service = service, fault = "throttle" })
				failSaves(old, 150)
			end))).toBe(100)
		end)
	end

	T.it("when all of the holder's calls are slow", function()
		expect((run(function(old)
			old:inject({ service = "dataStore", fault = { latency = 100 } })
			old:inject({ fault = { latency = 30 } })
		end))).toBe(100)
	end)

	T.it("without handoff", function()
		expect((run(function(old)
			failSaves(old, 150)
		end, { handoff = false }))).toBe(100)
	end)

	T.it("when an outage has let the lease expire", function()
		expect((run(function(old)
			failSaves(old, 500)
			old:leave(1)
			task.wait(400)
		end))).toBe(100)
	end)
end)

T.it("a player is kicked, and loses nothing, if the last save outlasts every retry", function()
	local universe = Sim.universe()
	expect((universe.clock:run(hop, universe, function(old)
		failSaves(old, 600)
	end))).toBeNil()
	universe.clock:advance(600)
	expect({ #universe.kicks, universe:peek("P", "player_1").data.coins }).toEqual({ 1, 100 })
end)

T.it("a short loadTimeout still outlasts a crash", function()
	expect(select(
		2,
		run(function(old)
			old:crash()
		end, { loadTimeout = 20 })
	)).toBeLessThan(20)
end)

Sim.explore("no progress is lost while the old server lives", { seeds = 200 }, function(universe)
	local coins = hop(universe, function(old)
		universe:chaos({ throttle = 0.1, error = 0.1, landed = 0.1, latency = 0.1, drop = 0.2, messagingError = 0.1 })
		failSaves(old, universe.random:NextNumber(0, 200))
	end, { loadRetries = 100 })
	expect(coins).toBe(100)
end)

Sim.explore("the player gets in within a minute of a crash, even one during the last save", function(universe)
	local crashedAt
	local coins, arrivedAt = hop(universe, function(old)
		universe:calm()
		old:inject({ service = "dataStore", fault = "throttle" })
		task.delay(universe.random:NextNumber() ^ 2 * 250, function()
			crashedAt = universe.clock:now()
			old:crash()
		end)
	end)
	expect(coins).toBe(0)
	expect(arrivedAt - crashedAt).toBeLessThan(60)
end)
