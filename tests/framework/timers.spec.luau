local T = require("@mohs")
local support = require("./support")
local it, expect, timers = T.it, T.expect, T.timers

-- Taken before the timers are faked, as a module would take them.
local clock, delay = os.clock, task.delay

T.beforeEach(function()
	timers.useFakeTimers()
end)

it("runs what comes due, in order, with the clocks at its moment", function()
	local seen = {}
	for _, seconds in { 0.3, 0.1, 0.2 } do
		delay(seconds, function(extra)
			table.insert(seen, { clock(), extra })
		end, seconds)
	end
	task.cancel(delay(0.15, error))
	timers.advanceTimersByTime(200)
	expect(seen).toEqual({ { 0.1, 0.1 }, { 0.2, 0.2 } })
	expect(timers.getTimerCount()).toBe(1)
end)

it("wakes a sleeper with the time that passed, and runs what was deferred", function()
	local slept
	task.defer(function()
		slept = task.wait(60)
	end)
	timers.runAllTimers()
	expect(slept).toBe(60)
end)

it("leaves new timers to the next runOnlyPendingTimers, and refuses to run them for ever", function()
	local count = 0
	local function again()
		count += 1
		delay(0, again)
	end
	again()
	timers.runOnlyPendingTimers()
	timers.runOnlyPendingTimers()
	expect(count).toBe(3)
	expect(timers.runAllTimers).toThrow("for ever")
end, { timeout_ms = 60000 })

it("holds a timer until the next frame when frames have a length", function()
	local entries, note = support.log()
	timers.setEngineFrameTime(1000 / 60)
	delay(0.01, note("first frame"))
	delay(0.02, note("second frame"))
	timers.advanceTimersByTime(0)
	expect(entries).toEqual({ "first frame" })
end)

it("sets the date without firing anything", function()
	delay(1, error)
	timers.setSystemTime(86400000)
	expect(os.time()).toBe(86400)
	expect(os.date("!%Y-%m-%d")).toBe("1970-01-02")
	timers.useRealTimers()
	expect(os.time()).toBeGreaterThan(1e9)
	expect(timers.runAllTimers).toThrow("needs fake timers")
end)

it("keeps order and count through random setting, cancelling and advancing", function()
	local state = 1
	local function random(bound)
		state = state * 48271 % 2147483647
		return state % bound + 1
	end

	local waiting, rang, wanted = {}, {}, {}
	for id = 1, 3000 do
		local action = random(10)
		if action <= 6 then
			local seconds = random(40)
			table.insert(waiting, { id = id, due = clock() + seconds, thread = delay(seconds, table.insert, rang, id) })
		elseif action <= 9 and #waiting > 0 then
			task.cancel(table.remove(waiting, random(#waiting)).thread)
		else
			timers.advanceTimersByTime(random(3) * 1000)
			table.sort(waiting, function(a, b)
				return a.due < b.due or (a.due == b.due and a.id < b.id)
			end)
			while waiting[1] and waiting[1].due <= clock() do
				table.insert(wanted, table.remove(waiting, 1).id)
			end
		end
		expect(timers.getTimerCount()).toBe(#waiting)
	end
	expect(#rang).toBeGreaterThan(500)
	expect(rang).toEqual(wanted)
end)
