-- Roblox delivers a receipt again until it has recorded the grant, so the coins come twice.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function broken(data)
	data.coins += 100
end

local function mended(data, receipt)
	if not data[receipt.PurchaseId] then
		data[receipt.PurchaseId] = true
		data.coins += 100
	end
end

support.compare(broken, mended, function(universe, grant)
	local function visit()
		local server = universe:server()
		local store = storeOf(server)
		server:GetService("MarketplaceService").ProcessReceipt = function(receipt)
			retry(store.UpdateAsync, store, "player", function(data)
				grant(data, receipt)
				return data
			end)
			return server.Enum.ProductPurchaseDecision.PurchaseGranted
		end
		server:join(1)
		return server
	end

	universe:put("Game", "player", { coins = 0 })
	universe:chaos({ error = 0.1, crash = 0.05 })
	visit():purchase(1, 1234)
	support.settle(universe)
	visit()
	support.settle(universe)
	expect(universe:peek("Game", "player").coins).toBe(100)
end)
