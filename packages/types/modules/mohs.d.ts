// Every member is a property, not a method, so that roblox-ts calls it with a dot.

declare module "@mohs" {
	/** A test, hook or cleanup. A promise that it returns is waited for. */
	export type Body = () => unknown;

	export interface TestOptions {
		readonly only?: boolean;
		/** True, or the reason. */
		readonly skip?: boolean | string;
		readonly timeout_ms?: number;
	}

	export interface BenchOptions extends TestOptions {
		/** Timed calls in all, spread over the samples. Chosen automatically when left out. */
		readonly iterations?: number;
		readonly samples?: number;
		readonly beforeSample?: Body;
		/** Runs after every sample that was begun, whatever failed. */
		readonly afterSample?: Body;
	}

	type Check<Arguments extends unknown[] = []> = (...values: Arguments) => Expectation;

	export interface Expectation {
		/** Negates the next matcher. */
		readonly never: Expectation;
		readonly toBe: Check<[expected: unknown]>;
		readonly toEqual: Check<[expected: unknown]>;
		readonly toBeTruthy: Check;
		readonly toBeFalsy: Check;
		readonly toBeNil: Check;
		readonly toExist: Check;
		readonly toBeA: Check<[typeName: string]>;
		readonly toHaveType: Check<[typeName: string]>;
		readonly toContain: Check<[part: unknown]>;
		readonly toHaveLength: Check<[length: number]>;
		readonly toHaveKey: Check<[key: unknown]>;
		/** Takes a Luau pattern. */
		readonly toMatch: Check<[pattern: string]>;
		readonly toBeGreaterThan: Check<[bound: number | string]>;
		readonly toBeGreaterThanOrEqual: Check<[bound: number | string]>;
		readonly toBeLessThan: Check<[bound: number | string]>;
		readonly toBeLessThanOrEqual: Check<[bound: number | string]>;
		readonly toBeCloseTo: Check<[target: number, digits?: number]>;
		readonly toBeNear: Check<[target: number, tolerance?: number]>;
		readonly toThrow: Check<[textOrPattern?: string]>;
		readonly toMatchSnapshot: Check<[hint?: string]>;
		readonly toHaveBeenCalled: Check;
		readonly toHaveBeenCalledTimes: Check<[times: number]>;
		readonly toHaveBeenCalledWith: Check<unknown[]>;
		readonly toHaveBeenLastCalledWith: Check<unknown[]>;
		readonly toHaveBeenNthCalledWith: Check<[position: number, ...values: unknown[]]>;
		readonly toHaveReturned: Check;
		readonly toHaveReturnedTimes: Check<[times: number]>;
		readonly toHaveReturnedWith: Check<[value: unknown]>;
		readonly toHaveLastReturnedWith: Check<[value: unknown]>;
		readonly toHaveNthReturnedWith: Check<[position: number, value: unknown]>;
	}

	export interface Mock {
		readonly mock: { readonly calls: unknown[][]; readonly lastCall?: unknown[] };
		readonly mockImplementation: (implementation: Callback) => Mock;
		readonly mockImplementationOnce: (implementation: Callback) => Mock;
		readonly mockReturnValue: (value: unknown) => Mock;
		readonly mockReturnValueOnce: (value: unknown) => Mock;
		readonly mockClear: () => Mock;
		readonly mockReset: () => Mock;
		readonly mockRestore: () => void;
	}

	/** Times are in milliseconds. Fake timers end with the test that turned them on. */
	export interface Timers {
		readonly useFakeTimers: () => void;
		readonly useRealTimers: () => void;
		readonly advanceTimersByTime: (milliseconds: number) => void;
		readonly advanceTimersToNextTimer: (steps?: number) => void;
		readonly runAllTimers: () => void;
		readonly runOnlyPendingTimers: () => void;
		readonly clearAllTimers: () => void;
		readonly getTimerCount: () => number;
		readonly setSystemTime: (time: number | DateTime) => void;
		readonly setEngineFrameTime: (milliseconds: number) => void;
	}

	export interface Modules {
		readonly mock: (target: ModuleScript, factory: () => unknown) => void;
		readonly unmock: (target: ModuleScript) => void;
		readonly requireActual: (target: ModuleScript) => unknown;
		readonly resetModules: () => void;
		readonly isolateModules: (body: () => void) => void;
	}

	export interface SuiteContext {
		readonly describe: (name: string, body: () => void, options?: TestOptions) => void;
		readonly test: (name: string, body: Body, options?: TestOptions) => void;
		/** `index` counts from 1. */
		readonly testEach: <T>(
			values: readonly T[],
			name: string | ((value: T, index: number) => string),
			body: (value: T, index: number) => unknown,
			options?: TestOptions,
		) => void;
		readonly todo: (name: string, reason?: string) => void;
		readonly bench: (name: string, body: () => unknown, options?: BenchOptions) => void;
		readonly beforeAll: (hook: Body) => void;
		readonly beforeEach: (hook: Body) => void;
		readonly afterEach: (hook: Body) => void;
		readonly afterAll: (hook: Body) => void;
		/** Runs once when the test ends, last first, whatever failed. */
		readonly cleanup: (hook: Body) => void;
		readonly expect: (value: unknown) => Expectation;
		readonly skip: (reason?: string) => never;
		readonly fail: (message?: string) => never;
		/** Returns the mock, and a function that calls it. */
		readonly fn: <T extends Callback = Callback>(implementation?: T) => LuaTuple<[Mock, T]>;
		readonly spyOn: <T extends object>(object: T, key: keyof T) => Mock;
		readonly timers: Timers;
		readonly modules: Modules;
	}

	export type Suite = (t: SuiteContext) => void;

	/** The options may also be just a timeout in milliseconds. */
	type Register<Callable> = (name: string, body: Callable, options?: TestOptions | number) => void;

	interface Variant extends Register<Body> {
		/** A row that is an array is spread over the body's arguments. */
		readonly each: {
			<Row extends unknown[] | [unknown]>(rows: readonly Row[]): Register<(...values: Row) => unknown>;
			<Row>(rows: readonly Row[]): Register<(value: Row) => unknown>;
		};
	}

	export interface Block extends Variant {
		readonly only: Variant;
		readonly skip: Variant;
		readonly todo: (name: string) => void;
	}

	export interface Expect {
		(value: unknown): Expectation;
		/** Declare each new matcher as a member of `Expectation`, in a `declare module "@mohs"` of your own. */
		readonly extend: (matchers: Record<string, Callback>) => void;
	}

	export const describe: Block;
	export const it: Block;
	export const test: Block;
	export const xit: Variant;
	export const only: Variant;
	export const each: Variant["each"];
	export const expect: Expect;
	export const todo: SuiteContext["todo"];
	export const bench: SuiteContext["bench"];
	export const beforeAll: SuiteContext["beforeAll"];
	export const beforeEach: SuiteContext["beforeEach"];
	export const afterEach: SuiteContext["afterEach"];
	export const afterAll: SuiteContext["afterAll"];
	export const cleanup: SuiteContext["cleanup"];
	export const skip: SuiteContext["skip"];
	export const fail: SuiteContext["fail"];
	export const fn: SuiteContext["fn"];
	export const spyOn: SuiteContext["spyOn"];
	export const timers: SuiteContext["timers"];
	export const modules: SuiteContext["modules"];
}
