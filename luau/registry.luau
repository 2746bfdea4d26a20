--!strict
-- Collects a file's tests, scopes and hooks into a tree. Every style registers through here.
local context = require("./context")
local promise = require("./promise")
local types = require("./types")

type Callback = types.Callback

export type TestOptions = {
	only: boolean?,
	-- True, or the reason.
	skip: (boolean | string)?,
	timeout_ms: number?,
}

export type Mode = "only" | "skip" | nil

local OPTION_TYPES: { [string]: { [string]: boolean } } = {
	only = { boolean = true },
	skip = { boolean = true, string = true },
	timeout_ms = { number = true },
}

export type BenchOptions = TestOptions & {
	-- Timed calls in all, spread over the samples.
	iterations: number?,
	samples: number?,
	beforeSample: ((calls: number) -> ...any)?,
	afterSample: ((calls: number) -> ...any)?,
}

local BENCH_COUNTS: { [string]: number } = { iterations = 1e9, samples = 1e5 }
local BENCH_HOOKS: { [string]: boolean } = { beforeSample = true, afterSample = true }

local registry = {}

function registry.newScope(parent: types.Scope?, name: string, line: number): types.Scope
	return {
		kind = "scope",
		name = name,
		line = line,
		parent = parent,
		prefix = if parent then `{parent.prefix}{name} ` else "",
		children = {},
		beforeAll = {},
		beforeEach = {},
		afterEach = {},
		afterAll = {},
		cleanups = {},
	}
end

function registry.collecting(what: string): (types.Session, types.Scope)
	local session = context.session
	if not session or not session.scope then
		error(`{what} cannot be called while tests are running; call it at the top of the file or in a describe`, 0)
	end
	return session, session.scope
end

local function checkName(what: string, name: any)
	if type(name) ~= "string" then
		local hint = if type(name) == "table" then "; call it with a dot, not a colon" else ""
		error(`{what} takes a name first, and got {typeof(name)}{hint}`, 0)
	end
end

-- A number is a timeout, as in Jest, and a string is the reason of a skip, as in Lest.
local function applyOptions(marks: any, mode: Mode, options: any)
	if type(options) == "number" then
		options = { timeout_ms = options }
	elseif type(options) == "string" and mode == "skip" then
		options = { skip = options }
	elseif options ~= nil and type(options) ~= "table" then
		error(`the options of "{marks.name}" must be a table, and are {typeof(options)}`, 0)
	end

	if options then
		for key, value in options do
			if not OPTION_TYPES[key] then
				error(`"{marks.name}" has an unknown option "{key}"; the options are only, skip and timeout_ms`, 0)
			elseif not OPTION_TYPES[key][type(value)] or value ~= value then
				error(`the option {key} of "{marks.name}" cannot be {typeof(value)} {value}`, 0)
			end
		end
		marks.only, marks.skip, marks.timeoutMs = options.only, options.skip, options.timeout_ms
	end
	if mode then
		marks[mode] = marks[mode] or true
	end
end

-- The options may come before the body or after it. With `mayRepeat`, another test may have the same full name.
function registry.test(mode: Mode, name: string, body: any, options: any, mayRepeat: boolean?): types.Test?
	local session, scope = registry.collecting("it")
	if session.collectsHooksOnly then
		return nil
	end
	checkName("it", name)
	if type(body) == "table" and type(options) == "function" then
		body, options = options, body
	elseif body ~= nil and type(body) ~= "function" then
		error(`the body of "{name}" must be a function, and is {typeof(body)}`, 0)
	end

	local fullName = scope.prefix .. name
	-- A seed runs one test, and should not pay for the others. The file still counts as having tests.
	if session.options.trial and fullName ~= session.options.trial then
		session.fullNames[""] = true
		return nil
	end
	if session.fullNames[fullName] and not mayRepeat then
		error(`two tests are named "{fullName}"; give each its own name`, 0)
	end
	session.fullNames[fullName] = true

	local test: types.Test =
		{ kind = "test", name = name, line = context.callerLine(session), body = body, scope = scope }
	if mode or options ~= nil or not body then
		applyOptions(test, if body then mode else "skip", options)
	end
	table.insert(scope.children, test)
	return test
end

