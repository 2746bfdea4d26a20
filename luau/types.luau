--!strict
-- The shapes that the framework's modules share, and its contract with a host.

export type Callback = (...any) -> ...any

export type Failure = {
	kind: "assertion" | "error",
	message: string,
	expected: string?,
	received: string?,
	differsAt: string?,
	origin: string?,
	trace: string?,
	isUnfinishedExpect: boolean?,
}

-- While a host has these, its clocks read them, its sleepers wait in them, and it fires no frames.
export type FakeTimers = {
	clock: number,
	unixTime: number,
	schedule: (seconds: number, reportsElapsed: boolean, thread: thread, ...any) -> (),
	-- Told of each thread that is cancelled or closed.
	cancel: (thread: thread) -> (),
	-- As under Jest Lua's fake timers, `os.time` has fractions of a second and `DateTime.now` has none.
	hasJestDates: boolean?,
}

-- What a backend gives the runner. Tests and stages (loading, beforeAll, afterAll) are both cases:
-- each is started, perhaps failed or skipped, and finished.
export type Host = {
	-- Compiles a spec file into a function that runs it.
	load: (path: string) -> Callback,
	-- Runs `step` on a new thread, and returns when it and the threads it deferred have ended.
	-- False means that the host ended it, and has failed the case with the reason.
	await: (origin: string?, step: Callback, ...any) -> boolean,
	-- The time that the steps from now on have between them.
	budget: (milliseconds: number) -> (),
	enter: (scopeName: string) -> (),
	leave: () -> (),
	start: (name: string, line: number, isStage: boolean) -> (),
	fail: (failure: Failure) -> (),
	-- The case that started the running thread.
	owner: () -> number,
	-- Fails that case if it is a test, and otherwise the running one.
	failCaught: (failure: Failure, owner: number) -> (),
	-- Calls the listener, until it is given none, with each error that a `pcall` catches.
	watchCatches: (listener: ((raised: any) -> ())?) -> (),
	-- The running test is one that should fail.
	expectFailure: () -> (),
	-- Fails the case with what made the last stage fail.
	inherit: () -> (),
	-- The host compares it and gives the verdict. `label` is the hint or number that ends its key.
	snapshot: (label: string, value: string, line: number) -> (),
	skip: (reason: string?, focusExcluded: boolean?) -> (),
	-- A benchmark's result. `samples` are nanoseconds for each call, with spaces between.
	timing: (callsPerSample: number, samples: string, bytesPerCall: number?) -> (),
	-- Real seconds, whatever scripts are shown.
	clock: () -> number,
	-- Starts or stops counting allocations, and returns the count so far.
	countBytes: ((isOn: boolean) -> number)?,
	-- Returns whether the case failed.
	finish: () -> boolean,
	focus: (line: number) -> (),
	-- The run cannot be done as it was asked for.
	refuse: (message: string) -> (),
	-- So many threads will never be woken.
	countCancelled: (threads: number) -> (),

	-- Something that `requireActual` takes for the file, and the file's `script` if it has one.
	handleOf: (path: string) -> any,
	scriptOf: (path: string) -> any,
	-- These take what the user would give `require`.
	requireActual: (target: any) -> any,
	-- Returns a handle for the module, which names it from anywhere.
	mockModule: (target: any, provide: Callback?) -> any,
	-- Returns the loaded modules, and puts an earlier result, or none, in their place.
	swapModules: (modules: any) -> any,
	-- Adds globals that the function, and the module it comes from, can see.
	inject: (callback: Callback, globals: { [string]: any }) -> (),
	-- The globals that the user's modules share. Say so if one that exists will be replaced.
	globals: (willChange: boolean) -> any,

	spawn: (thread: thread, ...any) -> (),
	flushDeferred: () -> (),
	-- Whether some thread is yet to be woken by the scheduler.
	hasWaitingThreads: () -> boolean,
	-- Nothing else could wake one, as a runtime's own I/O does.
	seesEveryWait: boolean?,
	-- Calls the listener, until it is given none, with each thread that `task` makes for a function.
	watchThreads: (listener: ((thread: thread) -> ())?) -> (),
	-- In a real engine: how many errors its TestService has been told of.
	countTestServiceErrors: (() -> number)?,
	-- The runtime's own modules that have an `exit`.
	processModules: { string }?,
	useTimers: (timers: FakeTimers?) -> (),
	-- Returns whether anything listens for frames, and fires one of this length if it is given.
	fireFrame: (seconds: number?) -> boolean,
	-- For a host whose chunks are not files: the line of the spec that a frame is at, if it is in the spec.
	lineOf: ((source: string, line: number) -> number?)?,
	-- For the same: the file that a frame is in.
	fileOf: ((source: string, line: number) -> string)?,
	-- The spec runs on a simulated server or client.
	isSimulated: boolean?,
	-- Makes an Instance give this function for its method, or with none its own again.
	replaceMethod: ((instance: any, name: string, replacement: Callback?) -> ())?,
	-- The C++ half of `@mohs/sim`, which only the native backend has.
	simulator: (() -> any)?,
	-- Hands over the module's value, under `evaluateOnly`.
	give: (value: any) -> (),
}

