local G = require("@pkg/@jsdotlua/jest-globals")
local Polyfill = require("@pkg/@jsdotlua/luau-polyfill")
local Promise = require("@pkg/@jsdotlua/promise")
local T = require("@mohs")
local jestLua = require("./jest_lua")
local pick = require("./values").pick

-- A file is Luau source, which has Jest's globals, Promise, Error, and `note` to leave a trace.
local PREAMBLE = [[
local G, note, Promise, Error = ...
local describe, it, expect = G.describe, G.it, G.expect
local beforeAll, beforeEach, afterEach, afterAll = G.beforeAll, G.beforeEach, G.afterEach, G.afterAll
]]

local function load(source, trace)
	local register = assert(loadstring(PREAMBLE .. source))
	local function note(event)
		table.insert(trace, tostring(event))
	end
	return function(globals)
		register(globals, note, Promise, Polyfill.Error)
	end
end

local function theirs(source)
	local trace, verdicts = {}, {}
	local results, fileFailed = jestLua.run(load(source, trace))
	for _, result in results do
		table.insert(verdicts, ({ passed = "pass", failed = "fail" })[result.status] or "skip")
	end
	return { verdicts = if fileFailed then "the file fails" else table.concat(verdicts, " "), trace = trace }
end

local function ours(source)
	local trace, verdicts, fileFailed = {}, {}, false
	local register = load(source, trace)
	local events = T.capture(function()
		G.jest.setTimeout(5000)
		register(G)
	end)
	for _, event in events do
		local verdict = string.match(event.kind, "^test_(.*)")
		if verdict and verdict ~= "start" then
			fileFailed = fileFailed or string.sub(event.name, 1, 1) == "("
			table.insert(verdicts, verdict)
		end
	end
	return { verdicts = if fileFailed then "the file fails" else table.concat(verdicts, " "), trace = trace }
end

local BODIES = {
	"function() end",
	"function() error('broke') end",
	"function() return 1 end",
	"function() return false end",
	"function() return expect(1).toBe(1) end",
	"function() expect(1).toBe(1).toBe(1) end",
	"function() expect(1).never.never.toBe(1) end",
	"function() expect(1, 2).toBe(1) end",
	"function() expect(1, nil).toBe(1) end",
	"function() task.wait(4) end",
	"function() task.wait(6) end",
	"function() task.wait(6) end, 7000",
	"function() task.wait(1) end, 500",
	"function() return Promise.delay(1) end",
	"function() return Promise.reject() end",
	"function() return Promise.delay(1):andThen(function() expect(1).toBe(2) end) end",
	"function(_, done) done() end",
	"function(_, done) done(false) end",
	"function(_, done) done(0) end",
	"function(_, done) done('') end",
	"function(_, done) done('broke') end",
	"function(_, done) done(Error.new('broke')) end",
	"function(_, done) done() done() end",
	"function(_, done) done() error('broke') end",
	"function(_, done) done() return 1 end",
	"function(_, done) task.delay(1, done) end",
	"function(_, done) task.delay(1, done, 'broke') end",
	"function(_, done) task.delay(6, done) end",
	"function() expect.assertions(1) end",
	"function() expect.assertions(2) expect.assertions(0) end",
	"function() expect.assertions(1) expect(1).never.toBe(2) end",
	"function() expect.hasAssertions() end",
	"function() expect.hasAssertions() expect(1).toBe(1) end",
	"function() expect.assertions(1) return expect(Promise.resolve(1)).resolves.toBe(1) end",
	"function() return expect(Promise.resolve(1)).resolves.toBe(2) end",
	"function() return expect(Promise.resolve(1)).resolves.never.toBe(2) end",
	"function() return expect(Promise.resolve(1)).never.resolves.toBe(2) end",
	"function() return expect(Promise.resolve(1)).rejects.toBe(1) end",
	"function() return expect(Promise.reject(1)).resolves.never.toBe(2) end",
	"function() return expect(Promise.reject({ 1 })).rejects.toEqual({ 1 }) end",
	"function() return expect(function() return Promise.reject(1) end).rejects.toBe(1) end",
	"function() return expect(Promise.reject('broke')).rejects.toThrow('broke') end",
	"function() return expect(Promise.reject(Error.new('broke'))).rejects.toThrow('broke') end",
	"function() return expect(Promise.reject(Error.new('broke'))).rejects.never.toThrow('broke') end",
	"function() return expect(Promise.resolve(1)).resolves.never.toThrow() end",
	"function() return expect(1).resolves.toBe(1) end",
}

