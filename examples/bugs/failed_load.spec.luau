-- A load that fails looks like a new player, whose empty data is then saved over the real one.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function broken(store)
	local _, data = pcall(store.GetAsync, store, "player")
	return if type(data) == "table" then data else { coins = 0 }
end

local function mended(store)
	return retry(store.GetAsync, store, "player") or { coins = 0 }
end

support.compare(broken, mended, function(universe, load)
	universe:put("Game", "player", { coins = 500 })
	universe:invariant("coins are never wiped", function()
		return universe:peek("Game", "player").coins >= 500
	end)
	universe:chaos({ throttle = 0.05, error = 0.05 })
	local store = storeOf(universe:server())
	retry(store.SetAsync, store, "player", { coins = load(store).coins + 10 })
	expect(universe:peek("Game", "player").coins).toBe(510)
end)
