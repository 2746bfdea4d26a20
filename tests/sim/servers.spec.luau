--# selene: allow(mixed_table)
local Sim = require("@mohs/sim")
local T = require("@mohs")
local it, expect = T.it, T.expect

local universe, a, b
T.beforeEach(function()
	universe = Sim.universe()
	a, b = universe:server({ jobId = "A" }), universe:server({ jobId = "B" })
end)

T.describe("require", function()
	it("gives each server its own modules and globals", function()
		local onA, onB = a:require("./fixtures/globals"), b:require("./fixtures/globals")
		expect({ onA.loads, onB.loads, onA.shared.owner, onB.shared.owner, onA.name }).toEqual({
			1,
			1,
			"A",
			"B",
			"globals",
		})
		expect(onA.sibling).toBe(a:require("./fixtures/counter"))
		expect(onA.sibling).never.toBe(onB.sibling)
		expect(onA.sibling).never.toBe(require("./fixtures/counter"))
		expect(onA.game:GetService("Players")).toBe(a:GetService("Players"))
	end)

	it("gives each its own random stream, the same in every run", function()
		local onA, onB = a:require("./fixtures/globals"), b:require("./fixtures/globals")
		onB.reseed(1)
		onB.random()
		expect(onA.random()).toBe(Sim.universe():server():require("./fixtures/globals").random())
		expect(onA.random()).never.toBe(onB.random())
	end)

	it("keeps a server's code on its clocks, whoever calls it", function()
		universe.clock:advance(10)
		local module, calls = universe:server():require("./fixtures/globals"), 0
		module.later(1, function()
			calls += 1
		end)
		universe.clock:advance(2)
		expect(module.clocks()).toEqual({ 10012, 1767225612, 1767225612, 2, 1767225612 })
		expect(calls).toBe(1)
	end)

	it("loads a module that yields", function()
		universe:put("Settings", "motd", "hello")
		expect(a:require("./fixtures/slow")).toBe("hello")
	end)

	it("gives a server its own copy of the data library, on its own game", function()
		local store = a:require("@mohs/data").Profile.store({ name = "S", template = { coins = 1 } })
		universe.clock:run(store.load, store, "k")
		expect(universe:peek("S", "k").lease.jobId).toBe("A")
	end)
end)

T.describe("a crash", function()
	it("stops every thread, timer and handler of the server", function()
		local ran = {}
		local function note(name)
			return function()
				ran[name] = true
			end
		end
		a.task.delay(1, note("timer"))
		a:require("./fixtures/globals").later(1, note("coroutine"))
		a:GetService("RunService").Heartbeat:Connect(note("frame"))
		a:GetService("Players").PlayerRemoving:Connect(note("removing"))
		a:BindToClose(note("close"))
		a:join(1)
		a:spawn(function()
			universe.clock:wait(1)
			ran.waiting = true
		end)
		a:spawn(function()
			a.task.defer(note("deferred"))
			a:crash()
			ran.itself = true
		end)
		b.task.delay(1, note("other"))
		universe.clock:advance(5)
		expect(ran).toEqual({ other = true })
		expect({ a:isAlive(), a:join(2) == nil, universe:servers() }).toEqual({ false, true, { b } })
	end)
end)

T.describe("a shutdown", function()
	it("runs the callbacks together, removes the players, and ends with the last callback", function()
		local log = {}
		a:join(1)
		a:GetService("Players").PlayerRemoving:Connect(function(player)
			table.insert(log, player.Name)
		end)
		for _, seconds in { 3, 2 } do
			a:BindToClose(function(reason)
				a.task.wait(seconds)
				table.insert(log, `{seconds} {reason.Name}`)
			end)
		end
		a:shutdown()
		expect({ log, universe.clock:now(), a:isAlive() }).toEqual({
			{ "Player1", "2 DeveloperShutdown", "3 DeveloperShutdown" },
			3,
			false,
		})
	end)

	it("gives up after thirty seconds", function()
		a:BindToClose(function()
			a.task.wait(31)
			error("too late")
		end)
		universe.clock:run(a.shutdown, a)
		expect(universe.clock:now()).toBe(30)
		universe.clock:advance(5)
	end)
end)

