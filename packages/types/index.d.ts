/// <reference path="modules/mohs.d.ts" />
/// <reference path="modules/sim.d.ts" />
/// <reference path="modules/data.d.ts" />

export type {
	BenchOptions,
	Block,
	Body,
	Expect,
	Expectation,
	Mock,
	Modules,
	Suite,
	SuiteContext,
	TestOptions,
	Timers,
} from "@mohs";
