local T = require("@mohs")
local support = require("./support")
local describe, it, expect = T.describe, T.it, T.expect

local function nothing() end

it("runs hooks outside in, and teardown inside out and last first", function()
	local entries, note = support.log()
	support.verdicts(function()
		T.afterAll(note("after all"))
		describe("inner", function()
			it("test", function()
				T.cleanup(note("cleanup 1"))
				T.cleanup(note("cleanup 2"))
			end)
			T.beforeEach(note("inner before"))
			T.afterEach(note("inner after 1"))
			T.afterEach(function()
				T.cleanup(note("late cleanup"))
			end)
		end)
		T.beforeAll(function()
			T.cleanup(note("scope cleanup"))
		end)
		T.beforeEach(note("outer before"))
		T.afterEach(note("outer after"))
	end)
	expect(table.concat(entries, ", ")).toBe(
		"outer before, inner before, cleanup 2, cleanup 1, late cleanup, inner after 1, outer after, after all, scope cleanup"
	)
end)

it("skips the body after a failed beforeEach, but no teardown", function()
	local entries, note = support.log()
	local _, events = support.verdicts(function()
		T.beforeEach(note("setup", true))
		T.beforeEach(note("second setup"))
		T.afterEach(note("teardown 1"))
		T.afterEach(note("teardown 2", true))
		it("test", note("body"))
	end)
	expect(entries).toEqual({ "setup", "teardown 2", "teardown 1" })
	expect(events.test.origin).toBe("beforeEach")
end)

it("fails every test under a failed beforeAll, and still runs that scope's afterAll", function()
	local entries, note = support.log()
	local lines = support.verdicts(function()
		T.beforeAll(note("setup", true))
		T.afterAll(note("teardown", true))
		it.skip("parked", nothing)
		describe("inner", function()
			T.beforeAll(note("inner setup"))
			T.afterAll(note("inner teardown"))
			it("test", note("body"))
		end)
	end)
	expect(lines).toEqual({ "skip parked", "fail test", "fail (afterAll)" })
	expect(entries).toEqual({ "setup", "teardown" })
end)

it("runs no hook of a scope whose tests are filtered out or skipped", function()
	local entries, note = support.log()
	local lines = support.verdicts(function()
		describe("other", function()
			T.beforeAll(note("other"))
			it("test", nothing)
		end)
		describe.skip("wanted", function()
			T.beforeAll(note("skipped"))
			it("test", nothing)
		end)
	end, { nameFilter = "wanted test" })
	expect(lines).toEqual({ "skip test" })
	expect(entries).toEqual({})
end)

it("runs the cleanups of a file that fails to load", function()
	local entries, note = support.log()
	local lines = support.verdicts(function()
		T.cleanup(note("cleanup"))
		it("test", nothing)
		error("while loading")
	end)
	expect(lines).toEqual({ "fail (load)" })
	expect(entries).toEqual({ "cleanup" })
end)

it("fails the load when a describe's error is swallowed", function()
	expect((support.verdicts(function()
		pcall(describe, "half", error)
		it("test", nothing)
	end))).toEqual({ "fail (load)" })
end)

it("gives each kind of skip its reason", function()
	local _, events = support.verdicts(function()
		it("no body")
		it.todo("planned")
		T.xit("parked", error, "flaky")
		it("by option", error, { skip = "slow" })
		it("while running", function()
			pcall(T.skip, "no GPU")
		end)
	end)
	local reasons = {}
	for name, event in events do
		reasons[name] = `{event.kind} {event.reason}`
	end
	expect(reasons).toEqual({
		["no body"] = "test_skip nil",
		planned = "test_skip todo",
		parked = "test_skip flaky",
		["by option"] = "test_skip slow",
		["while running"] = "test_skip no GPU",
	})
end)

it("narrows to what is focused, unless that is skipped", function()
	expect((support.verdicts(function()
		it("outside", error)
		describe.only("whole", function()
			it("inside", nothing)
		end)
		it("by option", nothing, { only = true })
	end))).toEqual({ "skip outside", "pass inside", "pass by option" })
	expect((support.verdicts(function()
		it("outside", nothing)
		describe.skip("parked", function()
			it.only("inside", error)
		end)
	end))).toEqual({ "pass outside", "skip inside" })
end)

it("names the rows of each", function()
	expect((support.verdicts(function()
		it.each({ { 1, "a" } })("%d is 100%% %p, %s", nothing)
		it.each({ { user = { id = 7 } } })("user $user.id. costs $5", nothing)
		it.each({ "x", "y" })("plain", nothing)
	end))).toEqual({ 'pass 1 is 100% "a", nil', "pass user 7. costs $5", "pass plain #1", "pass plain #2" })
end)

it.each({
	{ "an empty each", it.each, {} },
	{ "a keyed each", it.each, { [1] = 1, extra = 2 } },
	{ "an unknown option", it, "test", nothing, { timeout = 1 } },
	{ "a body for todo", it.todo, "test", nothing },
	{ "a colon", it, T, "test", nothing },
})("refuses %s", function(_, register, ...)
	local arguments = { ... }
	expect((support.verdicts(function()
		register(table.unpack(arguments))
	end))).toEqual({ "fail (load)" })
end)

it("refuses a test that is registered by a test", function()
	expect(function()
		it("nested", nothing)
	end).toThrow("while tests are running")
end)

it("waits for a returned promise", function()
	local function settled(branch)
		return function()
			return {
				andThen = function(_, ...)
					select(branch, ...)("reason")
				end,
			}
		end
	end
	expect((support.verdicts(function()
		it("resolves", settled(1))
		it("rejects", settled(2))
	end))).toEqual({ "pass resolves", "fail rejects" })
end)
