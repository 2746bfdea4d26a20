local Data = require("@mohs/data")
local Sim = require("@mohs/sim")
local T = require("@mohs")
local report = require("./report")

local PLAYERS_EACH = 50
local ROUNDS = 20

-- Each player joins, earns and is saved every round, and then hops to the next server.
for _, count in { 10, 100 } do
	T.it(`{count} servers`, function()
		local universe, servers, data, events = Sim.universe(), {}, {}, 0
		for index = 1, count do
			servers[index] = universe:server()
			data[index] = Data.players({ name = "P", template = { coins = 0 }, services = servers[index] })
		end
		local function play(userId)
			universe.clock:wait(universe.random:NextNumber(0, 30))
			for round = 1, ROUNDS do
				local index = (userId + round // 10) % count + 1
				servers[index]:join(userId)
				local profile = data[index]:waitFor(userId)
				profile:increment("coins")
				T.expect(profile:save().ok).toBe(true)
				events += 1
				universe.clock:wait(30)
			end
		end
		local seconds = report.seconds(function()
			for userId = 1, count * PLAYERS_EACH do
				universe.clock:spawn(play, userId)
			end
			universe.clock:advance(ROUNDS * 40)
		end)
		T.expect({ events, universe:peek("P", "player_1").data.coins })
			.toEqual({ count * PLAYERS_EACH * ROUNDS, ROUNDS })
		report(`eventUsWith{count}`, seconds / events * 1e6)
	end)
end
