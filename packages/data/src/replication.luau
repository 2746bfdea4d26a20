--!strict
-- Sends each client the paths that it may see: all of them when it asks, and then one batch of changes a frame.
local Document = require("./document")
local environment = require("./environment")

export type Visibility = "private" | "owner" | "public"
-- A new value at a path, or word that the user's data has been loaded or is gone.
export type Change = { userId: number, path: string?, value: any?, isLoaded: boolean? }

export type Replicator = {
	-- Nil takes the user's data away.
	publish: (userId: number, document: Document.Document?) -> (),
	destroy: () -> (),
}

local REMOTE = "MohsData"
-- A client cannot make the server send everything more often than this.
local SNAPSHOT_SECONDS = 1
local RANKS: { [string]: number } = { private = 0, owner = 1, public = 2 }

-- A path takes along all that is under it, so a stricter rule there would not hold.
local function check(rules: { [string]: Visibility })
	for path, visibility in rules do
		if type(path) ~= "string" or not RANKS[visibility] then
			error(`replicate maps paths to "private", "owner" or "public", not {path} to {visibility}`, 0)
		end
	end
	for outer, wide in rules do
		for inner, narrow in rules do
			if RANKS[narrow] < RANKS[wide] and (outer == "" or string.sub(inner, 1, #outer + 1) == `{outer}.`) then
				error(`"{inner}" cannot be {narrow} inside "{outer}", which is {wide}; list the parts to share`, 0)
			end
		end
	end
end

local function start(env: environment.Environment, rules: { [string]: Visibility }): Replicator
	check(rules)
	local storage = env.services:GetService("ReplicatedStorage")
	local remote = storage:FindFirstChild(REMOTE) or env.Instance.new("RemoteEvent")
	remote.Name, remote.Parent = REMOTE, storage

	local documents: { [number]: Document.Document? }, isDirty: { [number]: boolean } = {}, {}
	-- By user, and then by path.
	local sent: { [number]: any } = {}
	-- By player: when it may next have everything.
	local listeners: { [any]: number } = {}

	local function gather(changes: { Change }, viewer: number, userId: number, before: any, after: any)
		if after == nil then
			table.insert(changes, { userId = userId, isLoaded = false })
			return
		end
		for path, visibility in rules do
			local isSeen = visibility == "public" or (visibility == "owner" and viewer == userId)
			if isSeen and (before == nil or before[path] ~= after[path]) then
				table.insert(changes, { userId = userId, path = path, value = after[path] })
			end
		end
		if before == nil and viewer == userId then
			table.insert(changes, { userId = userId, isLoaded = true })
		end
	end

	-- Only what is shared, and only once a frame, since the next change must copy whatever has been read.
	local function readShared(document: Document.Document): { [string]: any }
		local values = {}
		for path, visibility in rules do
			values[path] = if visibility == "private" then nil else document:get(path)
		end
		return values
	end

	local function flush()
		local latest = {}
		for userId in isDirty do
			local document = documents[userId]
			latest[userId] = document and readShared(document)
		end
		for player in listeners do
			local changes = {}
			for userId in isDirty do
				gather(changes, player.UserId, userId, sent[userId], latest[userId])
			end
			if #changes > 0 then
				remote:FireClient(player, changes)
			end
		end
		for userId in isDirty do
			sent[userId], isDirty[userId] = latest[userId], nil
		end
	end

	local function sendSnapshot(player: any)
		local wait = (listeners[player] or 0) - env.os.clock()
		if wait == math.huge then
			return
		elseif listeners[player] and wait > 0 then
			listeners[player] = math.huge
			env.task.wait(wait)
		end
		if not player.Parent then
			return
		end
		listeners[player] = env.os.clock() + SNAPSHOT_SECONDS
		local changes = {}
		for userId, data in sent do
			gather(changes, player.UserId, userId, nil, data)
		end
		remote:FireClient(player, changes)
	end

	local connections = {
		remote.OnServerEvent:Connect(sendSnapshot),
		env.services:GetService("Players").ChildRemoved:Connect(function(player)
			listeners[player] = nil
		end),
	}
	return {
		publish = function(userId, document)
			if next(isDirty) == nil then
				env.task.delay(0, flush)
			end
			documents[userId], isDirty[userId] = document, true
		end,
		destroy = function()
			for _, connection in connections do
				connection:Disconnect()
			end
		end,
	}
end

return { REMOTE = REMOTE, start = start }