-- This and `Options` are written by src/modules/runner_options.cpp.
export type BenchPace = { sampleSeconds: number, samples: number, fewestSamples: number, isRound: boolean }

export type Benchmark = {
	iterations: number?,
	samples: number?,
	beforeSample: Callback?,
	afterSample: Callback?,
	-- What a call costs without the work, if that is more than an empty function.
	idle: Callback?,
}

export type Options = {
	path: string,
	timeoutMs: number,
	filter: { string }?,
	-- For each `path:line`, the lines where its test or scope may be registered, innermost first.
	lines: { { number } }?,
	bail: boolean?,
	listOnly: boolean?,
	focusElsewhere: boolean?,
	shuffleSeed: number?,
	evaluateOnly: boolean?,
	-- The whole file is one test.
	isScript: boolean?,
	-- Earlier files may have loaded its modules already.
	sharesModules: boolean?,
	-- The full name of the one test to run, for one of its seeds.
	trial: string?,
	-- Leave out the tests that have no seeds.
	searchesOnly: boolean?,
	bench: BenchPace?,
	-- Other files, by path. The init.spec files are those of the folders above, outermost first.
	initSpecs: { string }?,
	setupFiles: { string }?,
	jestSnapshots: { string }?,
	typeScriptRuntime: { string }?,
	-- The settings of jest.config that concern a running file.
	jest: { [string]: any }?,
}

export type Test = {
	kind: "test",
	name: string,
	line: number,
	only: boolean?,
	-- A reason, or true for none.
	skip: (string | boolean)?,
	timeoutMs: number?,
	body: Callback?,
	bench: Benchmark?,
	-- Gives the verdict in place of the hooks and the body, which it runs elsewhere, once for each seed.
	search: ((fullName: string) -> ())?,
	scope: Scope,
	-- Set by selection.
	fate: ("run" | "skip" | "unfocused")?,
}

export type Scope = {
	kind: "scope",
	name: string,
	parent: Scope?,
	-- It only holds hooks, and has no place in the names of tests.
	isAnonymous: boolean?,
	line: number,
	only: boolean?,
	skip: (string | boolean)?,
	timeoutMs: number?,
	-- The names from the root down to here, each followed by a space.
	prefix: string,
	children: { Test | Scope },
	beforeAll: { Callback },
	beforeEach: { Callback },
	afterEach: { Callback },
	afterAll: { Callback },
	cleanups: { Callback },
	-- Set by selection: whether any test beneath is reported, and whether any runs.
	isReported: boolean?,
	runs: boolean?,
}

export type Case = {
	-- Expectations on which no matcher has been called yet.
	unfinished: number,
	cleanups: { Callback }?,
	test: Test?,
	assertions: number,
	-- Run when the test has passed so far, after its teardown. It may raise.
	verify: Callback?,
	-- Jest's `it.failing`.
	expectsFailure: boolean?,
	skip: (string | boolean)?,
}

-- A hook that is yet to be added to the file that is loading. `site` tells it from others, whichever file that is.
export type HeldHook = { site: string, add: () -> () }

-- One spec file on its way through the runner.
export type Session = {
	host: Host,
	options: Options,
	root: Scope,
	-- The scope being collected. Nil once the tests run.
	scope: Scope?,
	fullNames: { [string]: boolean },
	-- The tests have passed, and it is the benchmarks' turn.
	isTiming: boolean?,
	hasFailed: boolean?,
	-- How many snapshots each full name has taken.
	snapshotCounts: { [string]: number },
	-- Tests and scopes are dropped, and only hooks are kept.
	collectsHooksOnly: boolean?,
	-- While this is set, it gets the file's own hooks.
	heldHooks: { HeldHook }?,
	origin: string?,
	outcome: ("passed" | "raised" | "unreadable")?,
	stopped: boolean?,
}

return {}
