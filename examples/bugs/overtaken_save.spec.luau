-- An autosave is still being retried when the player leaves, and lands after the final save.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function broken(store, snapshot)
	retry(store.SetAsync, store, "player", snapshot)
end

local function mended(store, snapshot)
	retry(store.UpdateAsync, store, "player", function(stored)
		return if stored and stored.sequence > snapshot.sequence then nil else snapshot
	end)
end

support.compare(broken, mended, function(universe, save)
	local server = universe:server()
	universe:chaos({ error = 0.15 })
	server:spawn(save, storeOf(server), { sequence = 1, coins = 10 })
	universe.clock:wait(0.5)
	server:spawn(save, storeOf(server), { sequence = 2, coins = 20 })
	support.settle(universe)
	expect(universe:peek("Game", "player").coins).toBe(20)
end)
