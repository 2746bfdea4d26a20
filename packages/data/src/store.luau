--!strict
-- Takes leases on keys, keeps them alive, and gives them up to a server that asks or when this one closes.
local environment = require("./environment")
local handoffs = require("./handoff")
local profiles = require("./profile")
local record = require("./record")
local requests = require("./requests")
local result = require("./result")
local shield = require("./shield")
local tree = require("./tree")

type Profile = profiles.Profile
type Result = result.Result

export type Options = {
	name: string,
	template: { [string]: any },
	services: any?,
	scope: string?,
	migrations: { (data: any) -> any }?,
	autosaveInterval: number?,
	leaseTimeout: number?,
	stealAfter: number?,
	stealPolicy: ("steal" | "wait" | "fail")?,
	onSessionLost: ("kick" | "none" | (Profile) -> ())?,
	loadTimeout: number?,
	closeTimeout: number?,
	receiptHistory: number?,
	bindToClose: boolean?,
	handoff: boolean?,
}

export type LoadOptions = { userId: number?, userIds: { number }?, isCancelled: (() -> boolean)? }

export type Store = {
	-- Yields, and gives `{ ok = true, profile = ... }`.
	load: (self: Store, key: string, options: LoadOptions?) -> Result,
	-- Releases every profile, and loads no more.
	destroy: (self: Store) -> (),
}

local POLL_SECONDS = 2
-- An outage can keep a live server from renewing its lease, so one that has only lately expired gets a short hearing.
local LATELY_EXPIRED_SECONDS = 600
local HEARING_SECONDS = 12
local CANCELLED = table.freeze(result.fail("destroyed", "the load was called off"))
local DEFAULTS: { [string]: any } = {
	migrations = {},
	autosaveInterval = 60,
	leaseTimeout = 300,
	stealAfter = 40,
	stealPolicy = "steal",
	onSessionLost = "kick",
	loadTimeout = 90,
	closeTimeout = 25,
	receiptHistory = 50,
	bindToClose = true,
	handoff = true,
}

local function withDefaults(given: Options): any
	local options = table.clone(DEFAULTS)
	for name, value in given :: any do
		local isFree = name == "name" or name == "template" or name == "services" or name == "scope"
		if not isFree and DEFAULTS[name] == nil then
			error(`there is no option "{name}"`, 3)
		elseif not isFree and name ~= "onSessionLost" and type(value) ~= type(DEFAULTS[name]) then
			error(`the option {name} must be a {type(DEFAULTS[name])}`, 3)
		end
		options[name] = value
	end
	if type(options.name) ~= "string" or type(options.template) ~= "table" or #options.template > 0 then
		error("a store needs a name, and a template that is a table of fields", 3)
	elseif not table.find({ "steal", "wait", "fail" }, options.stealPolicy) then
		error('stealPolicy must be "steal", "wait" or "fail"', 3)
	elseif options.autosaveInterval >= options.leaseTimeout or options.receiptHistory < 1 then
		error("autosaveInterval must be below leaseTimeout, and receiptHistory at least 1", 3)
	end
	-- A shorter load must still outlast a server that has crashed.
	options.stealAfter = given.stealAfter or math.clamp(options.loadTimeout - 15, 15, DEFAULTS.stealAfter)
	options.template = tree.seal(options.template)
	return options
end

