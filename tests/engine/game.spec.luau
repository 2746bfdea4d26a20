local Sim = require("@mohs/sim")
local T = require("@mohs")
local describe, it, expect = T.describe, T.it, T.expect

local universe, server

local function boot(options)
	universe = Sim.universe(options)
	server = universe:server({ scripts = true })
end

T.beforeEach(function()
	boot()
end)

local function make(className, parent, properties)
	local instance = server.Instance.new(className)
	for name, value in properties or {} do
		instance[name] = value
	end
	instance.Parent = if type(parent) == "string" then server:GetService(parent) else parent
	return instance
end

local function pass(seconds)
	universe.clock:advance(seconds or 1)
end

local function join(userId)
	local player = server:join(userId)
	pass()
	local client = server:client(userId)
	return player, client, client:GetService("Players").LocalPlayer
end

local COUNT = "_G.runs = (_G.runs or 0) + 1"
local TICK = [[
	game:GetService("RunService").Heartbeat:Connect(function() _G.frames = (_G.frames or 0) + 1 end)
	task.spawn(function() while task.wait(0.1) do _G.ticks = (_G.ticks or 0) + 1 end end)
]]

describe("scripts", function()
	for _, case in
		{
			{ "Script", "Legacy", "Workspace", 1, nil },
			{ "Script", "Legacy", "ServerScriptService", 1, nil },
			{ "Script", "Legacy", "ReplicatedStorage", nil, nil },
			{ "Script", "Legacy", "StarterPack", 1, nil },
			{ "Script", "Server", "ReplicatedStorage", 1, nil },
			{ "Script", "Client", "Workspace", nil, 1 },
			{ "Script", "Client", "ServerStorage", nil, nil },
			{ "LocalScript", "Legacy", "Workspace", nil, nil },
			{ "LocalScript", "Legacy", "ReplicatedFirst", nil, 1 },
			{ "LocalScript", "Legacy", "StarterGui", nil, 1 },
			{ "LocalScript", "Legacy", "StarterPack", nil, 1 },
		}
	do
		it(`a {case[1]} of {case[2]} in {case[3]}`, function()
			make(case[1], case[3], { Source = COUNT, RunContext = case[2] })
			local _, client = join(1)
			expect({ server._G.runs, client._G.runs }).toEqual({ case[4], case[5] })
		end)
	end

	for name, stop in
		{
			destroyed = function(script)
				script:Destroy()
			end,
			disabled = function(script)
				script.Enabled = false
			end,
			["taken away with its parent"] = function(script)
				script.Parent.Parent = nil
			end,
		}
	do
		it(`stops its threads and handlers when {name}`, function()
			local script = make("Script", make("Folder", "Workspace"), { Source = TICK })
			pass()
			stop(script)
			local before = table.clone(server._G)
			pass()
			expect(before.ticks).toBeGreaterThan(5)
			expect(server._G).toEqual(before)
		end)
	end

	it("runs StarterPlayerScripts once, and StarterCharacterScripts for each character", function()
		local starter = server:GetService("StarterPlayer")
		make("LocalScript", starter.StarterPlayerScripts, { Source = "_G.visits = (_G.visits or 0) + 1" })
		make("LocalScript", starter.StarterCharacterScripts, { Source = COUNT })
		local player, client = join(1)
		player.Character.Humanoid.Health = 0
		pass(6)
		expect(client._G).toEqual({ visits = 1, runs = 2 })
	end)

	it("ends a script's actions and render steps with it, and no other's", function()
		local source = [[
			local function count() _G[script.Name] = (_G[script.Name] or 0) + 1 end
			game:GetService("RunService"):BindToRenderStep(script.Name, 1, count)
			game:GetService("ContextActionService"):BindAction(script.Name, count, false, Enum.KeyCode.E)
		]]
		for _, name in { "Kept", "Ended" } do
			make("LocalScript", "StarterGui", { Name = name, Source = source })
		end
		local _, client, own = join(1)
		own.PlayerGui.Ended:Destroy()
		table.clear(client._G)
		client:press("E")
		pass()
		expect(client._G.Ended).toBeNil()
		expect(client._G.Kept).toBeGreaterThan(50)
	end)

	it("catches its own errors, and so do its modules", function()
		local catch = 'select(2, pcall(function() error("caught", 0) end))'
		local module = make("ModuleScript", "Workspace", { Source = `return {catch}` })
		make("Script", "Workspace", { Source = `_G.seen = \{ {catch}, require(workspace.ModuleScript) }` })
		pass()
		expect(server._G.seen).toEqual({ "caught", "caught" })
		expect(server:require(module:Clone())).toBe("caught")
		expect(universe.clock:run(server.require, server, module:Clone())).toBe("caught")
	end)

	it("starts afresh when enabled again", function()
		local script = make("Script", "Workspace", { Source = COUNT })
		pass()
		script.Enabled = false
		script.Enabled = true
		pass()
		expect(server._G.runs).toBe(2)
	end)

	it("leaves running what a module began", function()
		local script = make("Script", "Workspace", { Source = "require(workspace.Ticker)" })
		make("ModuleScript", "Workspace", { Name = "Ticker", Source = TICK .. "return nil" })
		pass()
		script:Destroy()
		local before = server._G.ticks
		pass()
		expect(server._G.ticks).toBeGreaterThan(before)
	end)

	it("gives ReplicatedFirst's scripts nothing else until the game has loaded", function()
		make("Folder", "ReplicatedStorage", { Name = "Shared" })
		make("LocalScript", "ReplicatedFirst", {
			Source = [[
				_G.early = { game:IsLoaded(), game.ReplicatedStorage:FindFirstChild("Shared") ~= nil }
				game.Loaded:Wait()
				_G.late = { game:IsLoaded(), game.ReplicatedStorage:FindFirstChild("Shared") ~= nil }
			]],
		})
		local _, client = join(1)
		expect(client._G).toEqual({ early = { false, false }, late = { true, true } })
	end)
end)

