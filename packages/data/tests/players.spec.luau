local Data = require("@mohs/data")
local Sim = require("@mohs/sim")
local T = require("@mohs")
local it, expect = T.it, T.expect

local universe, server, players

local function start(on)
	return Data.players({
		name = "P",
		services = on,
		template = { coins = 0, secret = "s", stats = { level = 1, hidden = 2 } },
		replicate = { coins = "owner", ["stats.level"] = "public" },
		products = {
			[1] = function(changes)
				changes:increment("coins", 100)
			end,
			[2] = function(changes)
				changes:increment("coins", 1)
				error("out of stock")
			end,
		},
	})
end

T.beforeEach(function()
	universe = Sim.universe()
	server = universe:server()
	players = start(server)
end)

local function stored(userId)
	return universe:peek("P", `player_{userId}`)
end

it("shows the template and refuses changes until the data has loaded", function()
	local player = server:join(1)
	expect({ players:isLoaded(player), players:get(player):get("coins"), players:get(1):set("coins", 5).ok }).toEqual({
		false,
		0,
		false,
	})
	expect(players:waitFor(player)).toBe(players:get(1))
end)

it("saves what a PlayerRemoving handler changes, and has it ready for a quick rejoin", function()
	server:GetService("Players").PlayerRemoving:Connect(function(player)
		players:get(player):increment("coins")
	end)
	players:waitFor(server:join(1))
	server:leave(1)
	expect(players:waitFor(server:join(1)):get("coins")).toBe(1)
	server:shutdown()
	expect({ stored(1).data.coins, stored(1).lease }).toEqual({ 2 })
end)

it("releases a load that ends after the player has left", function()
	server:join(1)
	server:leave(1)
	universe.clock:advance(2)
	expect(stored(1).lease).toBeNil()
end)

it("kicks a player whose data cannot be loaded", function()
	universe:put("P", "player_1", "damaged")
	server:join(1)
	universe.clock:advance(1)
	expect({ #universe.kicks, stored(1) }).toEqual({ 1, "damaged" })
end)

T.describe("a product", function()
	it("is granted once though its receipt comes again", function()
		server:inject({ method = "grant", fault = { code = 502 } })
		server:join(1)
		local receipt = server:purchase(1, 1)
		universe.clock:advance(2)
		local other = universe:server()
		start(other)
		other:join(1)
		universe.clock:advance(10)
		expect({ receipt.deliveries, receipt.resolved, stored(1).data.coins }).toEqual({ 2, true, 100 })
	end)

	it("is not acknowledged until it has been saved", function()
		players:waitFor(server:join(1))
		server:inject({ method = "update", fault = { code = 502 } })
		local receipt = server:purchase(1, 1)
		universe.clock:advance(40)
		expect({ receipt.resolved, stored(1).data.coins }).toEqual({ false, 0 })
	end)

	it("stays pending, with no change made, when its handler fails or is missing", function()
		players:waitFor(server:join(1))
		local failing, unknown = server:purchase(1, 2), server:purchase(1, 3)
		universe.clock:advance(2)
		expect({ failing.resolved, unknown.resolved, players:get(1):get("coins") }).toEqual({ false, false, 0 })
	end)
end)

T.describe("replication", function()
	local function joinWithClient(userId)
		server:join(userId)
		local client = Data.Client.start(server:client(userId))
		client:waitUntilReady()
		return client
	end

	it("sends owner paths to the owner, public ones to all, and nothing else over the wire", function()
		local first, second, wire = joinWithClient(1), joinWithClient(2), {}
		server:client(2):remote("MohsData").OnClientEvent:Connect(function(changes)
			table.move(changes, 1, #changes, #wire + 1, wire)
		end)
		players:get(1):merge("", { coins = 7, secret = "t", stats = { level = 3, hidden = 4 } })
		universe.clock:advance(1)
		expect(first:atom(""):get()).toEqual({ coins = 7, stats = { level = 3 } })
		expect(second:atom("", 1):get()).toEqual({ stats = { level = 3 } })
		expect(wire).toEqual({ { userId = 1, path = "stats.level", value = 3 } })
		server:leave(1)
		universe.clock:advance(1)
		expect(second:atom("stats.level", 1):get()).toBeNil()
	end)

	it("tells a subscriber of each frame's change once", function()
		local seen = {}
		local connection = joinWithClient(1):atom("coins"):subscribe(function(new, old)
			table.insert(seen, { new, old })
		end)
		players:get(1):increment("coins")
		players:get(1):increment("coins")
		universe.clock:advance(1)
		players:get(1):increment("stats.level")
		universe.clock:advance(1)
		connection:disconnect()
		players:get(1):increment("coins")
		universe.clock:advance(1)
		expect(seen).toEqual({ { 2, 0 } })
	end)

	it("answers a client that keeps asking only once a second", function()
		joinWithClient(1)
		local remote, answers = server:client(1):remote("MohsData"), 0
		remote.OnClientEvent:Connect(function()
			answers += 1
		end)
		for _ = 1, 100 do
			remote:FireServer()
		end
		universe.clock:advance(3)
		expect(answers).toBe(1)
	end)

	it("refuses a private path inside a shared one", function()
		expect(function()
			Data.players({
				name = "Q",
				template = {},
				services = server,
				replicate = { a = "public", ["a.b"] = "private" },
			})
		end).toThrow('"a.b" cannot be private inside "a"')
	end)
end)
