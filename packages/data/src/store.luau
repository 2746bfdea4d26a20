--!strict
-- Takes leases on keys, keeps them alive, and gives them up to a server that asks or when this one closes.
local environment = require("./environment")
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
local CANCELLED = table.freeze(result.fail("destroyed", "the load was called off"))
local DEFAULTS: { [string]: any } = {
	migrations = {},
	autosaveInterval = 60,
	leaseTimeout = 300,
	stealAfter = 15,
	stealPolicy = "steal",
	onSessionLost = "kick",
	loadTimeout = 30,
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
	options.template = tree.seal(options.template)
	return options
end

local function topicOf(jobId: string): string
	return `MohsData {jobId}`
end

local function new(given: Options): Store
	local options = withDefaults(given)
	local env = environment(options.services)
	local services, task, os = env.services, env.task, env.os
	local messaging = services:GetService("MessagingService")
	local isClosing = false
	-- By key. A load that is under way holds its place with `true`.
	local sessions: { [string]: any } = {}
	local sessionOwners: { [string]: number? } = {}

	local context: profiles.Context = {
		env = env,
		receiptHistory = options.receiptHistory,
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

	-- One try at the lease. Gives the record if it is ours now, and otherwise the lease that is in the way.
	local function claim(key: string, userIds: { number }?, id: string, displaces: string?): (Result, any, any)
		local claimed: record.Record?, held: record.Lease?, problem: Result?
		local outcome = context.update(key, userIds, function(stored)
			claimed, problem = record.read(stored, options)
			local lease = claimed and claimed.lease
			-- A lease with our own id is from a write that landed and was reported as failed.
			held = if lease
					and lease.id ~= id
					and lease.id ~= displaces
					and lease.expires > os.time()
				then lease
				else nil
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
		local holder: record.Lease?, askedSince = nil, 0
		while not isCancelled() do
			local isOverdue = holder and os.clock() - askedSince >= options.stealAfter
			if isOverdue and options.stealPolicy == "fail" then
				break
			end
			local displaces = if holder and isOverdue and options.stealPolicy == "steal" then holder.id else nil
			local outcome, claimed, held = claim(key, userIds, id, displaces)
			if not outcome.ok or claimed then
				return outcome, claimed
			elseif os.clock() >= deadline then
				holder = held
				break
			elseif not holder or holder.id ~= held.id then
				holder, askedSince = held, os.clock()
			end
			if options.handoff and not isCancelled() then
				task.spawn(pcall, messaging.PublishAsync, messaging, topicOf(held.jobId), held.id)
			end
			task.wait(POLL_SECONDS)
		end
		if isCancelled() then
			return CANCELLED, nil
		end
		return result.fail("leaseHeld", `the server {holder and holder.jobId} still has {key}`), nil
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

	local subscription: any = nil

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
		if subscription then
			subscription:Disconnect()
		end
	end

	local function handOver(message: any)
		for key, session in sessions do
			if session ~= true and session.leaseId == message.Data and session.state == "active" then
				local userId = sessionOwners[key]
				if session:release().ok then
					announceLoss(session, userId)
				end
				return
			end
		end
	end

	if options.handoff then
		task.spawn(function()
			while not subscription and not isClosing do
				local succeeded, made = pcall(messaging.SubscribeAsync, messaging, topicOf(services.JobId), handOver)
				subscription = if succeeded then made else task.wait(POLL_SECONDS) and nil
			end
		end)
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
