local Sim = require("@mohs/sim")
local T = require("@mohs")
local expect = T.expect

-- Seconds: until an autosave is sure, and until a dead server's lock is no obstacle.
local LIBRARIES = {
	{ name = "ProfileStore", field = "Data", autosave = 600, recovery = 0, asksHolder = true },
	{ name = "ProfileService", field = "Data", autosave = 60, recovery = 0, asksHolder = true },
	{ name = "Lapis", field = "data", autosave = 301, recovery = 1800 },
}

for _, library in LIBRARIES do
	local function start(universe)
		local server = universe:server()
		return server:require(game:GetService("ServerScriptService")[library.name]), server
	end

	local function it(name, body)
		T.it(name, function()
			local universe = Sim.universe()
			universe.clock:run(body, universe)
		end)
	end

	T.describe(library.name, function()
		local function stored(universe)
			return universe:peek("Players", "k")[library.field].coins
		end

		it("loads, saves and loads again", function(universe)
			local open = start(universe)
			local session = open("k")
			expect(session.get()).toBe(0)
			session.set(5)
			session.close()
			universe.clock:wait(10)
			expect({ stored(universe), open("k").get() }).toEqual({ 5, 5 })
		end)

		it("hands over between two servers", function(universe)
			local open, server = start(universe)
			local session = open("k")
			session.set(7)
			if not library.asksHolder then
				server.task.delay(5, session.close)
			end
			expect(start(universe)("k").get()).toBe(7)
		end)

		it("keeps its last autosave through a crash", function(universe)
			local open, server = start(universe)
			local session = open("k")
			session.set(1)
			universe.clock:wait(library.autosave)
			session.set(2)
			server:crash()
			universe.clock:wait(library.recovery)
			expect(start(universe)("k").get()).toBe(1)
		end)

		it("saves and unlocks at shutdown, well before the deadline", function(universe)
			local open, server = start(universe)
			open("k").set(9)
			server:shutdown()
			expect(stored(universe)).toBe(9)
			expect(start(universe)("k").get()).toBe(9)
			expect(universe.clock:now()).toBeLessThan(15)
		end)

		it("gets through throttling and a write that is reported as failed", function(universe)
			local open, server = start(universe)
			server:inject({ method = "update", fault = "throttle", times = 2 })
			local session = open("k")
			session.set(3)
			server:inject({ method = "update", fault = { landed = 501 }, times = 1 })
			server:shutdown()
			expect(stored(universe)).toBe(3)
		end)

		Sim.explore("keeps what it saved before a hop, whatever the timing", { seeds = 30 }, function(universe)
			local session = start(universe)("k")
			session.set(4)
			session.close()
			universe.clock:wait(40)
			expect(start(universe)("k").get()).toBe(4)
		end)
	end)
end
