-- The contracts as they run against Roblox, but with a simulated server's globals.
local Sim = require("@mohs/sim")
local T = require("@mohs")

local universe = Sim.universe({ limits = { requests = false } })
local server = universe:server()

require("../../contracts/define")(function(body)
	universe.clock:run(body, server:require("../../contracts/live"))
end)

T.it("the contracts leave no value in any store", function()
	local service, stores = server:GetService("DataStoreService"), 0
	for _, info in service:ListDataStoresAsync("", 100):GetCurrentPage() do
		stores += 1
		T.expect(service:GetDataStore(info.DataStoreName):ListKeysAsync("", 100, "", true):GetCurrentPage()).toEqual({})
	end
	T.expect(stores).toBeGreaterThan(10)
end)
