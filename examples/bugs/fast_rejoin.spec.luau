-- A player joins the next server before the last one has saved, and plays on from old data.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function broken(store)
	return retry(store.GetAsync, store, "player")
end

-- A lock in the record, which the save takes off, makes the next server wait.
local function mended(store, jobId)
	local function lock(data)
		if data.lock == nil or data.lock == jobId then
			return { coins = data.coins, lock = jobId }
		end
		return nil
	end
	while true do
		local data = retry(store.UpdateAsync, store, "player", lock)
		if data then
			return data
		end
		task.wait(3)
	end
end

support.compare(broken, mended, function(universe, load)
	universe:put("Game", "player", { coins = 0 })
	universe:chaos({ throttle = 0.1 })
	for _ = 1, 2 do
		local server = universe:server()
		local store = storeOf(server)
		local coins = load(store, server.JobId).coins + 10
		server:spawn(retry, store.SetAsync, store, "player", { coins = coins })
		universe.clock:wait(universe.random:NextNumber(0.5, 3))
	end
	support.settle(universe)
	expect(universe:peek("Game", "player").coins).toBe(20)
end)
