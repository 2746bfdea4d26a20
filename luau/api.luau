--!strict
-- The functions that register and steer tests.
local context = require("./context")
local each = require("./each")
local expect = require("./expect")
local failure = require("./failure")
local mock = require("./mock")
local registry = require("./registry")
local types = require("./types")

export type Expectation = expect.Expectation
export type Mock = mock.Mock
export type TestOptions = registry.TestOptions

type Callback = types.Callback
type Register = (name: string, body: Callback?, options: (registry.TestOptions | string | number)?) -> ()

type Variant = typeof(setmetatable(
	{} :: { each: (rows: { any }) -> Register },
	{} :: { __call: (any, name: string, body: Callback?, options: (registry.TestOptions | string | number)?) -> () }
))

export type Block = typeof(setmetatable(
	{} :: { each: (rows: { any }) -> Register, only: Variant, skip: Variant, todo: (name: string) -> () },
	{} :: { __call: (any, name: string, body: Callback?, options: (registry.TestOptions | number)?) -> () }
))

local function todo(name: string, reason: string?)
	registry.test("skip", name, nil, if reason then `todo: {reason}` else "todo")
end

local function block(register: (registry.Mode, string, any, any) -> ...any): Block
	local function variant(mode: registry.Mode): any
		local function call(_: any, name: string, body: any, options: any)
			register(mode, name, body, options)
		end
		local rows = each.over(function(name, body, options)
			register(mode, name, body, options)
		end)
		return setmetatable({ each = rows }, table.freeze({ __call = call }))
	end

	local plain = variant(nil)
	plain.only, plain.skip = variant("only"), variant("skip")
	function plain.todo(name: string, ...: any)
		if select("#", ...) > 0 then
			error("todo takes only a name; to keep a body without running it, use skip", 0)
		end
		todo(name)
	end
	return plain
end

local it = block(registry.test)

local api = {
	describe = block(registry.describe),
	it = it,
	test = it,
	xit = it.skip,
	only = it.only,
	each = it.each,
	todo = todo,
	bench = registry.bench,
	beforeAll = registry.hook("beforeAll"),
	beforeEach = registry.hook("beforeEach"),
	afterEach = registry.hook("afterEach"),
	afterAll = registry.hook("afterAll"),
	cleanup = context.cleanup,
	expect = expect,
	fn = mock.fn,
	protocolVersion = 1,
	-- Filled in by init.luau, since it needs the runner, which needs this module.
	capture = (nil :: any) :: (register: () -> (), options: { nameFilter: string? }?) -> { { [string]: any } },
}

-- In a running test, ends it as skipped for this reason. While collecting, registers a skipped test of this name.
function api.skip(reasonOrName: string?, body: Callback?, reason: string?)
	if context.session and context.session.scope then
		registry.test("skip", reasonOrName :: string, body, reason)
		return
	end
	context.case.skip = reasonOrName or true
	error(failure.SKIP)
end

function api.fail(message: string?): never
	return failure.raise(if message == nil then "fail() was called" else tostring(message))
end

-- The original is put back when the test ends.
function api.spyOn(object: any, key: any): mock.Mock
	local spy, isNew = mock.spyOn(object, key)
	if isNew then
		context.cleanup(spy.mockRestore)
	end
	return spy
end

-- What a test changes here is undone when it ends. Few tests need these, so they load on first use.
type Timers = typeof(require("./timers"))
type Modules = typeof(require("./modules"))

local function lazily(load: () -> any): any
	return setmetatable({}, {
		__index = function(_, name)
			return load()[name] or error(`there is no function named "{name}"`, 0)
		end,
	})
end

api.timers = lazily(function()
	return require("./timers")
end) :: Timers
api.modules = lazily(function()
	return require("./modules")
end) :: Modules

return api
