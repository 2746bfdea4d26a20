--# selene: allow(mixed_table)
-- Calls the simulator at random: with any arguments, on any thread, and from inside its own callbacks. Errors are
-- expected. A crash, a sanitizer's report or a history that does not repeat is not.
local Sim = require("@mohs/sim")

local function words(text)
	return string.split((string.gsub(text, "%s+", " ")), " ")
end

-- By class: `.signal`, `=callback`, or a method with the kinds of its arguments.
local METHODS = {
	Universe = "server peek:text,text put:text,text,value invariant:text,check servers",
	Clock = "advance:time wait:time spawn:callback delay:time,callback run:callback pending resume:thread",
	Server = [[join:id join:id join:id leave:id client:id client:id client:id remote:text purchase:id,id purchase:id,id
		spawn:callback crash shutdown BindToClose:callback setBudget:budget,id,time inject:rule clearFaults]],
	Client = "remote:text spawn:callback",
	DataStoreService = [[GetDataStore:text GetOrderedDataStore:text GetGlobalDataStore ListDataStoresAsync:text,id]],
	DataStore = [[GetAsync:text SetAsync:text,value UpdateAsync:text,callback IncrementAsync:text,id RemoveAsync:text
		ListKeysAsync:text,id ListVersionsAsync:text GetVersionAsync:text,text]],
	OrderedDataStore = "SetAsync:text,id UpdateAsync:text,callback GetSortedAsync:flag,id RemoveAsync:text",
	Pages = "GetCurrentPage AdvanceToNextPageAsync",
	MemoryStoreService = "GetHashMap:text GetSortedMap:text GetQueue:text,time",
	MemoryStoreHashMap = "GetAsync:text SetAsync:text,value,time UpdateAsync:text,callback,time ListItemsAsync:id",
	MemoryStoreSortedMap = [[SetAsync:text,value,time,id UpdateAsync:text,callback,time RemoveAsync:text
		GetRangeAsync:direction,id,value,value]],
	MemoryStoreQueue = "AddAsync:value,time,id ReadAsync:id,flag,time RemoveAsync:text GetSizeAsync:flag",
	MessagingService = "PublishAsync:text,value SubscribeAsync:text,callback",
	MarketplaceService = "BindReceiptHandler:receiptType,callback,ids =ProcessReceipt",
	TeleportService = "TeleportAsync:id,players",
	HttpService = "JSONEncode:value JSONDecode:text",
	Players = "GetPlayers GetPlayerByUserId:id .PlayerAdded .PlayerRemoving",
	Player = "Kick",
	RunService = ".Heartbeat",
	RemoteEvent = "FireServer:value FireClient:Player,value FireAllClients:value .OnServerEvent .OnClientEvent",
	RemoteFunction = "InvokeServer:value InvokeClient:Player,value =OnServerInvoke =OnClientInvoke",
	BindableEvent = "Fire:value .Event",
	Instance = [[Destroy WaitForChild:text,time FindFirstChild:text GetChildren GetDescendants GetFullName
		GetPropertyChangedSignal:text .Changed .ChildAdded .ChildRemoved .AncestryChanged .Destroying]],
	RBXScriptSignal = "Connect:callback Connect:callback Once:callback Wait",
	RBXScriptConnection = "Disconnect",
}
METHODS.UnreliableRemoteEvent = METHODS.RemoteEvent
local SERVICES = words([[DataStoreService MemoryStoreService MessagingService MarketplaceService TeleportService
	HttpService Players ReplicatedStorage ServerStorage RunService Workspace]])
local MADE = words("Folder IntValue RemoteEvent UnreliableRemoteEvent RemoteFunction BindableEvent")
local FAULTS = { "throttle", "drop", { code = 502 }, { landed = 501 }, { latency = 2 } }

-- Only the engine knows what arrives of a signal, a connection or a Random.
local function sendable(value)
	return if string.find(typeof(value), "^R") then nil else value
end