for _, place in { "it('a', $)", "it.failing('a', $)", "beforeAll($)", "beforeEach($)", "afterEach($)", "afterAll($)" } do
	T.it(`each kind of function in {place}`, function()
		local differences = {}
		for _, body in BODIES do
			local source = `{string.gsub(place, "%$", body)} it('b', function() end)`
			local their, our = theirs(source).verdicts, ours(source).verdicts
			if their ~= our then
				table.insert(differences, `{source}: we have "{our}" for "{their}"`)
			end
		end
		T.expect(table.concat(differences, "\n")).toBe("")
	end)
end

T.it.each({
	"describe('d', function() it('a', function() end) return 1 end)",
	"describe('d', function() it('a', function() end) return Promise.resolve() end)",
	"describe('d', function() end) it('a', function() end)",
	"describe('d', function() beforeEach(function() end) end) it('a', function() end)",
	"it.todo('a', function() end)",
	"it.skip('a')",
	"it({}, function() end)",
	"it(5, function() end) it(print, function() end) it(5, function() end)",
	"it('a', function() it('b', function() end) end) it('c', function() afterEach(function() end) end)",
	"expect(1).toBe(1) it('a', function() expect.assertions(0) end) it('b', function() expect.assertions(0) end)",
	"it.each({ { 1, 2 }, { 3 } })('a', function(a, b) note(a) note(type(b)) end)",
	"it.each({ { 1 }, 2 })('a', function(a) note(type(a)) end)",
	"it.each({ { 1, nil, 3 }, { 1 } })('a', function(a) note(type(a)) end)",
	"it.each({ {} })('a', function(...) note(select('#', ...)) end)",
	"it.each({ 1 })('a', function() return 1 end)",
	"it.each({ 1 })('a', function(_, done) done() end)",
	"it.each('a | b', { 1, 2 })('a', function(row) note(row.a + row.b) end)",
	"describe.each({ { 1, 2 } })('d', function(a, b, c) it('a', function() note(a + b) note(c) end) end)",
})("%s", function(source)
	T.expect(ours(source)).toEqual(theirs(source))
end)

local function generate(random, depth)
	local parts = {}
	for _ = 1, random:NextInteger(1, 5) do
		local name = random:NextInteger(1, 999)
		local kind = pick(random, { "beforeAll", "beforeEach", "afterEach", "afterAll", "it", "it.skip", "describe" })
		local body = `function(context) note({name}) if context then note(context.last) context.last = {name} end end`
		if kind == "describe" and depth > 0 then
			table.insert(parts, `describe('{name}', function() {generate(random, depth - 1)} end)`)
		elseif kind ~= "describe" then
			table.insert(parts, `{kind}({if string.sub(kind, 1, 2) == "it" then `'{name}', ` else ""}{body})`)
		end
	end
	local last = pick(random, { "note('ran')", "error('broke')" })
	table.insert(parts, random:NextInteger(1, #parts + 1), `it('x', function() {last} end)`)
	return table.concat(parts, "\n")
end

T.it("hooks run in the same order, with the same context", function()
	local random = Random.new(1)
	for _ = 1, 60 do
		local source = generate(random, 2)
		T.expect({ source, ours(source) }).toEqual({ source, theirs(source) })
	end
end)
