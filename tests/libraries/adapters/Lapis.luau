-- Loaded as compiled roblox-ts loads it, by that compiler's own runtime.
local include = game:GetService("ReplicatedStorage").rbxts_include
local TS = require(include.RuntimeLib)
local Lapis = TS.import(script, include.node_modules["@rbxts"].lapis.out)
local collection = Lapis.createCollection("Players", { defaultData = { coins = 0 } })

return function(key)
	local loaded, document = collection:load(key):await()
	return if not loaded
		then nil
		else {
			get = function()
				return document:read().coins
			end,
			set = function(coins)
				document:write({ coins = coins })
			end,
			close = function()
				document:close():await()
			end,
		}
end
