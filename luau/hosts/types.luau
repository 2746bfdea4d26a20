--!strict
-- What the bundler writes, and what a harness needs of the runtime that it is in.
local types = require("../types")
local wire = require("./wire")

-- Where a module belongs in the place: its service's class, and then names.
export type Location = { string }

export type Module = {
	path: string,
	-- The strings that it requires, and the modules that they are.
	requests: { [string]: number },
	-- Absent when only the place has the module.
	run: ((require: types.Callback, script: any) -> any)?,
	location: Location?,
	-- The place's copy is used, if it has one.
	prefersPlace: boolean?,
	firstLine: number,
	lastLine: number,
}

export type Bundle = {
	-- Marks each frame. It is joined at run time, since Studio echoes a script's source.
	token: { string },
	modules: { Module },
	files: { types.Options },
	-- The functions of a `Host` that only report: see src/results/runner_events.h.
	events: { string },
	sharesModules: boolean,
	hasGlobalFocus: boolean,
	-- The ways that modules take to JestGlobals: the module, or 0 for `game`, then names, with ".." for a parent.
	jestRoutes: { { any } },
	jestGlobals: number?,
	hits: { [number]: number },
	-- Sets the locals that the user's modules see in place of globals.
	shadow: (values: { [string]: any }) -> (),
}

export type Runtime = {
	task: any,
	-- What it flushes reaches Mohs even if the next thing to run never ends.
	wire: wire.Wire,
	require: (target: any) -> any,
	-- Its own modules that have an `exit`.
	processModules: { string }?,
	-- The engine's globals, where the place can be reached and added to.
	game: any,
	newInstance: ((className: string) -> any)?,
	-- Whether to start no further file. Mohs runs the rest elsewhere.
	isSpent: (() -> boolean)?,
}

return {}
