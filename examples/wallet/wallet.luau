--!strict
local Wallet = {}

export type Wallet = { coins: number }

function Wallet.new(coins: number): Wallet
	return { coins = coins }
end

function Wallet.spend(wallet: Wallet, price: number)
	if price > wallet.coins then
		error(`not enough coins: {price} needed`)
	end
	wallet.coins -= price
end

-- Pays out once a minute, until the returned thread is cancelled.
function Wallet.startIncome(wallet: Wallet, amount: number): thread
	return task.spawn(function()
		while true do
			task.wait(60)
			wallet.coins += amount
		end
	end)
end

return Wallet
