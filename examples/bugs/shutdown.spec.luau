-- BindToClose saves whoever is still there, and so does not wait for those who have just left.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function save(server)
	local store = storeOf(server)
	retry(store.UpdateAsync, store, "player", function()
		return { coins = 50 }
	end)
end

local function broken(server)
	local players = server:GetService("Players")
	players.PlayerRemoving:Connect(function()
		save(server)
	end)
	server:BindToClose(function()
		for _ in players:GetPlayers() do
			save(server)
		end
	end)
end

-- It counts from joining to the end of the save, and waits for that count.
local function mended(server)
	local players, unsaved = server:GetService("Players"), 0
	players.PlayerAdded:Connect(function()
		unsaved += 1
	end)
	players.PlayerRemoving:Connect(function()
		save(server)
		unsaved -= 1
	end)
	server:BindToClose(function()
		while unsaved > 0 do
			task.wait()
		end
	end)
end

support.compare(broken, mended, function(universe, start)
	local server = universe:server()
	start(server)
	server:join(1)
	server:shutdown()
	expect(universe:peek("Game", "player")).toEqual({ coins = 50 })
end)
