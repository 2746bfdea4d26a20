-- Two servers each read a shared total, add to it and write it back, so one donation vanishes.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function broken(store, amount)
	local total = retry(store.GetAsync, store, "total") or 0
	retry(store.SetAsync, store, "total", total + amount)
end

local function mended(store, amount)
	retry(store.UpdateAsync, store, "total", function(total)
		return (total or 0) + amount
	end)
end

support.compare(broken, mended, function(universe, donate)
	for _, amount in { 5, 7 } do
		local server = universe:server()
		server.task.delay(universe.random:NextNumber(0, 3), donate, storeOf(server), amount)
	end
	support.settle(universe)
	expect(universe:peek("Game", "total")).toBe(12)
end)
