-- Natively these run on the simulator. With `--backend cloud` or `studio` they run on Roblox's own services.
local T = require("@mohs")
local define = require("./define")

local isNative, Sim = pcall(function()
	return require("@mohs/sim")
end)

if isNative then
	for _, signalBehavior in { "Immediate", "Deferred" } do
		T.describe(`simulated, with {string.lower(signalBehavior)} signals`, function()
			define(function(body)
				local universe = Sim.universe({ signalBehavior = signalBehavior })
				universe.clock:run(body, universe:server())
			end)
		end)
	end
else
	T.describe("live", function()
		define(function(body)
			body(require("./live"))
		end)
	end)
end
