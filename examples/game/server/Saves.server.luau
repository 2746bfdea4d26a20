--!strict
local Players = game:GetService("Players")
local store = game:GetService("DataStoreService"):GetDataStore("Saves")

local saving = 0

Players.PlayerAdded:Connect(function(player)
	local isLoaded, saved = pcall(store.GetAsync, store, tostring(player.UserId))
	if not isLoaded then
		player:Kick("Your coins could not be loaded. Please join again.")
		return
	end
	local coins = Instance.new("IntValue")
	coins.Name, coins.Value, coins.Parent = "Coins", saved or 0, player
end)

Players.PlayerRemoving:Connect(function(player)
	local coins = player:FindFirstChild("Coins")
	if coins then
		saving += 1
		pcall(store.SetAsync, store, tostring(player.UserId), coins.Value)
		saving -= 1
	end
end)

game:BindToClose(function()
	repeat
		task.wait(1)
	until saving == 0
end)
