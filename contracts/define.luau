local T = require("@mohs")
local inWorld = require("./world")

local SUITES = {
	{ "DataStoreService", require("./data_store") },
	{ "ordered data stores", require("./ordered_store") },
	{ "MemoryStoreService", require("./memory_store") },
	{ "MessagingService", require("./messaging") },
	{ "HttpService", require("./http") },
	{ "EncodingService", require("./encoding") },
	{ "the engine", require("./engine") },
	{ "data types", require("./data_types") },
	{ "properties, attributes and tags", require("./properties") },
	{ "the tree", require("./tree") },
	{ "pivots, tweens, Debris and Teams", require("./gameplay") },
}

-- Registers every contract. `withServices` calls its argument with a `game`-like object.
return function(withServices)
	local function register(basis)
		return function(name, body)
			T.it(`{basis}: {name}`, function()
				withServices(function(services)
					inWorld(services, body)
				end)
			end)
		end
	end
	for _, suite in SUITES do
		T.describe(suite[1], function()
			suite[2](register("documented"), register("assumed"))
		end)
	end
end
