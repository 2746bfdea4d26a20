local packages = game:GetService("ReplicatedStorage").rbxts_include.node_modules["@rbxts"]
local store = require(packages["profile-store"].src).New("Players", { coins = 0 })

return function(key)
	local profile = store:StartSessionAsync(key)
	return profile
		and {
			get = function()
				return profile.Data.coins
			end,
			set = function(coins)
				profile.Data.coins = coins
			end,
			close = function()
				profile:EndSession()
			end,
		}
end
