local T = require("@mohs")
local format = require("@mohs/format")
local PROXIES = require("./proxies")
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
