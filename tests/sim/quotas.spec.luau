local Sim = require("@mohs/sim")
local T = require("@mohs")
local it, expect = T.it, T.expect

local function memoryWith(playerCount, options)
	local universe = Sim.universe(options)
	local server = universe:server()
	for userId = 1, playerCount do
		server:join(userId)
	end
	return universe.clock, server:GetService("MemoryStoreService"), server
end

--- How many calls succeed before one fails, and its error.
local function untilRefused(clock, most, call)
	return clock:run(function()
		for count = 0, most - 1 do
			local succeeded, message = pcall(call, count)
			if not succeeded then
				return count, string.match(message, "^%a+")
			end
		end
		return most, "nothing"
	end)
end

local function filler(map, bytes)
	local value = string.rep("x", bytes)
	return function(count)
		map:SetAsync(tostring(count), value, 3600)
	end
end

T.describe("memory stores", function()
	it("hold 64 KB, and more for each player", function()
		for playerCount, fitting in { [0] = 6, [10] = 7 } do
			local clock, memory = memoryWith(playerCount)
			local outcome = { untilRefused(clock, 100, filler(memory:GetHashMap("M"), 10000)) }
			expect(outcome).toEqual({ fitting, "TotalMemoryOverLimit" })
		end
	end)

	it("take 1,000 request units a minute, and more for each player", function()
		local clock, memory = memoryWith(2, { latency = 0 })
		local map = memory:GetHashMap("M")
		local outcome = { untilRefused(clock, 2000, function()
			map:GetAsync("k")
		end) }
		expect(outcome).toEqual({ 1240, "TotalRequestsOverLimit" })
	end)

	it("limit one sorted map to 100,000 units a minute", function()
		local clock, memory, server = memoryWith(1000, { latency = 0 })
		local map = memory:GetSortedMap("M")
		untilRefused(clock, 200, filler(map, 1))
		local outcome = {
			untilRefused(clock, 1000, function()
				map:GetRangeAsync(server.Enum.SortDirection.Ascending, 200)
			end),
		}
		expect(outcome).toEqual({ 499, "DataStructureRequestsOverLimit" })
	end)

	it("limit a sorted map to 100 MB, but not a hash map", function()
		local clock, memory = memoryWith(0, { limits = { requests = false } })
		local outcome = { untilRefused(clock, 3300, filler(memory:GetSortedMap("M"), 32000)) }
		expect(outcome).toEqual({ 3276, "DataStructureMemoryOverLimit" })
		expect({ untilRefused(clock, 3300, filler(memory:GetHashMap("M"), 32000)) }).toEqual({ 3300, "nothing" })
	end)
end)

it("lets a legacy rate limit be lowered only, and a modern one raised", function()
	local server = Sim.universe():server()
	local service = server:GetService("DataStoreService")
	local function accepts(requestType, base)
		return (
			pcall(service.SetRateLimitForRequestType, service, server.Enum.DataStoreRequestType[requestType], base, 0)
		)
	end
	for requestType, most in { GetAsync = 60, SetIncrementSortedAsync = 30, GetVersionAsync = 5, StandardRead = 10000 } do
		expect({ accepts(requestType, most), accepts(requestType, most + 1) }).toEqual({ true, false })
	end
end)

it("counts reads of a version towards a key's 25 MB a minute", function()
	local universe = Sim.universe()
	local store = universe:server():GetService("DataStoreService"):GetDataStore("S")
	local version = universe.clock:run(store.SetAsync, store, "k", string.rep("x", 3e6))
	local outcome = { untilRefused(universe.clock, 20, function()
		store:GetVersionAsync("k", version)
	end) }
	expect(outcome).toEqual({ 8, "KeyThrottled" })
end)
