--!strict
-- `require("@mohs/sim")`.
local format = require("./format")
local gen = require("@self/generators")
local native = require("@self/native")
local promise = require("./promise")
local registry = require("./registry")
local types = require("@self/types")

export type Clock = types.Clock
export type Client = types.Client
export type Server = types.Server
export type Universe = types.Universe
export type Generator<T> = gen.Generator<T>

export type SearchOptions = registry.TestOptions & { seeds: number?, universe: types.UniverseOptions? }

local USUAL_SEEDS = 100

-- Registers a test whose body runs once for each seed, on a VM of its own.
local function registerSearch(name: string, options: any, body: () -> ())
	if options ~= nil and type(options) ~= "table" then
		error(`the options of "{name}" must be a table, and are {typeof(options)}`, 0)
	end
	local marks = table.clone(options or {})
	local seeds = if marks.seeds == nil then USUAL_SEEDS else marks.seeds
	if type(seeds) ~= "number" or seeds % 1 ~= 0 or seeds < 1 or seeds > 2 ^ 32 then
		error(`the option seeds of "{name}" must be a whole number from 1 up`, 0)
	end
	marks.seeds, marks.universe = nil, nil

	local test = registry.test(nil, name, body, marks)
	-- On a seed's own VM there is no search to start.
	if test and native.search then
		test.search = function(fullName)
			native.search(fullName, seeds)
		end
	end
end

local function checkBody(name: string, body: any)
	if type(body) ~= "function" then
		error(`the body of "{name}" must be a function, and is {typeof(body)}`, 0)
	end
end

local Sim = {
	universe = native.universe :: (options: types.UniverseOptions?) -> Universe,
	clock = native.clock :: (start: number?) -> Clock,
	-- The server or the client that a simulated spec runs on.
	current = native.current :: () -> Server & Client,
	-- Sets any property, also one that only the engine can, and fires its signals.
	set = native.set :: (instance: any, property: string, value: any) -> (),
	fire = native.fire :: (signal: any, ...any) -> (),
	gen = gen,
}

-- The options may be left out, or follow the scenario.
function Sim.explore(name: string, first: SearchOptions | (Universe) -> ...any, second: any?)
	local options: any, scenario: any = first, second
	if type(first) == "function" then
		options, scenario = second, first
	end
	checkBody(name, scenario)
	registerSearch(name, options, function()
		native.scenario(options and options.universe, function(universe: Universe)
			promise.await(scenario(universe))
		end)
	end)
end

-- An array of generators gives the body that many arguments, and a table of named ones gives it one table.
function Sim.property(
	name: string,
	generators: { [any]: Generator<any> },
	body: (...any) -> ...any,
	options: SearchOptions?
)
	checkBody(name, body)
	local isList = not gen.is(generators) and type(generators) == "table" and #generators > 0
	local whole = if gen.is(generators) then generators :: any else gen.table(generators)
	registerSearch(name, options, function()
		local inputs = if isList then whole.draw() else { whole.draw() }
		local count = if isList then #generators else 1
		-- Under every seed, since the body may change its inputs, and a rerun must allocate just as the search did.
		local lines = {}
		for index = 1, count do
			lines[index] = `Input {index}: {format.full(inputs[index])}`
		end
		native.showInputs(table.concat(lines, "\n"))
		if promise.await(body(table.unpack(inputs, 1, count))) == false then
			error("the property returned false", 0)
		end
	end)
end

return Sim
