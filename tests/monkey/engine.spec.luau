-- Changes Instances at random, also from inside their own signals, while the collector runs. Errors are expected. A
-- crash, a sanitizer's report or a tree that contradicts itself is not.
local Sim, T = require("@mohs/sim"), require("@mohs")

local CLASSES = { "Folder", "Model", "Part", "Part", "ObjectValue", "Weld", "Attachment", "Humanoid", "Team" }
local EVENTS = {
	"ChildAdded",
	"ChildRemoved",
	"DescendantAdded",
	"DescendantRemoving",
	"AncestryChanged",
	"Changed",
	"Destroying",
}
local SERVICES = { "Workspace", "ReplicatedStorage", "ServerStorage", "Teams" }

local function checkTree(realm)
	local tagged = {}
	for _, instance in realm.game:GetDescendants() do
		T.expect(table.find(instance.Parent:GetChildren(), instance)).never.toBeNil()
		T.expect(instance.Parent:FindFirstChild(instance.Name)).never.toBeNil()
		tagged[instance] = instance:HasTag("a") or nil
	end
	for _, instance in realm:GetService("CollectionService"):GetTagged("a") do
		T.expect(tagged[instance]).toBe(true)
		tagged[instance] = nil
	end
	T.expect((next(tagged))).toBeNil()
end

local function play(universe)
	local random, server = universe.random, universe:server()
	local realms, known, stepsLeft, depth = { server }, {}, 300, 0
	local function pick(list)
		return list[random:NextInteger(1, math.max(#list, 1))]
	end
	-- Few are kept, so that the rest can be collected.
	local function learn(instance)
		known[math.min(#known + 1, random:NextInteger(1, 20))] = instance
		return instance
	end

	local act
	local function react(argument)
		if typeof(argument) == "Instance" then
			learn(argument)
		end
		act()
	end
	local ACTIONS = {
		function(realm)
			local made = learn(realm.Instance.new(pick(CLASSES)))
			if made:IsA("Part") then
				made.Anchored = true
			end
			made.Parent = pick({ pick(known), realm:GetService(pick(SERVICES)) })
		end,
		function(_, instance)
			instance.Parent = pick({ pick(known), pick(known), nil })
		end,
		function(realm, instance)
			instance.Parent = realm:GetService(pick(SERVICES))
		end,
		function(_, instance)
			instance.Name = pick({ "a", "b" })
		end,
		function(_, instance)
			instance[pick({ "Destroy", "ClearAllChildren", "Remove" })](instance)
		end,
		function(_, instance)
			learn(instance:Clone() or instance)
		end,
		function(_, instance)
			instance[pick({ "AddTag", "AddTag", "RemoveTag" })](instance, "a")
		end,
		function(_, instance)
			instance[pick({ "Value", "PrimaryPart", "Part0" })] = pick(known)
		end,
		function(_, instance)
			instance[pick(EVENTS)]:Connect(react)
		end,
		function(realm)
			realm:GetService(pick(SERVICES))[pick(EVENTS)]:Connect(react)
		end,
		function(realm)
			local tags = realm:GetService("CollectionService")
			tags[pick({ "GetInstanceAddedSignal", "GetInstanceRemovedSignal" })](tags, "a"):Connect(react)
		end,
		function(realm)
			learn(pick(realm:GetService(pick(SERVICES)):GetChildren()))
		end,
		function(realm, instance)
			assert(instance, "it was freed")
			realm:spawn(function()
				react(instance:WaitForChild("a", 0.1))
			end)
		end,
		function(realm, instance)
			if instance:IsA("Part") and not instance:IsA("Terrain") then
				local tween =
					realm:GetService("TweenService"):Create(instance, realm.TweenInfo.new(0.1), { Transparency = 1 })
				tween.Completed:Connect(react)
				tween:Play()
				realm:GetService("Debris"):AddItem(instance, 0.05)
			end
		end,
		function()
			if #realms < 3 then
				table.insert(realms, server:client(server:join(#realms)))
			end
		end,
		function()
			-- selene: allow(incorrect_standard_library_use, must_use)
			collectgarbage()
		end,
	}
	function act()
		stepsLeft -= 1
		if stepsLeft > 0 and depth < 8 then
			depth += 1
			pcall(pick(ACTIONS), pick(realms), pick(known))
			depth -= 1
		end
	end

	while stepsLeft > 0 do
		act()
		if random:NextNumber() < 0.1 then
			task.wait()
		end
	end
	task.wait(1)
	for _, realm in realms do
		checkTree(realm)
	end
end

for _, behavior in { "Immediate", "Deferred" } do
	Sim.explore(
		`{behavior} signals keep the tree whole`,
		{ seeds = 30, universe = { signalBehavior = behavior } },
		play
	)
end
