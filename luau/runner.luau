--!strict
-- The one loop that runs a file's tests, on every backend and for every style.
local context = require("./context")
local registry = require("./registry")
local selectTests = require("./selection")
local step = require("./step")
local styles = require("./styles")
local types = require("./types")

type Callback = types.Callback
type Scope = types.Scope
type Session = types.Session

-- What a scope hands down to its tests.
type Inherited = {
	-- Outermost first, in both lists.
	beforeEach: { Callback },
	afterEach: { Callback },
	timeoutMs: number,
	setupFailed: boolean,
	setupSkip: (string | boolean)?,
}

local function reasonOf(skip: (string | boolean)?): string?
	return if type(skip) == "string" then skip else nil
end

local function checkExpectations(session: Session, case: types.Case)
	if case.unfinished > 0 then
		session.host.fail({
			kind = "assertion",
			message = "expect(...) checks nothing until a matcher is called on it, as in expect(value).toBe(true)",
			isUnfinishedExpect = true,
		})
	end
end

-- Returns whether the case failed.
local function endCase(session: Session): boolean
	if context.hasSwallowed then
		step.reportSwallowed(session)
	end
	context.clear()
	return session.host.finish()
end

local function finish(session: Session): boolean
	local failed = endCase(session)
	if failed then
		session.hasFailed, session.stopped = true, session.options.bail
	end
	return failed
end

-- Runs code that belongs to a scope rather than to a test. It is reported only if it fails.
local function runStage(
	session: Session,
	scope: Scope,
	origin: string,
	hook: Callback,
	timeoutMs: number
): (boolean, types.Case)
	local case: types.Case = { unfinished = 0, assertions = 0, cleanups = scope.cleanups }
	context.case = case
	session.host.start(`({origin})`, scope.line, true)
	session.host.budget(timeoutMs)
	if step.run(session, origin, hook) then
		checkExpectations(session, case)
	end
	local failed = endCase(session)
	session.hasFailed = session.hasFailed or failed
	return failed, case
end

local function closeScope(session: Session, scope: Scope, timeoutMs: number)
	if #scope.cleanups > 0 then
		context.case = { unfinished = 0, assertions = 0, cleanups = scope.cleanups }
		session.host.start("(cleanup)", scope.line, true)
		step.runCleanups(session, scope.cleanups, timeoutMs)
		finish(session)
	end
end

local function runBody(session: Session, test: types.Test, inherited: Inherited)
	local case: types.Case = { unfinished = 0, assertions = 0, test = test }
	local timeoutMs = test.timeoutMs or inherited.timeoutMs
	context.case = case

	local completed = true
	session.host.budget(timeoutMs)
	for _, hook in inherited.beforeEach do
		completed = completed and step.run(session, "beforeEach", hook)
	end
	if completed and test.bench then
		completed = require("./measure")(session, test.body :: Callback, test.bench, timeoutMs)
	else
		completed = completed and step.run(session, nil, test.body :: Callback)
	end

	for index = #inherited.afterEach, 0, -1 do
		if case.cleanups then
			step.runCleanups(session, case.cleanups, timeoutMs)
		end
		if index > 0 then
			session.host.budget(timeoutMs)
			completed = step.run(session, "afterEach", inherited.afterEach[index]) and completed
		end
	end

	if case.expectsFailure then
		session.host.expectFailure()
	end
	if case.skip then
		session.host.skip(reasonOf(case.skip))
	elseif completed and (not case.verify or step.run(session, nil, case.verify)) then
		checkExpectations(session, case)
	end
end

local function runTest(session: Session, test: types.Test, inherited: Inherited)
	local host = session.host
	host.start(test.name, test.line, false)
	if test.fate == "skip" then
		host.skip(reasonOf(test.skip))
	elseif test.fate == "unfocused" then
		host.skip("skipped by .only", true)
	elseif inherited.setupFailed then
		host.inherit()
	elseif inherited.setupSkip then
		host.skip(reasonOf(inherited.setupSkip))
	elseif test.search and not session.options.listOnly then
		test.search(test.scope.prefix .. test.name)
	elseif not session.options.listOnly then
		runBody(session, test, inherited)
	end
	finish(session)
end

