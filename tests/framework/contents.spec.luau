local Sim, T = require("@mohs/sim"), require("@mohs")
local format = require("@mohs/format")
local failureOf = require("./support").failureOf
local it, expect, gen = T.it, T.expect, Sim.gen

local function over(entries)
	return function()
		return next, entries
	end
end

-- Each hides the entries in another way.
local PROXIES = {
	iterated = function(entries)
		return setmetatable({}, { __iter = over(entries) })
	end,
	locked = function(entries)
		return setmetatable({}, { __iter = over(entries), __metatable = "locked" })
	end,
	indexed = function(entries)
		return setmetatable({}, { __index = entries, __newindex = error })
	end,
	tagged = function(entries)
		return setmetatable({ id = 1 }, { __iter = over(entries) })
	end,
	collection = function(entries)
		return setmetatable({ items = entries }, { __iter = over(entries) })
	end,
	userdata = function(entries)
		local proxy = newproxy(true)
		getmetatable(proxy).__iter = over(entries)
		return proxy
	end,
}
local KINDS = format.sortedKeys(PROXIES)

it.each(KINDS)("reads a proxy that is %s", function(kind)
	local proxy = PROXIES[kind]
	expect(proxy({ coins = 1 })).toEqual(proxy({ coins = 1 })).toEqual({ coins = 1 }).toHaveKey("coins")
	expect({ bag = { coins = 1 } }).toEqual({ bag = proxy({ coins = 1 }) })
	expect(proxy({ coins = 1 })).never.toEqual(proxy({ coins = 2 })).never.toEqual({}).never.toEqual({ id = 1 })
	expect(proxy({ 1, { 2 } })).toContain({ 2 }).never.toContain(3).toHaveLength(2)
	expect(format.value(proxy({ coins = 77 }))).toContain("77")
end)

it("stores a collection by its fields, as Lest does, and compares those too", function()
	local set = PROXIES.collection({ "a" })
	expect((format.snapshot(set))).toBe('{ items = { "a" } }')
	expect(set).toEqual({ items = { "a" } })
	local larger = PROXIES.collection({ "a" })
	larger.capacity = 9
	expect(set).never.toEqual(larger)
end)

it("reads an iterator that gives values alone", function()
	local function letters(text)
		return setmetatable({}, {
			__iter = function()
				return string.gmatch(text, ".")
			end,
		})
	end
	expect(letters("aab")).toEqual({ "a", "a", "b" }).never.toEqual(letters("ab"))
end)

it("fails on a proxy that cannot be read, also under never", function()
	local function opaque(entries)
		return setmetatable({}, {
			__index = function(_, key)
				return entries[key]
			end,
			__newindex = error,
		})
	end
	expect(opaque({ a = 1 })).toEqual({ a = 1 })
	expect(function()
		expect(opaque({ a = 1 })).never.toEqual(opaque({ a = 1 }))
	end).toThrow("cannot be compared")
	failureOf(function()
		expect(opaque({ 1 })).never.toContain(1)
	end)
end)

it("does not say that a table lacks what a named field holds", function()
	failureOf(function()
		expect({ 1, gold = 5 }).never.toContain(5)
	end)
end)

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
