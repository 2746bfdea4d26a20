local Sim = require("@mohs/sim")
local T = require("@mohs")
local it, expect = T.it, T.expect

it("moves only when it is moved, and by exact amounts", function()
	local clock = Sim.universe().clock
	task.wait(5)
	for _ = 1, 3 do
		clock:advance(0.1)
	end
	expect(clock:now()).toBe(0.3)
end)

it("wakes sleepers by time, then by creation", function()
	local clock, order = Sim.clock(100), {}
	for name, seconds in { 2, 1, 1 } do
		clock:delay(seconds, table.insert, order, name)
	end
	expect(clock:pending()).toBe(3)
	clock:advance(1)
	expect({ order, clock:pending(), clock:now() }).toEqual({ { 2, 3 }, 1, 101 })
	expect(Sim.universe({ clock = clock }).clock).toBe(clock)
end)

it("runs a function to its end, and gives its results or its error", function()
	local clock = Sim.universe().clock
	expect({ clock:run(function(a)
		return a, clock:wait(3), task.wait(2), os.clock()
	end, "x") }).toEqual({ "x", 3, 2, 5 })
	expect(function()
		clock:run(error, "boom")
	end).toThrow("boom")
end)

it("lets a thread on the clock call run and advance", function()
	local clock = Sim.universe().clock
	clock:run(function()
		clock:advance(2)
		expect(clock:run(clock.wait, clock, 3)).toBe(3)
		expect((pcall(clock.run, clock, error))).toBe(false)
	end)
	expect(clock:now()).toBe(5)
end)

it("refuses a wait outside the clock, and a negative time", function()
	local clock = Sim.universe().clock
	expect(function()
		clock:wait(1)
	end).toThrow("clock:advance")
	expect(function()
		clock:advance(-1)
	end).toThrow("0 seconds or more")
end)

it("raises another thread's error in the driver", function()
	local universe = Sim.universe()
	universe:server().task.delay(1, error, "stray")
	expect(function()
		universe.clock:advance(5)
	end).toThrow("stray")
	expect(universe.clock:now()).toBe(1)
end)

it("reports a deadlock with where each thread waits", function()
	local universe = Sim.universe()
	local line = debug.info(1, "l")
	universe:server({ jobId = "A" }):spawn(function()
		coroutine.yield()
	end)
	local _, message = pcall(universe.clock.run, universe.clock, function()
		coroutine.yield()
	end)
	expect(message).toContain(`A waits in yield at clock.spec.luau:{line + 2}`)
	expect(message).toContain(`test waits in yield at clock.spec.luau:{line + 5}`)
end)

it("sees a deadlock while frames go on, but not in a long wait", function()
	local universe = Sim.universe({ patience = 60 })
	universe:server():GetService("RunService").Heartbeat:Connect(function() end)
	expect(universe.clock:run(task.wait, 4000)).toBe(4000)
	expect(function()
		universe.clock:run(coroutine.yield)
	end).toThrow("deadlock")
end)

it("names a stopped server in a deadlock", function()
	local universe = Sim.universe()
	local server = universe:server({ jobId = "A" })
	server:crash()
	expect(function()
		universe.clock:run(function()
			server:GetService("DataStoreService"):GetDataStore("S"):GetAsync("k")
		end)
	end).toThrow("never end: A")
end)

it("fires a frame's signals in Roblox's order, at the step that is set", function()
	local universe, order = Sim.universe({ frameStep = 0.25 }), {}
	local server = universe:server()
	for _, name in { "Heartbeat", "PostSimulation", "PreSimulation" } do
		server:GetService("RunService")[name]:Connect(function(seconds)
			table.insert(order, `{name} {seconds}`)
		end)
	end
	server.task.delay(0.01, table.insert, order, "timer")
	universe.clock:advance(0.25)
	expect(order).toEqual({ "PreSimulation 0.25", "PostSimulation 0.25", "timer", "Heartbeat 0.25" })
	universe.clock:setFrameStep(1)
	universe.clock:advance(1.75)
	expect(#order).toBe(10)
end)

it("gives a frame's handler a new thread when the last one yielded", function()
	local universe, finished = Sim.universe(), 0
	local server = universe:server()
	server:GetService("RunService").Heartbeat:Connect(function()
		server.task.wait(0.5)
		finished += 1
	end)
	universe.clock:advance(1)
	expect(finished).toBe(30)
end)

it("runs the universe for a test that waits on it directly", function()
	local universe = Sim.universe()
	universe:server():GetService("DataStoreService"):GetDataStore("S"):SetAsync("k", 1)
	expect(universe.clock:now()).toBe(0.05)
	universe.clock:advance(1)
	expect({ universe:peek("S", "k"), universe.clock:now() }).toEqual({ 1, 1.05 })
end)

it("names an unknown option", function()
	expect(function()
		Sim.universe({ latancy = 1 })
	end).toThrow('Did you mean "latency"?')
end)
