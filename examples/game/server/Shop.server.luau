--!strict
local ReplicatedStorage = game:GetService("ReplicatedStorage")
local Rules = require(ReplicatedStorage.Rules)

ReplicatedStorage.Buy.OnServerEvent:Connect(function(player, item)
	local coins, price = player:FindFirstChild("Coins"), Rules.prices[item]
	if coins and price and coins.Value >= price then
		coins.Value -= price
		local tool = Instance.new("Tool")
		tool.Name, tool.Parent = item, player.Backpack
	end
end)

ReplicatedStorage.Gift.OnServerEvent:Connect(function(player, friend, amount)
	local from, to = player.Coins, friend.Coins
	if amount >= 1 and amount <= from.Value and amount % 1 == 0 then
		local left, received = from.Value - amount, to.Value + amount
		if friend ~= player then
			from.Value, to.Value = left, received
		end
	end
end)
