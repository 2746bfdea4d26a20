-- A ban reaches other servers only by a message, and messages are best effort.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function broken(server, kick)
	server:GetService("MessagingService"):SubscribeAsync("bans", kick)
end

-- The message only makes it quick. The stored ban makes it sure.
local function mended(server, kick)
	broken(server, kick)
	local store = storeOf(server)
	server:spawn(function()
		while not retry(store.GetAsync, store, "banned") do
			task.wait(30)
		end
		kick()
	end)
end

support.compare(broken, mended, function(universe, watchBans)
	local lobby, arena = universe:server(), universe:server()
	local cheater = arena:join(1)
	watchBans(arena, function()
		cheater:Kick("banned")
	end)

	universe:chaos({ drop = 0.1, error = 0.1 })
	retry(storeOf(lobby).SetAsync, storeOf(lobby), "banned", true)
	lobby:GetService("MessagingService"):PublishAsync("bans", 1)
	support.settle(universe)
	expect(arena:GetService("Players"):GetPlayers()).toEqual({})
end)
