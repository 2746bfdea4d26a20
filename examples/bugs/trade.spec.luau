-- A trade takes two writes, and a crash between them leaves the sword with both players.
local expect = require("@mohs").expect
local support = require("./support")
local retry, storeOf = support.retry, support.storeOf

local function update(store, key, change)
	return retry(store.UpdateAsync, store, key, function(player)
		change(player)
		return player
	end)
end

local broken = { recover = function() end }

function broken.trade(store)
	update(store, "buyer", function(buyer)
		buyer.sword = true
	end)
	update(store, "seller", function(seller)
		seller.sword = nil
	end)
end

-- The first write takes the sword and records the debt, which any server can then pay, more than once without harm.
local mended = {}

function mended.recover(store)
	if update(store, "seller", function() end).owes then
		update(store, "buyer", function(buyer)
			buyer.sword = true
		end)
		update(store, "seller", function(seller)
			seller.owes = nil
		end)
	end
end

function mended.trade(store)
	update(store, "seller", function(seller)
		seller.owes, seller.sword = seller.owes or seller.sword, nil
	end)
	mended.recover(store)
end

support.compare(broken, mended, function(universe, code)
	universe:put("Game", "seller", { name = "seller", sword = true })
	universe:put("Game", "buyer", { name = "buyer" })
	universe:chaos({ error = 0.1, landed = 0.1, crash = 0.1 })
	local server = universe:server()
	server:spawn(code.trade, storeOf(server))
	support.settle(universe)

	code.recover(storeOf(universe:server()))
	expect(universe:peek("Game", "buyer").sword).never.toBe(universe:peek("Game", "seller").sword)
end)
