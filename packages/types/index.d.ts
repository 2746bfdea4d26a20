// Every member is a property, not a method, so that roblox-ts calls it with a dot.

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
