local Sim, T = require("@mohs/sim"), require("@mohs")
local PROXIES = require("../framework/proxies")
local format = require("@mohs/format")
local expect, gen = T.expect, Sim.gen

local KINDS = format.sortedKeys(PROXIES)

-- Few distinct parts, so that values which differ often come close.
local function values(depth)
	local scalar = gen.choice({
		gen.integer(1, 3),
		gen.choice({ "1", "1, 2", "nil", "{}", true, 0 / 0 }),
		gen.map(gen.array(gen.integer(1, 3), 3, 3), function(parts)
			return vector.create(table.unpack(parts))
		end),
		gen.map(gen.string(0, 2, 'a\\"\0'), buffer.fromstring),
	})
	if depth == 0 then
		return scalar
	end
	local inner = values(depth - 1)
	local withHoles = gen.map(gen.array(gen.choice({ false, inner }), 0, 4), function(items)
		local list = table.create(#items)
		for index, item in items do
			list[index] = item or nil
		end
		return list
	end)
	local plain = gen.choice({ withHoles, gen.dictionary(gen.choice({ 1, 2, 4, 0.5, "n", "id", "items" }), inner, 3) })
	local proxy = gen.map(gen.table({ kind = gen.choice(KINDS), entries = plain }), function(drawn)
		return PROXIES[drawn.kind](drawn.entries)
	end)
	return gen.choice({ scalar, plain, plain, proxy })
end

Sim.property("values that toEqual tells apart never share a snapshot", { gen.array(values(2), 300, 300) }, function(all)
	local byText = {}
	for _, value in all do
		local text = assert(format.snapshot(value))
		-- Like a function, a userdata with no content has only its identity.
		if byText[text] ~= nil and not string.find(text, "<userdata>") then
			expect(value).toEqual(byText[text])
			expect(byText[text]).toEqual(value)
		end
		byText[text] = value
	end
end, { seeds = 50 })
