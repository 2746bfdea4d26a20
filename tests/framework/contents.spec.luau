--# selene: allow(mixed_table)
local PROXIES = require("./proxies")
local T = require("@mohs")
local format = require("@mohs/format")
local failureOf = require("./support").failureOf
local it, expect = T.it, T.expect

local KINDS = format.sortedKeys(PROXIES)

it.each(KINDS)("reads a proxy that is %s", function(kind)
	local proxy = PROXIES[kind]
	expect(proxy({ coins = 1 })).toEqual(proxy({ coins = 1 })).toEqual({ coins = 1 }).toHaveKey("coins")
	expect({ bag = { coins = 1 } }).toEqual({ bag = proxy({ coins = 1 }) })
	expect(proxy({ coins = 1 })).never.toEqual(proxy({ coins = 2 })).never.toEqual({}).never.toEqual({ id = 1 })
	expect(proxy({ 1, { 2 } })).toContain({ 2 }).never.toContain(3).toHaveLength(2)
	expect(format.value(proxy({ coins = 77 }))).toContain("77")
end)

it.each({ "iterated", "locked", "lockedWithFalse", "lockedWithTable", "frozen" })(
	"reads an empty %s proxy",
	function(kind)
		expect(PROXIES[kind]({})).toEqual({}).toHaveLength(0).never.toContain(1)
	end
)

it("does not take the methods of a frozen object for its entries", function()
	local object = table.freeze(setmetatable({}, { __index = { isEmpty = print } }))
	expect(object).toEqual({})
	expect((format.snapshot(object))).toBe("{}")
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

local function reader(entries)
	return function(_, key)
		return entries[key]
	end
end

local UNREADABLE = {
	guarded = function(entries)
		return setmetatable({}, { __index = reader(entries), __newindex = error })
	end,
	frozen = function(entries)
		return table.freeze(setmetatable({}, { __index = reader(entries) }))
	end,
	locked = function(entries)
		return setmetatable({}, { __index = entries, __newindex = error, __metatable = false })
	end,
}

it.each(format.sortedKeys(UNREADABLE))("fails on a %s proxy that cannot be read, also under never", function(kind)
	local opaque = UNREADABLE[kind]
	local proxy = opaque({ a = 1 })
	expect(proxy).toEqual({ a = 1 })
	for _, other in { opaque({ a = 2 }), {} } do
		expect(function()
			expect(proxy).toEqual(other)
		end).toThrow("cannot be compared")
		expect(function()
			expect(proxy).never.toEqual(other)
		end).toThrow("cannot be compared")
	end
	failureOf(function()
		expect(opaque({ 1 })).never.toContain(1)
	end)
	failureOf(function()
		expect(opaque({ 1 })).toHaveLength(0)
	end)
	expect(select(2, format.snapshot(proxy))).toContain("nothing lists its keys")
	expect((format.snapshot({ proxy }))).toBe("{ <proxy> }")
	expect((next(proxy))).toBeNil()
end)

it("does not say that a table lacks what a named field holds", function()
	failureOf(function()
		expect({ 1, gold = 5 }).never.toContain(5)
	end)
end)
