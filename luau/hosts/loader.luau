--!strict
-- `require` for the user's modules in a bundle.
local findPlace = require("./place")
local hostTypes = require("./types")
local types = require("../types")

export type Loader = {
	load: (path: string) -> types.Callback,
	handleOf: (path: string) -> any,
	scriptOf: (path: string) -> any,
	requireActual: (target: any) -> any,
	mockModule: (target: any, provide: types.Callback?) -> any,
	swapModules: (modules: any) -> any,
	-- The module of the spec file that is running.
	spec: hostTypes.Module,
}

return function(
	bundle: hostTypes.Bundle,
	runtime: hostTypes.Runtime,
	task: any,
	requireFramework: (id: number) -> any,
	onDelegated: (id: number) -> ()
): Loader
	local place = runtime.newInstance and findPlace(bundle, runtime.game, runtime.newInstance)
	local ids: { [string]: number } = {}
	local pathsByFunction: { [any]: string } = {}
	for id, module in bundle.modules do
		ids[module.path] = id
		if module.run then
			pathsByFunction[module.run] = module.path
		end
	end

	local values: { [number]: { any } } = {}
	local loading: { [number]: thread } = {}
	local mocks: { [any]: types.Callback } = {}
	local self = {} :: any
	local load: (id: number) -> any

	-- An id for a module of the bundle. Anything else is the runtime's to load.
	local function identify(from: hostTypes.Module, target: any): (number?, any)
		if type(target) == "table" and target.moduleId then
			return target.moduleId, nil
		elseif type(target) ~= "string" then
			return place and place.ids[target], target
		elseif from.requests[target] or string.find(target, "^@lu[nt]e/") or string.find(target, "^@std/") then
			return from.requests[target], target
		end
		return error(
			`cannot require "{target}": this backend bundles modules beforehand, so write the path in the call`,
			3
		)
	end

	local function requireActual(id: number?, target: any): any
		if id then
			return load(id)
		end
		return if target == "@lune/task" or target == "@std/task" then task else runtime.require(target)
	end

	local function run(id: number): any
		local module = bundle.modules[id]
		local function require(given: any): any
			local wanted, target = identify(module, given)
			local provide = mocks[wanted or target or false]
			return if provide then provide() else requireActual(wanted, target)
		end
		if not module.run then
			error(`{module.path} is not in the place, and the bundle had no room for it`, 0)
		end
		return (module.run :: any)(require, place and place.scripts[id])
	end

	-- "a -> b" for the modules that are loading from this one on. An error leaves `loading` behind, so only a look at the
	-- thread says whether it goes on. A `pcall` could tidy up, but only 200 of those may nest.
	local function chainFrom(id: number): string?
		local thread, names = loading[id], {}
		for level = 0, if coroutine.status(thread) == "dead" then -1 else math.huge do
			local running = debug.info(thread, level, "f")
			if not running then
				break
			elseif pathsByFunction[running] then
				table.insert(names, 1, pathsByFunction[running])
			end
			if running == bundle.modules[id].run then
				return table.concat(names, " -> ")
			end
		end
		return nil
	end

	function load(id: number): any
		if string.sub(bundle.modules[id].path, 1, 1) == "@" then
			return requireFramework(id)
		elseif place and place.isDelegated[id] then
			onDelegated(id)
			return runtime.require(place.scripts[id])
		end

		local cache, thread = values, coroutine.running() :: thread
		while not cache[id] and loading[id] do
			local chain = chainFrom(id)
			if not chain then
				break
			elseif loading[id] == thread then
				error(`modules require each other in a cycle: {chain} -> {bundle.modules[id].path}`, 0)
			end
			task.wait()
		end

		if not cache[id] then
			loading[id] = thread
			cache[id] = { (run(id)) }
			loading[id] = nil
		end
		return cache[id][1]
	end

	if place then
		-- selene: allow(global_usage)
		_G.mohsRequire = load
	end

	function self.load(path: string): types.Callback
		self.spec = bundle.modules[ids[path]]
		return function()
			return run(ids[path])
		end
	end
	function self.handleOf(path: string): any
		return { moduleId = ids[path] }
	end
	function self.scriptOf(path: string): any
		return place and place.scripts[ids[path]]
	end
	function self.requireActual(target: any): any
		return requireActual(identify(self.spec, target))
	end
	function self.mockModule(given: any, provide: types.Callback?): any
		local id, target = identify(self.spec, given)
		mocks[id or target] = provide :: any
		return if id then { moduleId = id } else target
	end
	function self.swapModules(others: any): any
		local old = values
		values = others or {}
		return old
	end
	return self
end
