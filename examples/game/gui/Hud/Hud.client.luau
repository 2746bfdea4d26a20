--!strict
local Players = game:GetService("Players")
local ReplicatedStorage = game:GetService("ReplicatedStorage")

local hud = script.Parent
local coins = Players.LocalPlayer:WaitForChild("Coins")

local function show()
	hud.Coins.Text = `{coins.Value} coins`
end

show()
coins.Changed:Connect(show)
hud.Sword.Activated:Connect(function()
	ReplicatedStorage.Buy:FireServer("Sword")
end)
