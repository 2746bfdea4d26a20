--!strict
-- The handles that the simulator gives to tests. `docs/simulator.md` says what each member does.

export type Random = {
	NextNumber: (self: Random, low: number?, high: number?) -> number,
	NextInteger: (self: Random, low: number, high: number) -> number,
	Shuffle: (self: Random, items: { any }) -> (),
	Clone: (self: Random) -> Random,
}

export type Clock = {
	now: (self: Clock) -> number,
	run: <Results...>(self: Clock, body: (...any) -> Results..., ...any) -> Results...,
	advance: (self: Clock, seconds: number) -> (),
	wait: (self: Clock, seconds: number?) -> number,
	spawn: (self: Clock, body: (...any) -> ...any, ...any) -> thread,
	delay: (self: Clock, seconds: number, body: thread | (...any) -> ...any, ...any) -> thread,
	resume: (self: Clock, thread: thread, ...any) -> thread,
	pending: (self: Clock) -> number,
	setFrameStep: (self: Clock, seconds: number) -> (),
}

export type Fault =
	"throttle"
	| "drop"
	| { code: number | string }
	| { landed: number | string }
	| { latency: number }
	| { foreignWrite: (old: any) -> any, rerun: boolean? }

export type Rule = {
	service: string?,
	store: string?,
	method: string?,
	-- A pattern that must match the whole key.
	key: string?,
	times: number?,
	fault: Fault,
}

-- What servers and clients both have.
export type Realm = {
	universe: Universe,
	JobId: string,
	PlaceId: number,
	clock: Clock,
	random: Random,
	game: any,
	task: any,
	os: any,
	Instance: any,
	Enum: any,
	workspace: any,
	Vector3: any,
	CFrame: any,
	Color3: any,
	GetService: (self: any, name: string) -> any,
	require: (self: any, target: any) -> any,
	spawn: (self: any, body: (...any) -> ...any, ...any) -> thread,
	remote: (self: any, name: string) -> any,
	isAlive: (self: any) -> boolean,
}

export type Client = Realm & {
	userId: number,
	server: Server,
	click: (self: any, target: any) -> (),
	press: (self: any, key: any, seconds: number?) -> (),
	type: (self: any, textBox: any, text: string, pressesEnter: boolean?) -> (),
	trigger: (self: any, prompt: any) -> (),
	acceptPurchase: (self: any) -> number,
	declinePurchase: (self: any) -> number,
	fuzz: (self: any, remote: any?) -> (),
}

export type Receipt = { PurchaseId: string, PlayerId: number, ProductId: number, deliveries: number, resolved: boolean }

export type Server = Realm & {
	jobId: string,
	placeId: number,
	BindToClose: (self: any, callback: (reason: any) -> ...any) -> (),
	inject: (self: any, rule: Rule) -> (),
	clearFaults: (self: any) -> (),
	setBudget: (self: any, budget: string, amount: number, refillPerSecond: number?) -> (),
	join: (self: any, userId: number, name: string?) -> any,
	leave: (self: any, userId: number) -> (),
	client: (self: any, userId: number) -> Client,
	purchase: (self: any, userId: number, productId: number) -> Receipt,
	supply: (self: any, className: string, member: string, value: any) -> (),
	touch: (self: any, first: any, second: any) -> (),
	crash: (self: any) -> (),
	shutdown: (self: any, reason: any?) -> (),
}

-- Each is the chance that one call or message suffers it.
export type Chaos = {
	throttle: number?,
	error: number?,
	landed: number?,
	latency: number?,
	drop: number?,
	messagingError: number?,
	crash: number?,
	shutdown: number?,
}

export type ServerOptions = { jobId: string?, placeId: number?, studio: boolean?, scripts: boolean? }

export type Where = string | { scope: string?, ordered: boolean? }

export type Universe = {
	clock: Clock,
	random: Random,
	seed: number,
	kicks: { { jobId: string, userId: number, reason: string } },
	teleports: { { fromJobId: string, placeId: number, players: { number }, options: any } },
	server: (self: Universe, options: ServerOptions?) -> Server,
	servers: (self: Universe) -> { Server },
	peek: (self: Universe, store: string, key: string, where: Where?) -> any,
	put: (self: Universe, store: string, key: string, value: any, where: Where?) -> (),
	setPass: (self: Universe, userId: number, passId: number, owns: boolean?) -> (),
	setBadge: (self: Universe, userId: number, badgeId: number, has: boolean?) -> (),
	setGroup: (self: Universe, userId: number, groupId: number, rank: number, role: string?) -> (),
	chaos: (self: Universe, chaos: Chaos?) -> (),
	calm: (self: Universe) -> (),
	invariant: (self: Universe, name: string, check: () -> ...any) -> (),
}

export type UniverseOptions = {
	clock: Clock?,
	seed: number?,
	frameStep: number?,
	latency: number?,
	messagingLatency: number?,
	patience: number?,
	signalBehavior: ("Immediate" | "Deferred")?,
	dataStoreCache: (boolean | { seconds: number?, cancelledUpdates: boolean? })?,
	limits: { keyLength: number?, nameLength: number?, valueSize: number?, keyThroughput: boolean?, requests: boolean? }?,
}

return {}
