--!strict
-- Ties profiles to players: loaded on joining, released on leaving, with purchases and replication.
local Document = require("./document")
local environment = require("./environment")
local profiles = require("./profile")
local replication = require("./replication")
local result = require("./result")
local signal = require("./signal")
local stores = require("./store")
local tree = require("./tree")

type Profile = profiles.Profile

export type Options = stores.Options & {
	products: { [number]: (changes: Document.Document, receipt: any) -> ...any }?,
	replicate: { [string]: replication.Visibility }?,
	loadRetries: number?,
}

-- Each method takes a Player or a user id.
export type Players = {
	store: stores.Store,
	-- Until the profile has loaded, this shows the template and refuses changes.
	get: (self: Players, player: any) -> Profile,
	isLoaded: (self: Players, player: any) -> boolean,
	-- Nil if the player leaves first.
	waitFor: (self: Players, player: any) -> Profile?,
	-- Also called for those who are loaded already.
	onLoaded: (self: Players, handler: (player: any, profile: Profile) -> ()) -> signal.Connection,
	onReleased: (self: Players, handler: (player: any, profile: Profile) -> ()) -> signal.Connection,
	destroy: (self: Players) -> (),
}

-- One stay of a player on this server.
type Visit = { player: any, profile: Profile?, hasLeft: boolean, isSettled: boolean }

local function placeholder(template: any): Profile
	local function refuse(): result.Result
		return result.fail("notLoaded", "the player's data has not loaded")
	end
	local state = { data = tree.seal(template), obstacle = refuse, commit = refuse, save = refuse, release = refuse }
	return setmetatable(state, Document) :: any
end

local function new(given: Options): Players
	local options: any = table.clone(given :: any)
	local products, rules, retries = options.products, options.replicate, options.loadRetries or 3
	options.products, options.replicate, options.loadRetries = nil, nil, nil
	local env = environment(options.services)
	local service, task = env.services:GetService("Players"), env.task
	local replicator = replication.start(env, rules or {})
	local store = stores.new(options)
	local unloaded = placeholder(options.template)
	local loaded, released = signal(env), signal(env)
	local visits: { [number]: Visit } = {}

	local function visitOf(player: any): Visit?
		local visit = visits[if type(player) == "number" then player else player.UserId]
		return if visit and (type(player) == "number" or visit.player == player) then visit else nil
	end

	local function load(visit: Visit): Profile?
		local userId = visit.player.UserId
		local function isCancelled(): boolean
			return visit.hasLeft
		end
		local failures = 0
		while not visit.hasLeft do
			local outcome = store:load(`player_{userId}`, { userId = userId, isCancelled = isCancelled })
			local problem = outcome.error
			if not problem or problem.kind == "destroyed" then
				return outcome.profile
			end
			-- A player who is back at once waits for their last visit to be saved.
			failures += if problem.kind == "alreadyLoaded" then 0 else 1
			local mayPass = problem.kind == "alreadyLoaded" or problem.kind == "adapter" or problem.kind == "leaseHeld"
			if failures > retries or not mayPass then
				warn(`could not load the data of {userId}: {problem.message}`)
				visit.player:Kick("Your data could not be loaded. Please rejoin.")
				break
			end
			task.wait(0.25)
		end
		return nil
	end

	local function join(player: any)
		if visitOf(player) then
			return
		end
		local visit: Visit = { player = player, hasLeft = false, isSettled = false }
		visits[player.UserId] = visit
		local profile = load(visit)
		visit.isSettled = true
		if not profile or visit.hasLeft then
			return profile and profile:releaseForGood()
		end

		local function publish()
			if visitOf(player) then
				replicator.publish(player.UserId, visit.profile)
			end
		end
		local function finish()
			visit.profile = nil
			publish()
			released:fire(player, profile)
		end
		visit.profile = profile
		profile.changed:connect(publish)
		profile.released:connect(finish)
		profile.sessionLost:connect(finish)
		publish()
		loaded:fire(player, profile)
	end

	local function leave(player: any)
		local visit = visitOf(player)
		if not visit then
			return
		end
		visit.hasLeft = true
		-- The game's own PlayerRemoving handlers may have last changes to make.
		task.wait()
		if visitOf(player) then
			visits[player.UserId] = nil
			replicator.publish(player.UserId, nil)
		end
		if visit.profile then
			visit.profile:releaseForGood()
		end
	end

	local connections = { service.PlayerAdded:Connect(join), service.PlayerRemoving:Connect(leave) }
	for _, player in service:GetPlayers() do
		task.spawn(join, player)
	end

	local players = { store = store }

	function players.get(_: Players, player: any): Profile
		local visit = visitOf(player)
		return visit and visit.profile or unloaded
	end

	function players.isLoaded(self: Players, player: any): boolean
		return self:get(player) ~= unloaded
	end

	function players.waitFor(_: Players, player: any): Profile?
		-- The caller's PlayerAdded handler may have run before ours.
		if not visitOf(player) then
			task.wait()
		end
		local visit = visitOf(player)
		while visit and not visit.isSettled and not visit.hasLeft do
			task.wait()
		end
		return if visit and not visit.hasLeft then visit.profile else nil
	end

	function players.onLoaded(_: Players, handler: (player: any, profile: Profile) -> ()): signal.Connection
		local connection = loaded:connect(handler)
		for _, visit in table.clone(visits) do
			if visit.profile then
				task.spawn(handler, visit.player, visit.profile)
			end
		end
		return connection
	end

	function players.onReleased(_: Players, handler: (player: any, profile: Profile) -> ()): signal.Connection
		return released:connect(handler)
	end

	function players.destroy(_: Players)
		for _, connection in connections do
			connection:Disconnect()
		end
		replicator.destroy()
		store:destroy()
	end

	if products then
		env.services:GetService("MarketplaceService").ProcessReceipt = function(receipt: any): any
			local handler = products[receipt.ProductId]
			local profile = handler and players.waitFor(players, receipt.PlayerId)
			local granted = profile
				and profile:grant(receipt.PurchaseId, function(changes)
					handler(changes, receipt)
				end)
			local kind = granted and granted.error and granted.error.kind
			if not handler or kind == "aborted" or kind == "invalidData" then
				warn(
					`product {receipt.ProductId} was not granted: {if handler
						then granted.error.message
						else "it has no handler"}`
				)
			end
			local decisions = env.Enum.ProductPurchaseDecision
			return if granted and granted.ok then decisions.PurchaseGranted else decisions.NotProcessedYet
		end
	end
	return players
end

return { new = new }