local function joined(outer: { Callback }, inner: { Callback }): { Callback }
	return if #inner == 0 then outer else table.move(inner, 1, #inner, #outer + 1, table.clone(outer))
end

local function runScope(session: Session, scope: Scope, outer: Inherited)
	local inherited: Inherited = {
		beforeEach = joined(outer.beforeEach, scope.beforeEach),
		afterEach = joined(outer.afterEach, scope.afterEach),
		timeoutMs = scope.timeoutMs or outer.timeoutMs,
		setupFailed = outer.setupFailed,
		setupSkip = outer.setupSkip,
	}
	local isActive = scope.runs and not (outer.setupFailed or outer.setupSkip or session.options.listOnly)

	for _, hook in scope.beforeAll do
		if isActive and not inherited.setupFailed and not inherited.setupSkip then
			local failed, case = runStage(session, scope, "beforeAll", hook, inherited.timeoutMs)
			inherited.setupFailed, inherited.setupSkip = failed, case.skip
		end
	end

	for _, child in scope.children do
		if session.stopped then
			break
		elseif child.kind == "test" and child.fate then
			runTest(session, child, inherited)
		elseif child.kind == "scope" and child.isReported and child.isAnonymous then
			runScope(session, child, inherited)
		elseif child.kind == "scope" and child.isReported then
			session.host.enter(child.name)
			runScope(session, child, inherited)
			session.host.leave()
		end
	end

	if isActive then
		for index = #scope.afterAll, 1, -1 do
			local failed = runStage(session, scope, "afterAll", scope.afterAll[index], inherited.timeoutMs)
			session.stopped = session.stopped or (failed and session.options.bail)
		end
	end
	-- Under a failed setup these wait for the end of the file, so that its failure stays the last stage's.
	-- Benchmarks that are still to come need what the scope holds, too.
	if not outer.setupFailed and (session.isTiming or not session.options.bench) then
		closeScope(session, scope, inherited.timeoutMs)
	end
end

-- Cleanups registered while collecting must run even where no test did.
local function closeAllScopes(session: Session, scope: Scope)
	for index = #scope.children, 1, -1 do
		local child = scope.children[index]
		if child.kind == "scope" then
			closeAllScopes(session, child)
		end
	end
	closeScope(session, scope, session.options.timeoutMs)
end

local function collect(session: Session, register: Callback): boolean
	local case: types.Case = { unfinished = 0, assertions = 0 }
	context.case = case
	session.host.start("(load)", 0, true)
	session.host.budget(session.options.timeoutMs)
	if step.run(session, nil, register) then
		local open = session.scope :: Scope
		if open ~= session.root and not open.isAnonymous then
			session.host.fail({ kind = "error", message = `the body of describe "{open.name}" did not run to its end` })
		end
		checkExpectations(session, case)
	end
	session.scope = nil
	return not finish(session)
end

local function load(host: types.Host, options: types.Options, register: (Session) -> ()): (Session, boolean)
	local root = registry.newScope(nil, "", 0)
	local session: Session = {
		host = host,
		options = options,
		root = root,
		scope = root,
		fullNames = {},
		snapshotCounts = {},
	}
	context.session = session

	return session, collect(session, function()
		register(session)
	end)
end

local function runLoaded(session: Session, loaded: boolean)
	local options, root = session.options, session.root
	local outermost: Inherited = { beforeEach = {}, afterEach = {}, timeoutMs = options.timeoutMs, setupFailed = false }
	if loaded and not (options.bench and options.bench.isRound) then
		selectTests(session)
		runScope(session, root, outermost)
	end
	if options.bench and not session.hasFailed then
		session.isTiming = true
		selectTests(session)
		runScope(session, root, outermost)
	end
	closeAllScopes(session, root)
	context.session = nil
end

local runner = {}

-- Collects what `register` declares, and runs it.
function runner.run(host: types.Host, options: types.Options, register: (Session) -> ())
	runLoaded(load(host, options, register))
end

-- Returns the function that runs the file's tests.
function runner.loadFile(host: types.Host, options: types.Options): () -> ()
	local session, loaded = load(host, options, styles.collectFile)
	return function()
		runLoaded(session, loaded)
	end
end

function runner.runFile(host: types.Host, options: types.Options)
	runner.run(host, options, styles.collectFile)
end

return runner