function registry.describe(mode: Mode, name: string, body: any, options: any)
	local session, parent = registry.collecting("describe")
	if session.collectsHooksOnly then
		return
	end
	checkName("describe", name)
	if type(body) == "table" and type(options) == "function" then
		body, options = options, body
	elseif type(body) ~= "function" then
		error(`the body of "{name}" must be a function, and is {typeof(body)}`, 0)
	end

	local scope = registry.newScope(parent, name, context.callerLine(session))
	applyOptions(scope, mode, options)
	scope.skip = if scope.skip == true then "describe.skip" else scope.skip
	table.insert(parent.children, scope)

	-- If the body raises and the caller catches it, the scope stays open, and the runner fails the file for that.
	session.scope = scope
	promise.await((body()))
	if session.scope == scope then
		session.scope = parent
	end
	if
		session.options.trial
		and #scope.children + #scope.cleanups == 0
		and parent.children[#parent.children] == scope
	then
		table.remove(parent.children)
	end
end

-- Whatever is registered from now on goes into a scope of no name.
function registry.enterAnonymousScope()
	local session, parent = registry.collecting("describe")
	local scope = registry.newScope(parent, "", 0)
	scope.isAnonymous, scope.prefix = true, parent.prefix
	table.insert(parent.children, scope)
	session.scope = scope
end

export type HookKind = "beforeAll" | "beforeEach" | "afterEach" | "afterAll"

export type HookStyle = {
	-- Gives a hook its style's arguments.
	adapt: (hook: Callback, scope: types.Scope) -> Callback,
	-- The kinds of teardown that run in the order of declaration. Others run last first.
	tearsDownInOrder: { [string]: boolean },
}

function registry.hook(kind: HookKind, style: HookStyle?): (hook: Callback) -> ()
	local function add(hook: Callback)
		local session, scope = registry.collecting(kind)
		if type(hook) ~= "function" then
			error(`{kind} takes a function, and got {typeof(hook)}`, 0)
		elseif session.heldHooks and scope == session.root then
			local source, line = debug.info(hook, "sl")
			table.insert(session.heldHooks, {
				site = `{kind} {source}:{line}`,
				add = function()
					add(hook)
				end,
			})
			return
		end
		local hooks: { Callback } = (scope :: any)[kind]
		local goesFirst = style and style.tearsDownInOrder[kind]
		table.insert(hooks, if goesFirst then 1 else #hooks + 1, if style then style.adapt(hook, scope) else hook)
	end
	return add
end

-- A benchmark is a test that only `mohs bench` selects.
function registry.bench(name: string, body: Callback, options: BenchOptions?): types.Benchmark?
	local session, scope = registry.collecting("bench")
	checkName("bench", name)
	if type(body) ~= "function" then
		error(`the body of "{name}" must be a function, and is {typeof(body)}`, 0)
	elseif options ~= nil and type(options) ~= "table" then
		error(`the options of "{name}" must be a table, and are {typeof(options)}`, 0)
	end

	local bench: any, marks: any = {}, {}
	for key, value in options or {} :: any do
		local most = BENCH_COUNTS[key]
		if most and (type(value) ~= "number" or value % 1 ~= 0 or value < 1 or value > most) then
			error(`the option {key} of "{name}" must be a whole number from 1 to {most}`, 0)
		elseif BENCH_HOOKS[key] and type(value) ~= "function" then
			error(`the option {key} of "{name}" must be a function, and is {typeof(value)}`, 0)
		elseif not (most or BENCH_HOOKS[key] or OPTION_TYPES[key]) then
			local known = "iterations, samples, beforeSample, afterSample, only, skip and timeout_ms"
			error(`"{name}" has an unknown option "{key}"; the options are {known}`, 0)
		end
		(if OPTION_TYPES[key] then marks else bench)[key] = value
	end
	if session.collectsHooksOnly then
		return nil
	end

	-- It may share its name with a test, but baselines could not tell two benchmarks apart.
	local key = `\0{scope.prefix}{name}`
	if session.fullNames[key] then
		error(`two benchmarks are named "{scope.prefix}{name}"; give each its own name`, 0)
	end
	session.fullNames[key] = true
	local test: types.Test =
		{ kind = "test", name = name, line = context.callerLine(session), body = body, scope = scope, bench = bench }
	applyOptions(test, nil, marks)
	table.insert(scope.children, test)
	return bench
end

return registry
