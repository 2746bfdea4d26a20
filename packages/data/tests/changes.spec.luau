-- Changes alter tables in place where they can, which nobody may be able to tell.
local Data = require("@mohs/data")
local Sim = require("@mohs/sim")
local expect = require("@mohs").expect

local PATHS = { "", "list", "list.1", "list.2.x", "list.9", "map", "map.x", "map.y.z", "new", { 1 }, { "map", 1 } }
local VALUES = { 1, "text", {}, { 1, 2 }, { x = { 3 } }, { x = 1, y = print }, { [3] = 1 } }

local function copyOf(value)
	if type(value) ~= "table" then
		return value
	end
	local copy = {}
	for key, member in value do
		copy[key] = copyOf(member)
	end
	return copy
end

local function drawChange(random)
	local function pick(list)
		return list[random:NextInteger(1, #list)]
	end
	local method = pick({ "set", "append", "append", "insert", "remove", "merge", "increment", "clear" })
	local path, index, value = pick(PATHS), random:NextInteger(0, 3), pick(VALUES)
	local second = if method == "insert" or method == "remove" or method == "increment" then index else value
	return function(document)
		return document[method](document, path, if method == "remove" and index == 0 then nil else second, value)
	end
end

Sim.explore("a profile that is seldom read ends like one that is read after each change", function(universe)
	local template = { list = { 1, { x = 1 } }, map = { x = 1 } }
	local store = Data.Profile.store({ name = "P", template = template, services = universe:server() })
	local seldom, always = store:load("seldom").profile, store:load("always").profile
	local reads = {}
	for _ = 1, 60 do
		local change, before = drawChange(universe.random), always:get()
		local outcome = change(always)
		expect(change(seldom)).toEqual(outcome)
		if not outcome.ok then
			expect(always:get()).toBe(before)
		end
		if universe.random:NextNumber() < 0.2 then
			local read = seldom:get(PATHS[universe.random:NextInteger(1, #PATHS)])
			table.insert(reads, { value = read, copy = copyOf(read) })
		end
	end

	for _, read in reads do
		expect(read.value).toEqual(read.copy)
	end
	seldom:release()
	expect(seldom:append("late", 1).ok).toBe(false)
	expect(seldom:get()).toEqual(always:get())
	expect(universe:peek("P", "seldom").data).toEqual(always:get())
end)
