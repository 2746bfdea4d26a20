-- Players join, hop, earn and buy while calls fail and servers crash. `--seeds 100000` is the full search.
local Data = require("@mohs/data")
local Sim = require("@mohs/sim")
local expect = require("@mohs").expect

local USERS = 2

local function grant(changes, receipt)
	changes:increment({ "bought", receipt.PurchaseId })
end

local function scenario(universe)
	local random, clock = universe.random, universe.clock
	local dataOn, acknowledged, receipts, earnings = {}, {}, {}, 0

	local function pickServer()
		while #universe:servers() < 2 do
			local server = universe:server()
			local template = { earned = {}, bought = {} }
			dataOn[server] = Data.players({ name = "P", template = template, products = { grant }, services = server })
		end
		local servers = universe:servers()
		return servers[random:NextInteger(1, #servers)]
	end

	local function stored(userId)
		local record = universe:peek("P", `player_{userId}`)
		return record and record.data or { earned = {}, bought = {} }
	end

	local function check()
		for userId = 1, USERS do
			local data = stored(userId)
			for earning, owner in acknowledged do
				assert(owner ~= userId or data.earned[earning], `the acknowledged {earning} is lost`)
			end
			for _, receipt in receipts do
				local times = data.bought[receipt.PurchaseId] or 0
				assert(times <= 1, `{receipt.PurchaseId} was granted twice`)
				assert(receipt.PlayerId ~= userId or times == 1 or not receipt.resolved, `{receipt.PurchaseId} is lost`)
			end
		end
	end
	universe:invariant("the stored data is whole", check)

	local function earn(server, userId, method)
		local profile = dataOn[server]:waitFor(userId)
		earnings += 1
		local earning = `e{earnings}`
		if profile and profile:set({ "earned", earning }, true).ok and profile[method](profile).ok then
			acknowledged[earning] = userId
			check()
		end
	end

	universe:chaos({
		throttle = 0.08,
		error = 0.08,
		landed = 0.08,
		latency = 0.02,
		drop = 0.2,
		messagingError = 0.1,
		crash = 0.02,
		shutdown = 0.01,
	})
	local places = {}
	for _ = 1, 20 do
		local userId, action = random:NextInteger(1, USERS), random:NextInteger(1, 10)
		local server = places[userId]
		if action <= 3 or not server or not server:GetService("Players"):GetPlayerByUserId(userId) then
			places[userId] = pickServer()
			places[userId]:join(userId)
		elseif action <= 6 then
			server:spawn(earn, server, userId, if action == 6 and random:NextNumber() < 0.3 then "release" else "save")
		elseif action <= 9 then
			table.insert(receipts, server:purchase(userId, 1))
		else
			server:leave(userId)
		end
		clock:wait(random:NextNumber() ^ 3 * 10)
	end

	-- Once things have settled, one more visit must bring every purchase.
	universe:calm()
	clock:wait(150)
	for userId = 1, USERS do
		places[userId] = pickServer()
		places[userId]:leave(userId)
		places[userId]:join(userId)
	end
	clock:wait(60)
	check()
	for _, receipt in receipts do
		expect(receipt.resolved).toBe(true)
	end
end

for _, behavior in { "Immediate", "Deferred" } do
	local options = { seeds = 200, universe = { signalBehavior = behavior } }
	Sim.explore(`no acknowledged save is lost, and no product is granted twice ({behavior})`, options, scenario)
end