T.describe("players", function()
	it("are on one server at a time", function()
		local players, log = a:GetService("Players"), {}
		players.PlayerRemoving:Connect(function(player, reason)
			table.insert(log, { player:IsDescendantOf(players), reason.Name })
		end)
		local player = a:join(7, "Ada")
		expect(a:join(7)).toBe(player)
		expect({ typeof(player), player.UserId, player:IsA("Player"), players.Ada }).toEqual({
			"Instance",
			7,
			true,
			player,
		})
		b:join(7)
		expect({ log, players:GetPlayers(), player.Parent == nil }).toEqual({ { { true, "Unknown" } }, {}, true })
	end)

	it("are logged when kicked or teleported", function()
		a:join(1):Kick("bye")
		a:GetService("TeleportService"):TeleportAsync(99, { a:join(2) })
		universe.clock:advance(1)
		expect(universe.kicks).toEqual({ { jobId = "A", userId = 1, reason = "bye" } })
		expect(universe.teleports).toEqual({ { fromJobId = "A", placeId = 99, players = { 2 } } })
		expect(a:GetService("Players"):GetPlayers()).toEqual({})
	end)

	it("can have leaderstats and attributes, which their clients see", function()
		local player = a:join(1)
		local mine, seen = a:client(1):GetService("Players").LocalPlayer, {}
		local folder, coins = a.Instance.new("Folder"), a.Instance.new("IntValue")
		folder.Name, coins.Name, coins.Parent, folder.Parent = "leaderstats", "Coins", folder, player
		mine.leaderstats.Coins.Changed:Connect(function(value)
			table.insert(seen, value)
		end)
		coins.Value = 4.6
		player:SetAttribute("Rank", "gold")
		expect({ seen, mine:GetAttribute("Rank") }).toEqual({ { 5 }, "gold" })
		folder:Destroy()
		expect(mine:FindFirstChild("leaderstats")).toBeNil()
	end)
end)

it("defers signals if asked, so that a leaving player has gone by the handler", function()
	universe = Sim.universe({ signalBehavior = "Deferred" })
	local server, log = universe:server(), {}
	local players = server:GetService("Players")
	players.PlayerRemoving:Connect(function(player)
		table.insert(log, `{player.Name} {player.Parent}`)
	end)
	server:spawn(function()
		table.insert(log, players.PlayerAdded:Wait().Name)
	end)
	local dropped = players.PlayerAdded:Connect(error)
	server:join(1)
	server:leave(1)
	dropped:Disconnect()
	expect(log).toEqual({})
	universe.clock:advance(0)
	expect(log).toEqual({ "Player1", "Player1 nil" })
end)

T.describe("receipts", function()
	local function decide(server, decisions)
		local seen = {}
		server:GetService("MarketplaceService").ProcessReceipt = function(receipt)
			table.insert(seen, receipt.ProductId)
			return server.Enum.ProductPurchaseDecision[table.remove(decisions, 1) or "PurchaseGranted"]
		end
		return seen
	end

	it("come again on a join or a purchase, and never by time", function()
		local onA, onB = decide(a, { "NotProcessedYet", "NotProcessedYet" }), decide(b, {})
		a:join(1)
		local receipt = a:purchase(1, 10)
		universe.clock:advance(3600)
		a:purchase(1, 20)
		universe.clock:advance(1)
		expect(receipt.resolved).toBe(false)
		b:join(1)
		universe.clock:advance(1)
		expect({ onA, onB, receipt.deliveries, receipt.resolved }).toEqual({ { 10, 10, 20 }, { 10 }, 3, true })
	end)

	it("stay open when Roblox fails to record the grant", function()
		local seen = decide(a, {})
		a:inject({ method = "grant", fault = { code = 502 }, times = 1 })
		a:join(1)
		a:purchase(1, 10)
		universe.clock:advance(1)
		a:leave(1)
		a:join(1)
		universe.clock:advance(1)
		expect(seen).toEqual({ 10, 10 })
	end)

	it("are acknowledged when there is no callback, and go first to a bound handler", function()
		a:join(1)
		local unheard = a:purchase(1, 10)
		local seen, bound = decide(a, {}), 0
		a:GetService("MarketplaceService"):BindReceiptHandler(a.Enum.ReceiptType.DeveloperProduct, function()
			bound += 1
			return a.Enum.ReceiptDecision.Processed
		end, { 20 })
		universe.clock:advance(1)
		a:purchase(1, 20)
		a:purchase(1, 30)
		expect({ unheard.resolved, bound, seen }).toEqual({ true, 1, { 30 } })
	end)

	it("have one bound handler for a product, until it is disconnected", function()
		local market, seen = a:GetService("MarketplaceService"), {}
		local function bind(label, filter)
			return market:BindReceiptHandler(a.Enum.ReceiptType.DeveloperProduct, function()
				table.insert(seen, label)
				return a.Enum.ReceiptDecision.Processed
			end, filter)
		end
		local function buy()
			a:purchase(1, 20)
			universe.clock:advance(1)
		end
		a:join(1)
		local connection = bind("first", { 10, 20 })
		bind("any")
		expect(select(2, pcall(bind, "twice", { 20 }))).toContain("already bound for product 20")
		expect(select(2, pcall(bind, "twice"))).toContain("already bound for all products")
		buy()
		connection:Disconnect()
		buy()
		bind("second", { 20 })
		buy()
		expect(seen).toEqual({ "first", "any", "second" })
	end)
end)

