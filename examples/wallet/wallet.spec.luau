local T = require("@mohs")
local Wallet = require("./wallet")
local describe, it, expect = T.describe, T.it, T.expect

describe("Wallet", function()
	it("spends coins", function()
		local wallet = Wallet.new(10)
		Wallet.spend(wallet, 3)
		expect(wallet).toEqual({ coins = 7 })
	end)

	it("refuses to go into debt", function()
		expect(function()
			Wallet.spend(Wallet.new(1), 2)
		end).toThrow("not enough coins")
	end)

	it("earns for an hour", function()
		local wallet = Wallet.new(0)
		local income = Wallet.startIncome(wallet, 5)
		T.cleanup(function()
			task.cancel(income)
		end)
		task.wait(3601) -- Takes no real time.
		expect(wallet.coins).toBe(300)
	end)
end)
