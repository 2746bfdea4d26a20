local Sim = require("@mohs/sim")

local support = {}

-- Runs one scenario on both versions of the code. The first is meant to fail.
function support.compare(broken, mended, scenario)
	for index, code in { broken, mended } do
		Sim.explore(if index == 1 then "broken" else "mended", { seeds = 500 }, function(universe)
			scenario(universe, code)
		end)
	end
end

function support.storeOf(server)
	return server:GetService("DataStoreService"):GetDataStore("Game")
end

-- Calls until there is no error, and returns the first result.
function support.retry(action, ...)
	while true do
		local succeeded, value = pcall(action, ...)
		if succeeded then
			return value
		end
		task.wait(1)
	end
end

-- Lets the faults go on for a while, and then lets everything finish without them.
function support.settle(universe, seconds)
	universe.clock:wait(seconds or 20)
	universe:calm()
	universe.clock:wait(120)
end

return support
