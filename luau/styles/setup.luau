--!strict
-- Runs the setup modules before a file.
local promise = require("../promise")
local types = require("../types")

type Hook = types.HeldHook

-- By setup module, where files share modules: the hooks that it gave the last file.
local earlierHooks: { [string]: { Hook } } = {}

local function finish(exported: any)
	local value = promise.await(exported)
	local callback = if type(value) == "table" then rawget(value, "default") else value
	if type(callback) == "function" then
		promise.await(callback())
	end
end

-- A hook that was added again takes the place of its earlier self.
local function merged(earlier: { Hook }, fresh: { Hook }): { Hook }
	local hooks, rest = table.clone(earlier), table.clone(fresh)
	for position, old in earlier do
		for index, hook in rest do
			if hook.site == old.site then
				hooks[position] = hook
				table.remove(rest, index)
				break
			end
		end
	end
	return table.move(rest, 1, #rest, #hooks + 1, hooks)
end

-- The module itself runs again, but not those that it requires, so their hooks are carried from file to file.
local function runAmongSharedModules(session: types.Session, path: string)
	local fresh: { Hook } = {}
	session.heldHooks = fresh
	finish((session.host.load(path)()))
	session.heldHooks = nil

	earlierHooks[path] = merged(earlierHooks[path] or {}, fresh)
	for _, hook in earlierHooks[path] do
		hook.add()
	end
end

return function(session: types.Session, paths: { string })
	local host = session.host
	for _, path in paths do
		if session.options.sharesModules then
			runAmongSharedModules(session, path)
		else
			finish(host.requireActual(host.handleOf(path)))
		end
		if next(session.fullNames) ~= nil then
			error(`{path} is a setup module, which may add hooks but no tests`, 0)
		end
	end
end
