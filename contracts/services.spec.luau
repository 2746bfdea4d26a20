-- Natively these run on the simulator. With `--backend cloud` or `studio` they run on Roblox's own services.
local T = require("@mohs")
local define = require("./define")

local isNative, Sim = pcall(function()
	return require("@mohs/sim")
end)

T.describe(if isNative then "simulated" else "live", function()
	define(function(body)
		if isNative then
			local universe = Sim.universe()
			universe.clock:run(body, universe:server())
		else
			body(require("./live"))
		end
	end)
end)
