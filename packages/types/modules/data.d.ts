// roblox-ts calls a method with a colon, and a property with a dot.

declare module "@mohs/data" {
	import type { Realm } from "@mohs/sim";

	export type Result<Value = object> =
		| ({ readonly ok: true } & Value)
		| { readonly ok: false; readonly error: { readonly kind: string; readonly message: string } };

	/** `"stats.level"` or `["stats", "level"]`. An index counts from 1. */
	export type Path = string | readonly (string | number)[];

	/** The type of the value at a path with dots, or `unknown` for any other. */
	export type At<Data, Where> = Where extends keyof Data
		? Data[Where]
		: Where extends `${infer First extends keyof Data & string}.${infer Rest}`
			? At<Data[First], Rest>
			: unknown;

	export interface Connection {
		disconnect(): void;
	}

	export interface Signal {
		connect(handler: () => void): Connection;
	}

	export interface Document<Data> {
		get(): Readonly<Data>;
		get<Where extends Path>(path: Where): At<Data, Where>;
		set<Where extends Path>(path: Where, value: At<Data, Where>): Result;
		update<Where extends Path>(path: Where, change: (old: At<Data, Where>) => At<Data, Where>): Result;
		increment(path: Path, amount?: number): Result;
		decrement(path: Path, amount?: number): Result;
		append(path: Path, value: unknown): Result;
		/** `index` counts from 1. */
		insert(path: Path, index: number, value: unknown): Result;
		/** Takes out the item at `index`, which counts from 1, or without one the value at the path. */
		remove(path: Path, index?: number): Result;
		clear(path: Path): Result;
		merge(path: Path, fields: object): Result;
		/** All of the changes that `body` makes, or none if it throws or one of them fails. */
		transact(body: (changes: Document<Data>) => unknown): Result;
	}

	export interface Profile<Data> extends Document<Data> {
		readonly key: string;
		readonly state: "active" | "releasing" | "released" | "lost";
		readonly changed: Signal;
		readonly saved: Signal;
		readonly released: Signal;
		readonly sessionLost: Signal;
		save(): Result;
		release(): Result;
		/** Releases, however long an outage lasts. */
		releaseForGood(): void;
		/** Makes the changes of `body` unless this purchase has been granted before, and saves them. */
		grant(purchaseId: string, body: (changes: Document<Data>) => unknown): Result;
	}

	/** Times are in seconds. */
	export interface StoreOptions<Data> {
		name: string;
		template: Data;
		services?: DataModel | Realm;
		scope?: string;
		migrations?: readonly Callback[];
		autosaveInterval?: number;
		leaseTimeout?: number;
		stealAfter?: number;
		stealPolicy?: "steal" | "wait" | "fail";
		onSessionLost?: "kick" | "none" | ((profile: Profile<Data>) => void);
		loadTimeout?: number;
		closeTimeout?: number;
		receiptHistory?: number;
		bindToClose?: boolean;
		handoff?: boolean;
	}

	export interface LoadOptions {
		userId?: number;
		userIds?: readonly number[];
		isCancelled?: () => boolean;
	}

	export interface Store<Data> {
		/** Yields. */
		load(key: string, options?: LoadOptions): Result<{ readonly profile: Profile<Data> }>;
		/** Releases every profile, and loads no more. */
		destroy(): void;
	}

	export interface PlayersOptions<Data> extends StoreOptions<Data> {
		products?: Record<number, (changes: Document<Data>, receipt: ReceiptInfo) => unknown>;
		replicate?: Record<string, "owner" | "public">;
		loadRetries?: number;
	}

	export interface Players<Data> {
		readonly store: Store<Data>;
		/** Until the profile has loaded, this shows the template and refuses changes. */
		get(player: Player | number): Profile<Data>;
		isLoaded(player: Player | number): boolean;
		/** Undefined if the player leaves first. */
		waitFor(player: Player | number): Profile<Data> | undefined;
		/** Also called for those who are loaded already. */
		onLoaded(handler: (player: Player, profile: Profile<Data>) => void): Connection;
		onReleased(handler: (player: Player, profile: Profile<Data>) => void): Connection;
		destroy(): void;
	}

	export interface Atom<Value> {
		/** Undefined until the data arrives, and for a path that this client may not see. */
		get(): Value | undefined;
		subscribe(listener: (value: Value | undefined, old: Value | undefined) => void): Connection;
	}

	export interface Client<Data> {
		/** The player's own data, unless another's user id is given. */
		atom<Where extends Path>(path: Where, userId?: number): Atom<At<Data, Where>>;
		isReady(): boolean;
		waitUntilReady(): void;
	}

	export const Profile: { readonly store: <Data extends object>(options: StoreOptions<Data>) => Store<Data> };
	export const players: <Data extends object>(options: PlayersOptions<Data>) => Players<Data>;
	export const Client: { readonly start: <Data = unknown>(services?: DataModel | Realm) => Client<Data> };
}