it("tells a player's descendants when the player leaves", function()
	local player, got = a:join(1), {}
	local coins = a.Instance.new("IntValue", a.Instance.new("Folder", player))
	coins.AncestryChanged:Connect(function(moved, parent)
		table.insert(got, { moved = moved, parent = parent })
	end)
	a:leave(1)
	expect(got).toEqual({ { moved = player } })
end)

it("makes no cycle in a client's tree, though the client has rearranged it", function()
	local storage = a:GetService("ReplicatedStorage")
	local outer, inner = a.Instance.new("Folder", storage), a.Instance.new("Configuration", storage)
	a:join(1)
	local seen = a:client(1):GetService("ReplicatedStorage")
	local outerCopy, innerCopy = seen.Folder, seen.Configuration
	outerCopy:GetChildren()
	outerCopy.Parent = innerCopy
	inner.Parent = outer
	expect(outerCopy.Parent).toBe(innerCopy)
	expect(innerCopy:IsDescendantOf(outerCopy)).toBe(false)
end)

it("nests instances to any depth, from either end", function()
	local top = a.Instance.new("Folder")
	local bottom = top
	for _ = 1, 20000 do
		bottom = a.Instance.new("Folder", bottom)
		top.Parent = a.Instance.new("Folder")
		top = top.Parent
	end
	expect(#top:Clone():GetDescendants()).toBe(40000)
	top:Destroy()
	expect(bottom.Parent).toBeNil()
end)

it("refuses the attribute names that Roblox does", function()
	local player = a:join(1)
	player:SetAttribute("stats/total-coins_1.0", 1)
	for _, name in { "Total Coins", "RBXCoins", "żeton", string.rep("a", 101) } do
		expect(select(2, pcall(player.SetAttribute, player, name, 1))).toContain("cannot name an attribute")
	end
	expect(player:GetAttributes()).toEqual({ ["stats/total-coins_1.0"] = 1 })
end)

it("refuses a teleport of nobody, of too many, or to two destinations", function()
	local service, player = a:GetService("TeleportService"), a:join(1)
	local options = a.Instance.new("TeleportOptions")
	options.ShouldReserveServer, options.ServerInstanceId = true, "B"
	local function refusalOf(...)
		return select(2, pcall(service.TeleportAsync, service, ...))
	end
	expect(refusalOf(2, {})).toContain("from 1 to 50 players")
	expect(refusalOf(2, table.create(51, player))).toContain("from 1 to 50 players")
	expect(refusalOf(-1, { player })).toContain("Invalid placeId")
	expect(refusalOf(2, { player }, options)).toContain("Incompatible Parameters")
	expect(universe.teleports).toEqual({})
end)

it("lets a client kick only its own player", function()
	a:join(1)
	a:join(2)
	local players = a:client(1):GetService("Players")
	expect(function()
		players:GetPlayerByUserId(2):Kick()
	end).toThrow("only its own")
	players.LocalPlayer:Kick("bye")
	expect(universe.kicks).toEqual({ { jobId = "A", userId = 1, reason = "bye" } })
end)

it("knows what its classes inherit", function()
	local workspace, options = a:GetService("Workspace"), a.Instance.new("DataStoreOptions")
	for _, class in { "Workspace", "WorldRoot", "Model", "PVInstance", "Instance", "Object" } do
		expect(workspace:IsA(class)).toBe(true)
	end
	expect({ workspace:IsA("Folder"), options:IsA("Object"), options:IsA("Model") }).toEqual({ false, true, false })
end)

it("gives servers and clients one server time", function()
	a:join(1)
	universe.clock:advance(1.5)
	for _, host in { a, b, a:client(1) } do
		expect(host:GetService("Workspace"):GetServerTimeNow()).toBe(a.os.time() + 0.5)
	end
end)

T.describe("remotes", function()
	it("carry copies in order, and queue them until someone listens", function()
		local player, sent, got = a:join(1), setmetatable({ n = 1, act = print }, {}), {}
		local client = a:client(1)
		a:remote("R"):FireClient(player, sent, player, a.Instance.new("Folder"))
		sent.n = 2
		a:remote("R"):FireAllClients({ "item", key = "lost" })
		universe.clock:advance(1)
		client:remote("R").OnClientEvent:Connect(function(...)
			table.insert(got, { ... })
		end)
		universe.clock:advance(0)
		expect(got).toEqual({ { { n = 1 }, client:GetService("Players").LocalPlayer }, { { "item" } } })
		expect(getmetatable(got[1][1])).toBeNil()
	end)

	it("tell the server who fired, and stop when the player leaves", function()
		local player, got = a:join(1), {}
		a:remote("R").OnServerEvent:Connect(function(...)
			table.insert(got, { ... })
		end)
		local remote = a:client(1):remote("R")
		remote:FireServer("hi")
		universe.clock:advance(1)
		a:leave(1)
		remote:FireServer("gone")
		universe.clock:advance(1)
		expect(got).toEqual({ { player, "hi" } })
	end)

	it("invoke functions, which a client can wait for", function()
		a:join(1)
		local client, results = a:client(1), nil
		client:spawn(function()
			local remote = client:GetService("ReplicatedStorage"):WaitForChild("F")
			results = { remote:InvokeServer(2), (pcall(remote.InvokeServer, remote, "x")) }
		end)
		local remote = a.Instance.new("RemoteFunction", a:GetService("ReplicatedStorage"))
		remote.Name = "F"
		universe.clock:advance(1)
		remote.OnServerInvoke = function(player, number)
			a.task.wait(1)
			return number * 2 + player.UserId
		end
		universe.clock:advance(5)
		expect(results).toEqual({ 5, false })
	end)

	it("fail an invocation of a client that leaves before it answers", function()
		local remote = a.Instance.new("RemoteFunction", a:GetService("ReplicatedStorage"))
		local outcomes = {}
		for userId, thinking in { 0, 60 } do
			local player, client = a:join(userId), a:client(userId)
			client:GetService("ReplicatedStorage").RemoteFunction.OnClientInvoke = function()
				client.task.wait(thinking)
				return "yes"
			end
			a:spawn(function()
				outcomes[userId] = { pcall(remote.InvokeClient, remote, player) }
			end)
		end
		universe.clock:advance(1)
		a:leave(1)
		a:leave(2)
		universe.clock:advance(0)
		expect(outcomes).toEqual({ { true, "yes" }, { false, "the player has left the game" } })
	end)

	it("hold back what a client fires beyond 500 a second", function()
		local count = 0
		a:join(1)
		a:remote("R").OnServerEvent:Connect(function()
			count += 1
		end)
		for _ = 1, 1500 do
			a:client(1):remote("R"):FireServer()
		end
		local counts = {}
		for second = 1, 3 do
			universe.clock:advance(if second == 1 then 0.025 else 1)
			counts[second] = count
		end
		expect(counts).toEqual({ 500, 1000, 1500 })
	end)

	local function unreliablePair(server)
		local player = server:join(1)
		local remote = server.Instance.new("UnreliableRemoteEvent", server:GetService("ReplicatedStorage"))
		return player, remote, server:client(1):GetService("ReplicatedStorage").UnreliableRemoteEvent
	end

	it("drop an unreliable event that is too large, or that nobody listens for", function()
		local player, remote, onClient = unreliablePair(a)
		local got = {}
		remote:FireClient(player, "unheard")
		universe.clock:advance(1)
		onClient.OnClientEvent:Connect(function(label)
			table.insert(got, label)
		end)
		remote:FireClient(player, "fits", string.rep("x", 900))
		remote:FireClient(player, "long text", string.rep("x", 1000))
		remote:FireClient(player, "many numbers", table.create(200, 0.5))
		universe.clock:advance(1)
		expect(got).toEqual({ "fits" })
	end)

	it("let unreliable events overtake each other under a seed", function()
		local seeded = Sim.universe({ seed = 1 })
		local player, remote, onClient = unreliablePair(seeded:server())
		local sent, got = {}, {}
		onClient.OnClientEvent:Connect(function(number)
			table.insert(got, number)
		end)
		for number = 1, 20 do
			sent[number] = number
			remote:FireClient(player, number)
		end
		seeded.clock:advance(10)
		expect(got).never.toEqual(sent)
		table.sort(got)
		expect(got).toEqual(sent)
	end)

	it("keep the server's own containers and services from clients", function()
		a:join(1)
		a.Instance.new("Folder", a:GetService("ServerStorage"))
		expect(a:client(1):GetService("ServerStorage"):GetChildren()).toEqual({})
		expect(function()
			a:client(1):GetService("DataStoreService"):GetDataStore("S")
		end).toThrow("only be used on a server")
	end)
end)

it("names a member that does not exist, and a job id that is taken", function()
	expect(function()
		return a:GetService("DataStoreService"):GetDataStore("S").GetAsinc
	end).toThrow("GetAsinc is not a valid member of DataStore")
	expect(function()
		a:GetService("DataStore")
	end).toThrow("not a valid Service name")
	expect(function()
		a:crush()
	end).toThrow('Did you mean "crash"?')
	expect(function()
		universe:server({ jobId = "A" })
	end).toThrow("already has a server")
end)