local function new(given: Options): Store
	local options = withDefaults(given)
	local env = environment(options.services)
	local services, task, os = env.services, env.task, env.os
	local handoff = handoffs(env, options.handoff)
	local isClosing = false
	-- By key. A load that is under way holds its place with `true`.
	local sessions: { [string]: any } = {}
	local sessionOwners: { [string]: number? } = {}

	local context: profiles.Context = {
		env = env,
		receiptHistory = options.receiptHistory,
		announceSaving = handoff.announceSaving,
		update = requests(env, options.name, options.scope, function()
			return isClosing
		end),
		newLease = function(id)
			return { id = id, jobId = services.JobId, expires = os.time() + options.leaseTimeout }
		end,
	}

	local function announceLoss(profile: Profile, userId: number?)
		local player = userId and services:GetService("Players"):GetPlayerByUserId(userId)
		if type(options.onSessionLost) == "function" then
			options.onSessionLost(profile)
		elseif options.onSessionLost == "kick" and player then
			player:Kick("Your data was opened on another server. Please rejoin.")
		end
	end

	-- `silence` is for how long its holder has not been heard from. Nil if nobody has listened yet.
	local function mayTake(lease: record.Lease, silence: number?): boolean
		local expiredFor = os.time() - lease.expires
		if not silence then
			return expiredFor >= LATELY_EXPIRED_SECONDS
		end
		return (options.stealPolicy == "steal" and silence >= options.stealAfter)
			or (expiredFor >= 0 and silence >= math.min(HEARING_SECONDS, options.stealAfter, options.loadTimeout))
	end

	-- One try at the lease. Gives the record if it is ours now, and otherwise the lease that is in the way.
	local function claim(key: string, userIds: { number }?, id: string, watch: handoffs.Watch?): (Result, any, any)
		local claimed: record.Record?, held: record.Lease?, problem: Result?
		local outcome = context.update(key, userIds, function(stored)
			claimed, problem = record.read(stored, options)
			local lease = claimed and claimed.lease
			local silence = if watch and lease and watch.leaseId == lease.id then os.clock() - watch.heardAt else nil
			-- A lease with our own id is from a write that landed and was reported as failed.
			held = if lease and lease.id ~= id and not mayTake(lease, silence) then lease else nil
			if held or not claimed then
				claimed = nil
				return nil
			end
			claimed.lease = context.newLease(id)
			return claimed
		end)
		return if outcome.ok then problem or outcome else outcome, claimed, held
	end

	local function acquire(key: string, userIds: { number }?, isCancelled: () -> boolean): (Result, any)
		local id = services:GetService("HttpService"):GenerateGUID(false)
		local deadline = os.clock() + options.loadTimeout
		local patience =
			math.min(options.loadTimeout, if options.stealPolicy == "fail" then options.stealAfter else math.huge)
		local watch: handoffs.Watch? = nil
		local function finish(outcome: Result, claimed: any): (Result, any)
			if watch then
				watch.stop()
			end
			return outcome, claimed
		end

		while not isCancelled() do
			local triedAt = os.clock()
			local outcome, claimed, held = claim(key, userIds, id, watch)
			if not outcome.ok or claimed then
				return finish(outcome, claimed)
			elseif isCancelled() then
				break
			elseif watch and watch.leaseId ~= held.id then
				watch.stop()
				watch = nil
			end
			local current = watch or handoff.watch(held)
			watch = current
			-- A silence that has begun by the deadline is waited out, or the next load would have to start on it afresh.
			if current.heardAt >= deadline or triedAt - current.heardAt >= patience then
				return finish(result.fail("leaseHeld", `the server {held.jobId} still has {key}`), nil)
			end
			task.wait(POLL_SECONDS)
		end
		return finish(CANCELLED, nil)
	end

	local function keep(profile: Profile, userId: number?)
		local key = profile.key
		sessions[key], sessionOwners[key] = profile, userId
		local function forget()
			sessions[key], sessionOwners[key] = nil, nil
		end
		local autosave = task.spawn(function()
			while task.wait(options.autosaveInterval) and profile.state ~= "lost" and profile.state ~= "released" do
				local problem = if profile.state == "active" then profile:save().error else nil
				if problem and problem.kind ~= "lost" then
					warn(`could not save {options.name}/{key}: {problem.message}`)
				end
			end
		end)
		profile.released:connect(function()
			forget()
			task.cancel(autosave)
		end)
		profile.sessionLost:connect(function()
			forget()
			announceLoss(profile, userId)
		end)
	end

	local store = {}

	function store.load(_: Store, key: string, loadOptions: LoadOptions?): Result
		local wanted: LoadOptions = loadOptions or {}
		local function isCancelled(): boolean
			return isClosing or (wanted.isCancelled ~= nil and wanted.isCancelled())
		end
		while type(sessions[key]) == "table" and sessions[key].state == "releasing" do
			task.wait()
		end
		if sessions[key] then
			return result.fail("alreadyLoaded", `{key} is loaded on this server already`)
		end

		sessions[key] = true
		return shield(env, function(): Result
			local userIds = wanted.userIds or (if wanted.userId then { wanted.userId } else nil)
			local acquired, claimed = acquire(key, userIds, isCancelled)
			if not acquired.ok then
				sessions[key] = nil
				return acquired
			end
			local profile = profiles.new(context, key, userIds, claimed)
			keep(profile, wanted.userId)
			if isCancelled() then
				profile:releaseForGood()
				return CANCELLED
			end
			return { ok = true, profile = profile }
		end)
	end

	local stopListening = handoff.listen(function(leaseId)
		for key, session in sessions do
			if session ~= true and session.leaseId == leaseId and session.state == "active" then
				local userId = sessionOwners[key]
				if session:release().ok then
					announceLoss(session, userId)
				end
				return
			end
		end
	end)

	function store.destroy(_: Store)
		isClosing = true
		for _, session in table.clone(sessions) do
			if session ~= true then
				task.spawn(session.releaseForGood, session)
			end
		end
		local deadline = os.clock() + options.closeTimeout
		while next(sessions) and os.clock() < deadline do
			task.wait()
		end
		stopListening()
	end

	if options.bindToClose then
		services:BindToClose(function()
			-- The game's own PlayerRemoving handlers may have last changes to make.
			task.wait()
			store.destroy(store :: any)
		end)
	end
	return store
end

return { new = new }
