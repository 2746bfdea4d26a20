-- What Roblox's reference states, and a contract cannot show: it takes days, players or a whole quota.
local Sim = require("@mohs/sim")
local T = require("@mohs")
local expect = T.expect

local DAY = 86400

local function it(name, body)
	T.it(name, function()
		local universe = Sim.universe()
		universe.clock:run(body, universe:server())
	end)
end

it("keeps a removed key and its versions for 30 days", function(server)
	local store = server:GetService("DataStoreService"):GetDataStore("S")
	local version = store:SetAsync("k", 1)
	store:RemoveAsync("k")
	local function left()
		local keys, versions = store:ListKeysAsync():GetCurrentPage(), store:ListVersionsAsync("k"):GetCurrentPage()
		return { #keys, #versions, (store:GetVersionAsync("k", version)) }
	end
	task.wait(29 * DAY)
	expect(left()).toEqual({ 1, 2, 1 })
	task.wait(2 * DAY)
	expect(left()).toEqual({ 0, 0 })
	store:SetAsync("k", 2)
	expect(left()).toEqual({ 1, 1 })
end)

for getter, expected in { GetSortedMap = 1000, GetHashMap = 500 } do
	for _, value in { 1, false } do
		it(
			`lets {expected} updates through {getter} at once, that {if value then "write" else "cancel"}`,
			function(server)
				local service = server:GetService("MemoryStoreService")
				local map, succeeded = service[getter](service, "M"), 0
				for index = 1, 1200 do
					task.spawn(pcall, function()
						map:UpdateAsync(`k{index}`, function()
							return value or nil
						end, 60)
						succeeded += 1
					end)
				end
				task.wait(1)
				expect(succeeded).toBe(expected)
			end
		)
	end
end

it("shrinks the quota of memory eight days after players leave", function(server)
	local map = server:GetService("MemoryStoreService"):GetHashMap("M")
	local function fill()
		for index = 1, 3 do
			map:SetAsync(`k{index}`, string.rep("x", 30000), 60)
		end
	end
	for _, method in { server.join, server.leave } do
		for userId = 1, 30 do
			method(server, userId)
		end
	end
	task.wait(7 * DAY)
	fill()
	task.wait(2 * DAY)
	expect(fill).toThrow("TotalMemoryOverLimit")
end)

it("says which reserved server a teleport leads to, and nothing without options", function(server)
	local service = server:GetService("TeleportService")
	local function teleport(property, value)
		local options = server.Instance.new("TeleportOptions")
		options[property] = value
		local result = service:TeleportAsync(5, { server:join(1) }, options)
		return { result.ReservedServerAccessCode, result.PrivateServerId }
	end
	local reserved, made = { service:ReserveServerAsync(5) }, teleport("ShouldReserveServer", true)
	expect(teleport("ReservedServerAccessCode", reserved[1])).toEqual(reserved)
	expect(teleport("ReservedServerAccessCode", made[1])).toEqual(made)
	expect(table.find(made, "")).toBeNil()
	expect(teleport("ServerInstanceId", "job")).toEqual({ "", "" })
	expect(service:TeleportAsync(5, { server:join(1) })).toBeNil()
end)
