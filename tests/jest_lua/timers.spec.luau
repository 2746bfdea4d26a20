local G = require("@pkg/@jsdotlua/jest-globals")
local T = require("@mohs")
local jestLua = require("./jest_lua")
local pick = require("./values").pick

local SECONDS = { 0, 0.001, 0.01, 0.07, 0.1, 0.25, 0.3, 1, 1, 1.1, 2, 60 }
local MILLISECONDS = { 0, 1, 10, 16, 70, 100, 250, 300, 1000, 1100, 5000 }
local DATE = 1700000000

-- Makes random calls, and returns all that could be seen of them.
local function play(seed, jest, globals)
	local random, history, handles = Random.new(seed), {}, {}
	local function note(event)
		local date = string.format("%.5f %.5f", globals.os.time(), globals.tick())
		-- Jest Lua adds up fractions of a second, so it can be a hair short of a whole one.
		local lag = globals.tick() // 1 - globals.DateTime.now().UnixTimestampMillis / 1000
		date ..= ` {lag}`
		table.insert(
			history,
			`{event} at {globals.os.clock()} {globals.time()} {date} with {jest.getTimerCount()} waiting`
		)
	end
	local function delay(name, after)
		local seconds = pick(random, SECONDS)
		local function callback(argument)
			table.insert(history, `{name} rings with {argument} at {globals.os.clock()}`)
			after()
		end
		table.insert(handles, globals.task.delay(seconds, callback, name))
		return seconds
	end
	local function advance(name, argument)
		jest[name](argument)
		return `{name}({argument})`
	end

	local actions = {
		function(name)
			return `delay {delay(name, function() end)}`
		end,
		function(name)
			return `nested delay {delay(name, function()
				delay(`inside {name}`, function() end)
			end)}`
		end,
		function(name)
			local seconds = pick(random, SECONDS)
			task.spawn(function()
				for _ = 1, 2 do
					table.insert(history, `{name} slept {string.format("%.6f", globals.task.wait(seconds))}`)
				end
			end)
			return `wait {seconds}`
		end,
		function()
			return if #handles > 0 then `cancel {globals.task.cancel(pick(random, handles)) or ""}` else "nothing"
		end,
		function()
			return advance("advanceTimersByTime", pick(random, MILLISECONDS))
		end,
		function()
			return advance("advanceTimersToNextTimer", pick(random, { 1, 1, 2, 3 }))
		end,
		function()
			local rare = { "runAllTimers", "runOnlyPendingTimers", "clearAllTimers", "useFakeTimers" }
			return advance(pick(random, rare), nil)
		end,
		function()
			return advance(
				"setSystemTime",
				pick(random, { DATE + 0.5, DateTime.fromUnixTimestampMillis(DATE * 1000 + 750) })
			)
		end,
	}

	jest.useFakeTimers()
	jest.setSystemTime(DATE)
	if seed % 3 == 0 then
		-- With a length such as 1000 / 60, Jest Lua's rounding errors decide the frame of a timer that is due exactly on one.
		jest.setEngineFrameTime(pick(random, { 10, 16, 12.5 }))
	end
	for index = 1, 14 do
		note(pick(random, actions)(`timer {index}`))
	end
	jest.useRealTimers()
	return history
end

local OUR_GLOBALS = { task = task, os = os, tick = tick, time = time, DateTime = DateTime }

T.it("fake timers ring in the same order, at the same readings of every clock", function()
	for seed = 1, 600 do
		local theirs, ours = play(seed, jestLua.timers()), play(seed, G.jest, OUR_GLOBALS)
		for index = 1, math.max(#theirs, #ours) do
			if ours[index] ~= theirs[index] then
				T.fail(
					`seed {seed}: after\n{table.concat(theirs, "\n", 1, index - 1)}\nwe have {ours[index]}\nfor {theirs[index]}`
				)
			end
		end
	end
end)

T.it("the same calls raise, with and without fake timers", function()
	local function raising(jest, globals)
		local raises = {}
		for _, isFake in { false, true } do
			for _, name in
				{
					"getTimerCount",
					"clearAllTimers",
					"runAllTimers",
					"runAllTicks",
					"getEngineFrameTime",
					"setSystemTime",
				}
			do
				raises[`{name} {isFake}`] = not pcall(function()
					jest[name]()
				end)
			end
			jest.useFakeTimers()
		end
		globals.task.delay(1, error, "broke")
		raises.timer = not pcall(jest.runAllTimers)
		raises.kindOfRealTime = typeof(jest.getRealSystemTime())
		jest.useRealTimers()
		return raises
	end
	T.expect(raising(G.jest, OUR_GLOBALS)).toEqual(raising(jestLua.timers()))
end)
