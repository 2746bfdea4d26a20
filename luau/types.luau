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
	-- Fails the case with what made the last stage fail.
	inherit: () -> (),
	-- The host compares it and gives the verdict. `label` is the hint or number that ends its key.
	snapshot: (label: string, value: string, line: number) -> (),
	skip: (reason: string?, focusExcluded: boolean?) -> (),
	-- Returns whether the case failed.
	finish: () -> boolean,
	focus: (line: number) -> (),
	-- The run cannot be done as it was asked for.
	refuse: (message: string) -> (),
}

export type Options = {
	path: string,
	timeoutMs: number,
	filter: string?,
	-- For each `path:line`, the lines where its test or scope may be registered, innermost first.
	lines: { { number } }?,
	bail: boolean?,
	listOnly: boolean?,
	focusElsewhere: boolean?,
	shuffleSeed: number?,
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
	-- Set by selection.
	fate: ("run" | "skip" | "unfocused")?,
}

export type Scope = {
	kind: "scope",
	name: string,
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
	snapshots: number?,
	skip: (string | boolean)?,
}

-- One spec file on its way through the runner.
export type Session = {
	host: Host,
	options: Options,
	root: Scope,
	-- The scope being collected. Nil once the tests run.
	scope: Scope?,
	fullNames: { [string]: boolean },
	benchmarks: number,
	origin: string?,
	outcome: ("passed" | "raised" | "unreadable")?,
	stopped: boolean?,
}

return {}