Sim.explore("survives", function(universe)
	local random, known, classes, stepsLeft = universe.random, {}, {}, 400
	local first = universe:server()
	local function pick(list)
		return list and list[random:NextInteger(1, math.max(#list, 1))]
	end

	local isKnown = {}
	local function file(class, value)
		known[class] = known[class] or {}
		table.insert(known[class], value)
		if METHODS[class] and #known[class] == 1 then
			table.insert(classes, class)
		end
	end
	local learn
	-- Without this, few seeds would ever get as far as a store or a client's remote.
	local function furnish(host, isServer)
		for _, name in SERVICES do
			learn(host:GetService(name))
		end
		local storage = host:GetService("ReplicatedStorage")
		if isServer then
			for _, class in MADE do
				host.Instance.new(class, storage)
			end
			local data, memory = host:GetService("DataStoreService"), host:GetService("MemoryStoreService")
			learn({ data:GetDataStore("a"), data:GetOrderedDataStore("a") })
			learn({ memory:GetHashMap("a"), memory:GetSortedMap("a"), memory:GetQueue("a", 1) })
		end
		learn(storage:GetChildren())
	end
	function learn(value, method)
		if type(value) == "table" then
			for _, item in ipairs(value) do
				learn(item, method)
			end
		elseif type(value) == "userdata" and not isKnown[value] then
			isKnown[value] = true
			local class = if typeof(value) == "Instance" then value.ClassName else typeof(value)
			class = if string.find(class, "Pages") then "Pages" else class
			file(if method == "server" then "Server" elseif method == "client" then "Client" else class, value)
			if method == "server" or method == "client" then
				furnish(value, method == "server")
			end
			file("any", value)
			if table.find(MADE, class) or class == "Player" or class == "ReplicatedStorage" then
				file("Instance", value)
			end
		end
	end

	local act, argument
	local function callback(...)
		learn({ ... })
		for _ = 1, random:NextInteger(0, 2) do
			pcall(act)
		end
		assert(random:NextNumber() < 0.95, "a callback fails")
		return sendable(argument("value"))
	end
	local MAKERS = {
		text = function()
			return pick({ "a", "b", "Name", "Parent", "", "[1]" })
		end,
		id = function()
			return random:NextInteger(1, 3)
		end,
		time = function()
			return pick({ 0, 0.01, 0.5, 3, 40 })
		end,
		flag = function()
			return random:NextNumber() < 0.5
		end,
		callback = function()
			return callback
		end,
		thread = function()
			return coroutine.create(callback)
		end,
		ids = function()
			return pick({ { 1 }, { 2, 3 } })
		end,
		check = function()
			return function()
				pcall(act)
			end
		end,
		budget = function()
			return pick({ "standardRead", "standardWrite", "orderedList" })
		end,
		rule = function()
			return {
				fault = if random:NextNumber() < 0.8
					then pick(FAULTS)
					else {
						foreignWrite = function()
							pcall(act)
							return 1
						end,
					},
				times = 2,
			}
		end,
		direction = function()
			return first.Enum.SortDirection.Ascending
		end,
		receiptType = function()
			return first.Enum.ReceiptType.DeveloperProduct
		end,
		players = function()
			return { pick(known.Player) }
		end,
		value = function()
			return pick({
				1,
				"a",
				{ 1, 2 },
				{ key = "a" },
				pick(known.any),
				first.Enum.ProductPurchaseDecision.PurchaseGranted,
			})
		end,
	}
	local ODD = { -1, 0 / 0, math.huge, 2 ^ 63, "\255", {}, print, false }
	function argument(kind)
		if random:NextNumber() < 0.04 then
			return pick(if random:NextNumber() < 0.5 then ODD else known.any)
		end
		return if MAKERS[kind] then MAKERS[kind]() else pick(known[kind])
	end

	local function callMethod()
		local class = pick(classes)
		local sign, name, kinds = string.match(pick(words(METHODS[class])), "^(%p?)(%w+):?(.*)")
		local target, arguments, count = pick(known[class]), {}, 0
		if sign == "." then
			learn(target[name])
			return learn(target[name]:Connect(callback))
		elseif sign == "=" then
			target[name] = callback
			return
		end
		for kind in string.gmatch(kinds, "%w+") do
			count += 1
			arguments[count] = argument(kind)
			if string.find(class, "Remote") then
				arguments[count] = sendable(arguments[count])
			end
		end
		learn({ target[name](target, unpack(arguments, 1, count)) }, name)
	end
	local ACTIONS = {
		function()
			task.cancel(pick(known.running))
		end,
		function()
			coroutine.close(pick(known.running))
		end,
		function()
			coroutine.resume(pick(known.running), argument("value"))
		end,
		function()
			pick({ task.spawn, task.defer })(pick(known.running))
		end,
		function()
			coroutine.wrap(callMethod)()
		end,
		function()
			return string.gsub("a", "a", callMethod)
		end,
		function()
			learn(pick(known.Server):require("@mohs/data").players({ name = "a", template = {} }))
		end,
		function()
			learn(pick(known.Server).Instance.new(pick(MADE), pick(known.Instance)))
		end,
		function()
			pick(known.Instance).Parent = pick(known.Instance)
		end,
		function()
			pick(known.Instance).Name = argument("text")
		end,
	}
	function act()
		stepsLeft -= 1
		file("running", coroutine.running())
		if stepsLeft > 0 then
			(if random:NextNumber() < 0.85 then callMethod else pick(ACTIONS))()
		end
	end

	learn(first, "server")
	learn(first:join(1))
	learn(first:client(1), "client")
	file("Universe", universe)
	file("Clock", universe.clock)
	universe:chaos({ throttle = 0.05, error = 0.05, landed = 0.05, drop = 0.1, crash = 0.005, shutdown = 0.005 })
	while stepsLeft > 0 do
		local host = pick({ universe.clock, pick(known.Server), pick(known.Client) })
		stepsLeft -= 0.1
		host:spawn(pcall, act)
		universe.clock:wait(pick({ 0, 0.01, 0.2 }))
	end
	universe.clock:wait(5)
end)
