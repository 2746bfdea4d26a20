local Sim, T = require("@mohs/sim"), require("@mohs")

Sim.explore("the interface starts, however late things arrive", function(universe)
	universe:put("Saves", "1", 3)
	local server = universe:server({ scripts = true })
	server:join(1)
	universe.clock:wait(60)
	T.expect(server:client(1).game.Players.LocalPlayer.PlayerGui.Hud.Coins.Text).toBe("3 coins")
end)

Sim.explore("a modified client makes no coins", function(universe)
	universe:put("Saves", "1", 5)
	local server = universe:server({ scripts = true })
	local cheat, friend = server:join(1), server:join(2)
	universe.clock:wait(60)
	universe:invariant("there are at most 5 coins", function()
		return cheat.Coins.Value + friend.Coins.Value <= 5
	end)

	-- One honest call shows the search what the remote takes.
	local client = server:client(1)
	client:remote("Gift"):FireServer(client.game.Players[friend.Name], 1)
	client:fuzz()
end)
