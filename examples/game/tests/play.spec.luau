local Sim, T = require("@mohs/sim"), require("@mohs")
local it, expect = T.it, T.expect

local function boot(savedCoins)
	local universe = Sim.universe()
	universe:put("Saves", "1", savedCoins)
	local server = universe:server({ scripts = true })
	local player = server:join(1)
	universe.clock:advance(1)
	return universe, server, player
end

it("a coin pays once in each round", function()
	local universe, server, player = boot(0)
	local coin = server.workspace.Arena.Coin
	server:touch(coin, player)
	expect(player.Coins.Value).toBe(0)
	for round = 1, 2 do
		universe.clock:advance(if round == 1 then 5 else 65)
		server:touch(coin, player)
		server:touch(coin, player)
		expect(player.Coins.Value).toBe(10 * round)
	end
end)

it("the shop sells what a player can afford, and the change is saved", function()
	local universe, server, player = boot(20)
	local client = server:client(1)
	local hud = client:GetService("Players").LocalPlayer.PlayerGui.Hud
	client:click(hud.Sword)
	client:click(hud.Sword)
	universe.clock:advance(1)
	expect(hud.Coins.Text).toBe("5 coins")
	expect(#player.Backpack:GetChildren()).toBe(1)
	server:shutdown()
	expect(universe:peek("Saves", "1")).toBe(5)
end)

it("lava kills, and the player comes back at the start", function()
	local universe, server, player = boot(0)
	local first = player.Character
	first:PivotTo(server.workspace.Arena.Lava.CFrame)
	server:touch(server.workspace.Arena.Lava, player)
	expect(first.Humanoid.Health).toBe(0)
	universe.clock:advance(6)
	expect(player.Character).never.toBe(first)
	expect(player.Character:GetPivot().X).toBe(0)
end)
