// roblox-ts calls a method with a colon, and a property with a dot.

declare module "@mohs/sim" {
	import type { TestOptions } from "@mohs";

	export interface Clock {
		now(): number;
		run<A extends unknown[], R>(body: (...values: A) => R, ...values: A): R;
		advance(seconds: number): void;
		wait(seconds?: number): number;
		spawn<A extends unknown[]>(body: (...values: A) => unknown, ...values: A): thread;
		delay<A extends unknown[]>(seconds: number, body: thread | ((...values: A) => unknown), ...values: A): thread;
		resume(thread: thread, ...values: unknown[]): thread;
		pending(): number;
		setFrameStep(seconds: number): void;
	}

	export type Fault =
		| "throttle"
		| "drop"
		| { code: number | string }
		| { landed: number | string }
		| { latency: number }
		| { foreignWrite: (old: unknown) => unknown; rerun?: boolean };

	export interface Rule {
		service?: string;
		store?: string;
		method?: string;
		/** A Luau pattern that must match the whole key. */
		key?: string;
		times?: number;
		fault: Fault;
	}

	/** What servers and clients both have. */
	export interface Realm {
		readonly universe: Universe;
		readonly JobId: string;
		readonly PlaceId: number;
		readonly clock: Clock;
		readonly random: Random;
		readonly game: DataModel;
		readonly task: typeof task;
		readonly os: typeof os;
		readonly Enum: typeof Enum;
		readonly workspace: Workspace;
		GetService<Name extends keyof Services>(name: Name): Services[Name];
		/** This realm's own copy of a module. Give its type as `typeof import("./module")`. */
		require<Exports = unknown>(target: ModuleScript | string): Exports;
		spawn<A extends unknown[]>(body: (...values: A) => unknown, ...values: A): thread;
		remote(name: string): RemoteEvent;
		isAlive(): boolean;
	}

	export interface Client extends Realm {
		readonly userId: number;
		readonly server: Server;
	}

	export interface Receipt {
		readonly PurchaseId: string;
		readonly PlayerId: number;
		readonly ProductId: number;
		readonly deliveries: number;
		readonly resolved: boolean;
	}

	export interface Server extends Realm {
		readonly jobId: string;
		readonly placeId: number;
		BindToClose(callback: (reason: Enum.CloseReason) => unknown): void;
		inject(rule: Rule): void;
		clearFaults(): void;
		setBudget(budget: string, amount: number, refillPerSecond?: number): void;
		join(userId: number, name?: string): Player;
		leave(userId: number): void;
		client(userId: number): Client;
		purchase(userId: number, productId: number): Receipt;
		crash(): void;
		shutdown(reason?: Enum.CloseReason): void;
	}

	/** Each is the chance that one call or message suffers it. */
	export interface Chaos {
		throttle?: number;
		error?: number;
		landed?: number;
		latency?: number;
		drop?: number;
		messagingError?: number;
		crash?: number;
		shutdown?: number;
	}

	/** A scope, or a scope and whether the store is an ordered one. */
	export type Where = string | { scope?: string; ordered?: boolean };

	export interface Universe {
		readonly clock: Clock;
		readonly random: Random;
		readonly seed: number;
		readonly kicks: readonly { jobId: string; userId: number; reason: string }[];
		readonly teleports: readonly { fromJobId: string; placeId: number; players: number[]; options: unknown }[];
		server(options?: { jobId?: string; placeId?: number; studio?: boolean }): Server;
		servers(): Server[];
		peek<Value = unknown>(store: string, key: string, where?: Where): Value | undefined;
		put(store: string, key: string, value: unknown, where?: Where): void;
		chaos(chaos?: Chaos): void;
		calm(): void;
		invariant(name: string, check: () => unknown): void;
	}

	export interface UniverseOptions {
		clock?: Clock;
		seed?: number;
		frameStep?: number;
		latency?: number;
		messagingLatency?: number;
		patience?: number;
		signalBehavior?: "Immediate" | "Deferred";
		dataStoreCache?: boolean | { seconds?: number; cancelledUpdates?: boolean };
		limits?: {
			keyLength?: number;
			nameLength?: number;
			valueSize?: number;
			keyThroughput?: boolean;
			requests?: boolean;
		};
	}

	export interface SearchOptions extends TestOptions {
		readonly seeds?: number;
		readonly universe?: UniverseOptions;
	}

	export interface Generator<T> {
		readonly draw: () => T;
	}

	type Generators<Values> = { readonly [Key in keyof Values]: Generator<Values[Key]> };
	type Scenario = (universe: Universe) => unknown;

	export const universe: (options?: UniverseOptions) => Universe;
	export const clock: (start?: number) => Clock;
	/** The server or the client that a simulated spec runs on. */
	export const current: () => Server & Client;
	/** Sets any property, also one that only the engine can, and fires its signals. */
	export const set: <T extends Instance, Name extends keyof T>(instance: T, property: Name, value: T[Name]) => void;
	export const fire: <T extends Callback>(signal: RBXScriptSignal<T>, ...values: Parameters<T>) => void;

	export const explore: {
		(name: string, scenario: Scenario, options?: SearchOptions): void;
		(name: string, options: SearchOptions, scenario: Scenario): void;
	};

	/** An array of generators gives the body that many arguments, and an object of named ones gives it one object. */
	export const property: {
		<T>(name: string, generator: Generator<T>, body: (value: T) => unknown, options?: SearchOptions): void;
		<Values extends unknown[]>(
			name: string,
			generators: readonly [...Generators<Values>],
			body: (...values: Values) => unknown,
			options?: SearchOptions,
		): void;
		<T>(name: string, generators: Generators<T>, body: (values: T) => unknown, options?: SearchOptions): void;
	};

	export const gen: {
		readonly integer: (least?: number, most?: number) => Generator<number>;
		readonly number: (least?: number, most?: number) => Generator<number>;
		readonly boolean: () => Generator<boolean>;
		readonly string: (least?: number, most?: number, alphabet?: string) => Generator<string>;
		readonly array: <T>(item: Generator<T>, least?: number, most?: number) => Generator<T[]>;
		readonly table: <T>(shape: Generators<T>) => Generator<T>;
		readonly dictionary: <K, V>(keys: Generator<K>, values: Generator<V>, most?: number) => Generator<Map<K, V>>;
		readonly choice: <const T>(options: readonly (T | Generator<T>)[]) => Generator<T>;
		readonly map: <T, U>(source: Generator<T>, transform: (value: T) => U) => Generator<U>;
		readonly filter: <T>(source: Generator<T>, accepts: (value: T) => boolean) => Generator<T>;
	};
}
