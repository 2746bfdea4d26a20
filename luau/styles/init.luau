--!strict
-- Loads a spec file and recognises its style.
local promise = require("./promise")
local registry = require("./registry")
local types = require("./types")

local NONE: { string } = {}

-- src/cli/workspace.cpp knows it too.
local NO_TESTS = "(no tests)"

local styles = {}

local function isEmpty(session: types.Session): boolean
	return next(session.fullNames) == nil
end

local function evaluate(session: types.Session)
	local value = promise.await(session.host.load(session.options.path)())
	if type(value) ~= "table" then
		error(`it must return a table, and returns {typeof(value)}`, 0)
	end
	session.host.give(value)
end

local function prepare(session: types.Session)
	local host, options = session.host, session.options
	if options.jest then
		require("./jest/configure")(session)
	end
	-- roblox-ts gives a package's module its runtime through _G, on behalf of whoever imports it.
	for _, path in options.typeScriptRuntime or NONE do
		local script = host.scriptOf(options.path)
		if script then
			host.globals(false)._G[script] = host.requireActual(host.handleOf(path))
		end
	end
	if options.setupFiles then
		require("@self/setup")(session, options.setupFiles)
	end
end

function styles.collectFile(session: types.Session)
	if session.options.evaluateOnly then
		evaluate(session)
		return
	end

	if session.options.isScript then
		local style = require("@self/script")
		style.installExits(session)
		prepare(session)
		style.register(session)
		return
	end

	prepare(session)
	local path = session.options.path
	local exported = promise.await(session.host.load(path)())
	local suite = if type(exported) == "table" then rawget(exported, "default") else exported
	if type(suite) == "function" then
		local parameters, isVariadic = debug.info(suite, "a")
		if not isEmpty(session) then
			error(
				"the file registers tests and also returns a suite, whose tests would never run; do one or the other",
				0
			)
		elseif parameters > 0 or isVariadic then
			promise.await(suite(require("@self/hexagon")))
		else
			require("@self/testez")(session, suite)
			-- Such a file may hold nothing but hooks for its folder.
			if string.find(`/{path}`, "/init%.spec%.luau?$") then
				return
			elseif isEmpty(session) and not session.options.bench then
				-- TestEZ lets a file opt out, as those for the client do on a server.
				registry.test("skip", NO_TESTS, nil, `{path} declares no tests`)
			end
		end
	elseif type(exported) == "table" and type(rawget(exported, "Functions")) == "table" then
		require("@self/benchmarker")(exported)
	end

	if isEmpty(session) then
		error(
			`{path} has no tests; call it(...), or return function(t) and call t.test(...). `
				.. 'If it checks things as it runs, give its suite style = "script" in mohs.toml',
			0
		)
	end
end

return styles
