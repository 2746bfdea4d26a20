--!strict
-- What one contract works with: a `game`-like object, and stores under throwaway names that are emptied afterwards.

export type World = {
	services: any,
	wait: (seconds: number?) -> number,
	-- A name that nothing else uses.
	name: () -> string,
	store: (name: string?, scope: string?, options: any?) -> any,
	orderedStore: () -> any,
	-- Options that take a read past the cache.
	uncached: any,
	-- Returns the key, which is removed when the contract ends.
	key: (store: any, key: string) -> string,
	-- An instance that is destroyed when the contract ends.
	make: (className: string, parent: any?) -> any,
	-- A list that gains the arguments of each firing. Wait a frame before reading it, since signals may be deferred.
	record: (signal: any) -> { { any } },
	onEnd: (undo: () -> ...any) -> (),
}

export type Body = (world: World) -> ()
-- Registers a contract. Roblox's documentation states it, or else we assume it.
export type Register = (name: string, body: Body) -> ()

return function(services: any, body: Body)
	local undos: { () -> ...any } = {}
	local dataStores = services:GetService("DataStoreService")
	local function name(): string
		return `mohs-{services:GetService("HttpService"):GenerateGUID(false)}`
	end
	local uncached = services.Instance.new("DataStoreGetOptions")
	uncached.UseCache = false

	local held, problem = pcall(body :: any, {
		services = services,
		wait = services.task.wait,
		name = name,
		store = function(given: string?, scope: string?, options: any?)
			return dataStores:GetDataStore(given or name(), scope, options)
		end,
		orderedStore = function()
			return dataStores:GetOrderedDataStore(name())
		end,
		uncached = uncached,
		key = function(store: any, key: string)
			table.insert(undos, function()
				store:RemoveAsync(key)
			end)
			return key
		end,
		make = function(className: string, parent: any?)
			local instance = services.Instance.new(className)
			table.insert(undos, function()
				instance:Destroy()
			end)
			instance.Parent = parent
			return instance
		end,
		record = function(signal: any)
			local calls = {}
			local connection = signal:Connect(function(...)
				table.insert(calls, { ... })
			end)
			table.insert(undos, function()
				connection:Disconnect()
			end)
			return calls
		end,
		onEnd = function(undo: () -> ...any)
			table.insert(undos, undo)
		end,
	})

	for _, undo in undos do
		local undone, left = pcall(undo)
		if held and not undone then
			held, problem = false, `could not clean up: {left}`
		end
	end
	if not held then
		error(problem, 0)
	end
end
