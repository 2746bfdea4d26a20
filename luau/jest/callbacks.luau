--!strict
-- Calls the function of a test or a hook as Jest Lua does: with a context and `done`, and within its time.
local clock = require("../fake_clock")
local context = require("../context")
local failure = require("../failure")
local format = require("../format")
local promise = require("../promise")
local types = require("../types")

type Callback = types.Callback

local callbacks = {}

-- A test shares one table with its `beforeEach` and `afterEach` hooks. The other hooks have none.
local contexts: { [types.Case]: any } = setmetatable({}, { __mode = "k" }) :: any

local function currentContext(): any
	local case = context.case
	if case.test and not contexts[case] then
		contexts[case] = {}
	end
	return contexts[case]
end

local function isProblem(value: any): boolean
	return value ~= nil and value ~= false and value ~= 0 and value ~= "" and value == value
end

-- Calls `body` with `done`, and ends once that has been called.
local function callUntilDone(body: (done: Callback) -> any)
	local isDone, problem, onDone = false, nil, nil :: Callback?
	local function done(reason: any)
		if isDone then
			local detail = if isProblem(reason) then `, this time with: {failure.messageOf(reason)}` else ""
			failure.raise(`done was called more than once{detail}`)
		end
		isDone, problem = true, reason
		if onDone then
			onDone()
		end
	end

	if body(done) ~= nil then
		failure.raise("a function that takes done cannot also return something; do one or the other")
	end
	if not isDone then
		promise.settle({
			andThen = function(_, resolve: Callback)
				onDone = resolve
			end,
		})
	end
	if isProblem(problem) then
		error(problem, 0)
	end
end

local function finishTest(result: any)
	if result == nil then
		return
	elseif not promise.is(result) then
		failure.raise(`a Jest test can return only a promise or nil, and this one returned {format.value(result)}`)
	end
	promise.await(result)
end

-- `finish` gets what a callback without `done` returns.
local function adapt(callback: Callback, finish: Callback): Callback
	local parameters, isVariadic = debug.info(callback, "a")
	if parameters == 0 and not isVariadic then
		return function()
			finish((callback()))
		end
	elseif parameters < 2 then
		return function()
			finish((callback(currentContext())))
		end
	end
	return function()
		callUntilDone(function(done)
			return callback(currentContext(), done)
		end)
	end
end

function callbacks.test(body: Callback): Callback
	return adapt(body, finishTest)
end

function callbacks.hook(hook: Callback): Callback
	return adapt(hook, promise.await)
end

-- A function with a parameter more than its row has values gets the context there. If no row of the table fills that
-- parameter it is meant as `done`. Jest Lua then passes without waiting, and fails only if `done` is called at once.
function callbacks.row(body: Callback, arguments: { any }, widest: number): Callback
	local parameters = debug.info(body, "a")
	local function call(extra: any): any
		local all = table.clone(arguments)
		table.insert(all, extra)
		return body(table.unpack(all))
	end

	if parameters <= math.max(#arguments, widest) then
		return function()
			finishTest(if parameters > #arguments then call(currentContext()) else body(table.unpack(arguments)))
		end
	end
	return function()
		callUntilDone(function(done)
			local thread = coroutine.running()
			return call(function(reason: any)
				if coroutine.running() == thread then
					failure.raise(
						"Jest Lua gives a row of each no done to call; drop the parameter, or return a promise"
					)
				end
				done(reason)
			end)
		end)
	end
end

-- Mohs skips the time that a callback sleeps, and Jest Lua counts it.
function callbacks.callWithin(limitMs: number, callback: Callback)
	local startedAt = clock.really(os.clock)
	callback()
	local tookMs = (clock.really(os.clock) - startedAt) * 1000
	if limitMs > 0 and tookMs >= limitMs then
		local advice = "give it a longer timeout, or use jest.useFakeTimers"
		error(`it would take {math.round(tookMs)} ms in Jest Lua, which times out after {limitMs} ms; {advice}`, 0)
	end
end

return callbacks
