-- A worker pays a prize and dies before it removes the job, so the queue hands the job out again.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function broken(winner, job)
	winner.coins += job.prize
end

local function mended(winner, job)
	if not winner[job.id] then
		winner[job.id] = true
		winner.coins += job.prize
	end
end

support.compare(broken, mended, function(universe, pay)
	local function queueOf(server)
		return server:GetService("MemoryStoreService"):GetQueue("Prizes", 30)
	end
	local function work(server)
		local queue, store = queueOf(server), storeOf(server)
		while true do
			local jobs, id = queue:ReadAsync(1)
			retry(store.UpdateAsync, store, "winner", function(winner)
				pay(winner, jobs[1])
				return winner
			end)
			queue:RemoveAsync(id)
		end
	end

	universe:put("Game", "winner", { coins = 0 })
	queueOf(universe:server()):AddAsync({ id = "match 1", prize = 25 }, 3600)
	universe:chaos({ crash = 0.1 })
	for _ = 1, 2 do
		local server = universe:server()
		server:spawn(work, server)
		support.settle(universe)
	end
	expect(universe:peek("Game", "winner").coins).toBe(25)
end)
