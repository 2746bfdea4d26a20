local Sim = require("@mohs/sim")
local expect = require("@mohs").expect
local gen = Sim.gen

local function values(depth)
	local leaves = { gen.integer(-2 ^ 53, 2 ^ 53), gen.number(), gen.string(), gen.boolean(), math.huge, 5e-324, 1e300 }
	if depth > 0 then
		table.insert(leaves, gen.array(values(depth - 1), 0, 4))
		table.insert(leaves, gen.dictionary(gen.string(0, 3), values(depth - 1), 4))
	end
	return gen.choice(leaves)
end

local function roundTrip(value)
	local universe = Sim.universe()
	universe:put("S", "k", value)
	return universe:peek("S", "k")
end

Sim.property("a plain value comes back from a store as it was", { gen.array(values(3), 0, 4) }, function(value)
	expect(roundTrip(value)).toEqual(value)
end, { seeds = 500 })

Sim.property("so do the bytes of a buffer", { gen.array(gen.integer(0, 255)) }, function(bytes)
	local text = string.char(table.unpack(bytes))
	return buffer.tostring(roundTrip(buffer.fromstring(text))) == text
end)

Sim.property(
	"a key pattern is accepted only if Luau can match with it",
	{ gen.string(0, 6, "a%[]()^b-"), gen.string(1, 4, "ab[(") },
	function(pattern, key)
		local server = Sim.universe():server()
		if pcall(server.inject, server, { key = pattern, fault = { latency = 1 } }) then
			server:GetService("DataStoreService"):GetDataStore("S"):GetAsync(key)
			expect(server.clock:now() > 1).toBe(string.find(key, `^{string.gsub(pattern, "^%^", "")}$`) ~= nil)
		end
	end,
	{ seeds = 2000 }
)
