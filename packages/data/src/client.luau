--!strict
-- What a player's device knows of the data that `players` replicates.
local environment = require("./environment")
local replication = require("./replication")
local signal = require("./signal")
local tree = require("./tree")

export type Atom = {
	-- Nil until the data arrives, and for a path that this client may not see.
	get: (self: Atom) -> any,
	subscribe: (self: Atom, listener: (new: any, old: any) -> ()) -> signal.Connection,
}

export type Client = {
	-- The player's own data, unless another's user id is given.
	atom: (self: Client, path: tree.Path, userId: number?) -> Atom,
	isReady: (self: Client) -> boolean,
	waitUntilReady: (self: Client) -> (),
}

local function start(services: any?): Client
	local env = environment(services)
	local ownId = env.services:GetService("Players").LocalPlayer.UserId
	local views: { [number]: any } = {}
	local isReady = false
	local received = signal(env)

	local function receive(changes: { replication.Change })
		for _, change in changes do
			if change.path then
				views[change.userId] = tree.set(views[change.userId], change.path, change.value)
			elseif not change.isLoaded then
				views[change.userId] = nil
			end
			if change.isLoaded ~= nil and change.userId == ownId then
				isReady = change.isLoaded
			end
		end
		received:fire()
	end

	env.task.spawn(function()
		local remote = env.services:GetService("ReplicatedStorage"):WaitForChild(replication.REMOTE)
		remote.OnClientEvent:Connect(receive)
		remote:FireServer()
	end)

	local client = {}

	function client.atom(_: Client, path: tree.Path, userId: number?): Atom
		local function get(_: Atom?): any
			return tree.get(views[userId or ownId], path)
		end
		local function subscribe(_: Atom, listener: (new: any, old: any) -> ()): signal.Connection
			local last = get()
			return received:connect(function()
				local old, new = last, get()
				last = new
				if not tree.equal(old, new) then
					listener(new, old)
				end
			end)
		end
		return { get = get, subscribe = subscribe }
	end

	function client.isReady(_: Client): boolean
		return isReady
	end

	function client.waitUntilReady(_: Client)
		while not isReady do
			env.task.wait()
		end
	end

	return client
end

return table.freeze({ start = start })
