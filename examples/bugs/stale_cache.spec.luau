-- A write is reported as failed. The check that follows reads the cache, so the write is made again.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function claimWith(readOptions)
	return function(server)
		local store = storeOf(server)
		while retry(store.GetAsync, store, "rewards", readOptions(server)) == 0 do
			if pcall(store.IncrementAsync, store, "rewards") then
				return
			end
		end
	end
end

local broken = claimWith(function() end)

local mended = claimWith(function(server)
	local options = server.Instance.new("DataStoreGetOptions")
	options.UseCache = false
	return options
end)

support.compare(broken, mended, function(universe, claim)
	universe:put("Game", "rewards", 0)
	universe:chaos({ error = 0.1, landed = 0.1 })
	claim(universe:server())
	expect(universe:peek("Game", "rewards")).toBe(1)
end)
