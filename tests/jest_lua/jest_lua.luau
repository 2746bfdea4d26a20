--!strict
-- The real Jest Lua, put together as its runtime does it, which itself needs the engine.
local FakeTimers = require("@pkg/@jsdotlua/jest-fake-timers")
local ModuleMocker = require("@pkg/@jsdotlua/jest-mock").ModuleMocker
local adapter = require("@pkg/@jsdotlua/jest-circus/circus/legacy-code-todo-rewrite/jestAdapterInit")
local circusState = require("@pkg/@jsdotlua/jest-circus/circus/state")
local expect = require("@pkg/@jsdotlua/expect")
local prettyFormat = require("@pkg/@jsdotlua/pretty-format")
local snapshotUtils = require("@pkg/@jsdotlua/jest-snapshot/utils")

-- To print an Instance in a message, it would read every property.
prettyFormat.plugins.RobloxInstance.serialize = function(instance: any): string
	return instance.Name
end

local real = { expect = expect }

-- The text that a `.snap.lua` holds for the value.
function real.storedSnapshot(value: any): string
	return snapshotUtils.addExtraLineBreaks(snapshotUtils.serialize(value))
end

-- A table with the members of `jest` that are named, each of which calls that method of `object`.
local function bound(object: any): any
	return setmetatable({}, {
		__index = function(_, name)
			return function(...)
				return object[name](object, ...)
			end
		end,
	})
end

-- The half of `jest` that makes mocks.
function real.mocks(): any
	return bound(ModuleMocker.new({}))
end

-- The half of `jest` that moves time, and the globals that a spec would see.
function real.timers(): (any, any)
	local timers = FakeTimers.new()
	local globals = {
		task = timers.taskOverride,
		os = timers.osOverride,
		tick = timers.tickOverride,
		time = timers.timeOverride,
		DateTime = timers.dateTimeOverride,
	}
	return bound(timers), globals
end

local function start(): any
	local globals
	adapter
		.initialize({
			config = { rootDir = script.Parent, snapshotSerializers = {} },
			environment = {},
			globalConfig = { maxConcurrency = 1, updateSnapshot = "none" },
			setGlobalsForRuntime = function(given: any)
				globals = given
			end,
			testPath = script,
		})
		:expect()
	return globals
end

local globals: any = nil

-- Runs what `register` declares. Returns the results of the tests, and whether the file itself failed.
function real.run(register: (globals: any) -> ()): ({ any }, boolean)
	globals = globals or start()
	circusState.resetState()
	expect.extractExpectedAssertionsErrors()
	if not pcall(register, globals) then
		return {}, true
	end
	local results =
		adapter.runAndTransformResultsToJestFormat({ config = {}, globalConfig = {}, testPath = script }):expect()
	return results.testResults, results.testExecError ~= nil
end

return real
