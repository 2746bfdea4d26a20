--!strict
local CollectionService = game:GetService("CollectionService")
local Players = game:GetService("Players")
local Rules = require(game:GetService("ReplicatedStorage").Rules)

for _, coin in CollectionService:GetTagged("Coin") do
	coin.Transparency = 1
	coin.Touched:Connect(function(limb)
		local player = Players:GetPlayerFromCharacter(limb.Parent)
		local coins = player and player:FindFirstChild("Coins")
		if coins and coin.Transparency == 0 then
			coin.Transparency = 1
			coins.Value += Rules.coinValue
		end
	end)
end

for _, trap in CollectionService:GetTagged("Deadly") do
	trap.Touched:Connect(function(limb)
		local humanoid = limb.Parent:FindFirstChildOfClass("Humanoid")
		if humanoid then
			humanoid.Health = 0
		end
	end)
end

local function showCoins(areShown: boolean)
	for _, coin in CollectionService:GetTagged("Coin") do
		coin.Transparency = if areShown then 0 else 1
	end
end

while true do
	task.wait(Rules.breakSeconds)
	showCoins(true)
	task.wait(Rules.roundSeconds)
	showCoins(false)
end