it("takes the test's word for a whole class, on the server and its clients", function()
	server:supply("UIGridStyleLayout", "AbsoluteContentSize", Vector2.one)
	server:supply("GuiService", "GetGuiInset", function()
		return Vector2.yAxis
	end)
	local _, client = join(1)
	expect(client.Instance.new("UIListLayout").AbsoluteContentSize).toBe(Vector2.one)
	expect(client:GetService("GuiService"):GetGuiInset()).toBe(Vector2.yAxis)
	expect(function()
		server:supply("Part", "Size", Vector3.one)
	end).toThrow("is simulated")
end)

it("has the chat's default channels", function()
	local _, client = join(1)
	expect(client:GetService("TextChatService").TextChannels.RBXGeneral.ClassName).toBe("TextChannel")
end)

describe("characters", function()
	it("does not die while that state is disabled", function()
		local player = join(1)
		local character = player.Character
		character.Humanoid:SetStateEnabled(Enum.HumanoidStateType.Dead, false)
		character.Humanoid.Health = 0
		pass(10)
		expect(player.Character).toBe(character)
	end)

	it("spawns on its team's location, protected for a while", function()
		local team = make("Team", "Teams", { TeamColor = BrickColor.Red() })
		for x, color in { [50] = BrickColor.Blue(), [100] = team.TeamColor } do
			local position = Vector3.new(x, 0, 0)
			make(
				"SpawnLocation",
				"Workspace",
				{ Anchored = true, Neutral = false, TeamColor = color, Position = position }
			)
		end
		local character = join(1).Character
		expect(character.Head.Position.X).toBe(100)
		character.Humanoid:TakeDamage(50)
		expect(character.Humanoid.Health).toBe(100)
		pass(10)
		character.Humanoid:TakeDamage(50)
		pass(3.5)
		expect(character.Humanoid.Health).toBe(53)
	end)

	it("resets the backpack and the interfaces that ask for it", function()
		make("Tool", "StarterPack")
		make("ScreenGui", "StarterGui", { Name = "Reset" })
		make("ScreenGui", "StarterGui", { Name = "Kept", ResetOnSpawn = false })
		local player, _, own = join(1)
		local first, reset, kept = player.Character, own.PlayerGui.Reset, own.PlayerGui.Kept
		make("Tool", player.Backpack, { Name = "Loot" })
		first.Head:Destroy()
		pass(6)
		expect(first.Parent).toBeNil()
		expect(player.Character.Parent).toBe(server.workspace)
		expect(#own.Backpack:GetChildren()).toBe(1)
		expect(#own.PlayerGui:GetChildren()).toBe(2)
		expect(own.PlayerGui.Kept).toBe(kept)
		expect(own.PlayerGui.Reset).never.toBe(reset)
	end)

	it("waits for LoadCharacterAsync when characters do not load by themselves", function()
		server:GetService("Players").CharacterAutoLoads = false
		local player = join(1)
		expect(player.Character).toBeNil()
		universe.clock:run(player.LoadCharacterAsync, player)
		expect(player.Character.Parent).toBe(server.workspace)
		server:leave(1)
		expect(server.workspace:FindFirstChild("Player1")).toBeNil()
	end)

	it("goes where its client puts it", function()
		local player, _, own = join(1)
		local _, other = join(2)
		own.Character:PivotTo(CFrame.new(7, 3, 0))
		pass()
		expect(player.Character.Head.Position).toBe(Vector3.new(7, 4.5, 0))
		expect(other.workspace.Player1.Head.Position).toBe(Vector3.new(7, 4.5, 0))
	end)

	it("gets the server's answer to an equip, and cannot take back a tool that is gone", function()
		make("Tool", "StarterPack", { RequiresHandle = false })
		local player, _, own = join(1)
		local tool, copy = player.Backpack.Tool, own.Backpack.Tool
		tool.Equipped:Connect(function()
			tool:SetAttribute("Ammo", 6)
		end)
		own.Character.Humanoid:EquipTool(copy)
		pass()
		expect(copy:GetAttribute("Ammo")).toBe(6)
		own.Character.Humanoid:UnequipTools()
		tool.Parent = server.game.ServerStorage
		pass()
		expect({ tool.Parent.Name, copy.Parent }).toEqual({ "ServerStorage" })
	end)

	it("dies once when its client says so, and gets a new backpack", function()
		local player, _, own = join(1)
		local backpack, deaths = player.Backpack, 0
		own.Character.Humanoid.Died:Connect(function()
			deaths += 1
		end)
		own.Character.Humanoid.Health = 0
		pass(6)
		expect(deaths).toBe(1)
		expect(player.Backpack).never.toBe(backpack)
	end)

	it("uses a tool on both sides", function()
		local tool = make("Tool", "StarterPack", { RequiresHandle = false })
		for _, className in { "Script", "LocalScript" } do
			make(className, tool, {
				Source = [[
					_G.log = {}
					for _, event in { "Equipped", "Activated", "Unequipped" } do
						script.Parent[event]:Connect(function() table.insert(_G.log, event) end)
					end
				]],
			})
		end
		local _, client, own = join(1)
		expect(function()
			client:click(own.Backpack.Tool)
		end).toThrow("does not hold it")
		own.Character.Humanoid:EquipTool(own.Backpack.Tool)
		client:click(own.Character.Tool)
		own.Character.Humanoid:UnequipTools()
		pass()
		expect(server._G.log).toEqual({ "Equipped", "Activated", "Unequipped" })
		expect(client._G.log).toEqual(server._G.log)
	end)
end)

describe("replication", function()
	it("shows a change only after the latency, even to a client that has never looked", function()
		local value = make("IntValue", make("Folder", "ReplicatedStorage"), { Value = 1 })
		local _, client = join(1)
		value.Value = 2
		value.Name = "Renamed"
		value:SetAttribute("A", true)
		value.Parent:Destroy()
		local copy = client.game.ReplicatedStorage.Folder.Value
		expect({ copy.Value, copy:GetAttribute("A") }).toEqual({ 1 })
		pass()
		expect({ copy.Value, copy.Name, copy:GetAttribute("A"), copy.Parent }).toEqual({ 2, "Renamed", true })
	end)

	it("keeps a PlayerGui to its player", function()
		make("ScreenGui", "StarterGui")
		join(1)
		local _, client = join(2)
		expect(#client.game.Players.Player1.PlayerGui:GetChildren()).toBe(0)
		expect(#client.game.Players.Player2.PlayerGui:GetChildren()).toBe(1)
	end)

	it("lets a remote overtake a property only under a seed", function()
		local function valueSeen(options)
			boot(options)
			local value, remote = make("IntValue", "Workspace"), server:remote("R")
			local _, client = join(1)
			pass(20)
			local seen
			client:remote("R").OnClientEvent:Connect(function()
				seen = client.workspace.Value.Value
			end)
			value.Value = 1
			remote:FireAllClients()
			pass(20)
			expect(client.workspace.Value.Value).toBe(1)
			return seen
		end
		expect(valueSeen()).toBe(1)
		local seen = {}
		for seed = 1, 30 do
			seen[valueSeen({ seed = seed })] = true
		end
		expect(seen).toEqual({ [0] = true, [1] = true })
	end)

	for seed = 1, 20 do
		it(`shows each client what the server had one latency ago ({seed})`, function()
			boot({ latency = 1 })
			local random, all = Random.new(seed), {}
			local roots = { server.game.ReplicatedStorage, server.game.ServerStorage }
			local function picture(instance)
				local children = {}
				for _, child in instance:GetChildren() do
					table.insert(children, picture(child))
				end
				table.sort(children)
				local value = if instance:IsA("IntValue") then instance.Value else ""
				return `{instance.Name} {value} {instance:GetAttribute("A")} {instance:HasTag("T")} [{table.concat(
					children
				)}]`
			end
			local function pick(list)
				return list[random:NextInteger(1, #list)]
			end
			local function change()
				local kind, target = random:NextInteger(1, 7), #all > 0 and pick(all)
				local holder = if target and random:NextNumber() < 0.6 then pick(all) else pick(roots)
				if kind <= 2 or not target then
					table.insert(all, make("IntValue", holder))
				elseif kind == 3 and holder ~= target and not holder:IsDescendantOf(target) then
					target.Parent = holder
				elseif kind == 4 then
					target.Name = tostring(random:NextInteger(1, 99))
				elseif kind == 5 then
					target.Value += 1
					target:AddTag("T")
				elseif kind == 6 then
					target:SetAttribute("A", random:NextInteger(1, 9))
				else
					target.Parent = nil
				end
			end
			for _ = 1, 30 do
				change()
			end
			server:join(1)
			pass(5)
			for _ = 1, 10 do
				local before = picture(roots[1])
				for _ = 1, 15 do
					change()
				end
				pass(0.5)
				if random:NextNumber() < 0.3 then
					expect(picture(server:client(1).game.ReplicatedStorage)).toBe(before)
				end
				pass(1)
			end
			expect(picture(server:client(1).game.ReplicatedStorage)).toBe(picture(roots[1]))
		end)
	end
end)

describe("playing", function()
	local function record(signal, log)
		signal:Connect(function(...)
			table.insert(log, { ... })
		end)
		return log
	end

	it("refuses a button that no player could click", function()
		make("TextButton", make("Frame", make("ScreenGui", "StarterGui")))
		local _, client, own = join(1)
		local button = own.PlayerGui.ScreenGui.Frame.TextButton
		local clicks = record(button.Activated, {})
		local function click()
			client:click(button)
		end
		click()
		button.Parent.Visible = false
		expect(click).toThrow("Frame is not Visible")
		button.Parent.Visible, own.PlayerGui.ScreenGui.Enabled = true, false
		expect(click).toThrow("ScreenGui is not Enabled")
		button = server.game.StarterGui.ScreenGui.Frame.TextButton
		expect(click).toThrow("not in this player's PlayerGui")
		expect(#clicks).toBe(1)
	end)

	it("offers a key to the newest action first, and holds it down", function()
		local _, client = join(1)
		local input, log = client:GetService("UserInputService"), {}
		for _, name in { "Older", "Newer" } do
			client:GetService("ContextActionService"):BindAction(name, function(_, state)
				table.insert(log, `{name} {state.Name}`)
				return if name == "Newer" then Enum.ContextActionResult.Pass else nil
			end, false, Enum.KeyCode.E)
		end
		local began = record(input.InputBegan, {})
		client:press("E", 2)
		pass()
		expect(input:IsKeyDown(Enum.KeyCode.E)).toBe(true)
		pass(2)
		expect(input:IsKeyDown(Enum.KeyCode.E)).toBe(false)
		expect(log).toEqual({ "Newer Begin", "Older Begin", "Newer End", "Older End" })
		expect({ began[1][1].KeyCode, began[1][2] }).toEqual({ Enum.KeyCode.E, true })
	end)

	it("types a character at a time, and presses Enter", function()
		make("TextBox", make("ScreenGui", "StarterGui"), { Text = "old" })
		local _, client, own = join(1)
		local box, texts = own.PlayerGui.ScreenGui.TextBox, {}
		box:GetPropertyChangedSignal("Text"):Connect(function()
			table.insert(texts, box.Text)
		end)
		local lost = record(box.FocusLost, {})
		client:type(box, "é1")
		expect(texts).toEqual({ "", "é", "é1" })
		expect(lost[1][1]).toBe(true)
	end)

	it("triggers a prompt once it has been held", function()
		local prompt = make("ProximityPrompt", make("Part", "Workspace", { Anchored = true }), { HoldDuration = 2 })
		local player, client = join(1)
		local triggers = record(prompt.Triggered, {})
		client:trigger(prompt)
		pass()
		expect(triggers).toEqual({})
		pass(2)
		expect(triggers).toEqual({ { player } })
		prompt.Enabled = false
		pass()
		expect(function()
			client:trigger(prompt)
		end).toThrow("not Enabled")
	end)

	it("touches both ways, and picks up a tool", function()
		local handle = make("Part", make("Tool", "Workspace"), { Name = "Handle" })
		local player = join(1)
		local touches = record(handle.Touched, {})
		server:touch(handle, player)
		expect(touches).toEqual({ { player.Character.HumanoidRootPart } })
		expect(handle.Parent.Parent).toBe(player.Character)
		handle.CanTouch = false
		expect(function()
			server:touch(handle, player)
		end).toThrow("CanTouch")
	end)

	it("sells a pass and a product through their prompts", function()
		local player, client = join(1)
		local market, receipts = server:GetService("MarketplaceService"), {}
		market.ProcessReceipt = function(receipt)
			table.insert(receipts, receipt.ProductId)
			return Enum.ProductPurchaseDecision.PurchaseGranted
		end
		local finished = record(market.PromptGamePassPurchaseFinished, {})
		for _, answer in { client.declinePurchase, client.acceptPurchase } do
			expect(universe.clock:run(market.UserOwnsGamePassAsync, market, 1, 5)).toBe(false)
			market:PromptGamePassPurchase(player, 5)
			pass()
			answer(client)
			market:PromptProductPurchase(player, 6)
			pass()
			expect(answer(client)).toBe(6)
			pass()
		end
		expect(finished).toEqual({ { player, 5, false }, { player, 5, true } })
		expect(receipts).toEqual({ 6 })
		expect(universe.clock:run(market.UserOwnsGamePassAsync, market, 1, 5)).toBe(true)
		expect(function()
			client:acceptPurchase()
		end).toThrow("no purchase prompt")
	end)

	it("knows the badges and groups that the test sets", function()
		local player, badges = join(1), server:GetService("BadgeService")
		universe:setBadge(1, 10)
		universe:setGroup(1, 20, 200, "Admin")
		universe.clock:run(function()
			expect({ badges:AwardBadgeAsync(1, 10), badges:AwardBadgeAsync(1, 11), badges:AwardBadgeAsync(2, 11) }).toEqual({
				false,
				true,
				false,
			})
			expect(badges:CheckUserBadgesAsync(1, { 10, 11, 12 })).toEqual({ 10, 11 })
			expect({ player:GetRoleInGroupAsync(20), player:IsInGroupAsync(21) }).toEqual({ "Admin", false })
		end)
	end)

	it("excuses the errors of forged calls, and no others", function()
		local remote, calls = server:remote("R"), 0
		remote.OnServerEvent:Connect(function()
			calls += 1
			task.wait()
			task.spawn(error, "refused")
		end)
		local _, client = join(1)
		client:fuzz()
		expect(calls).toBeGreaterThan(0)
		client:remote("R"):FireServer()
		expect(pass).toThrow("refused")
	end)
end)
