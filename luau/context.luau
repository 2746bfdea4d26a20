--!strict
-- Which file and which case the framework is in the middle of.
local types = require("./types")

local outside: types.Case = { unfinished = 0, assertions = 0 }

local context = {
	session = nil :: types.Session?,
	case = outside,
	-- A failed `expect` has not been reported yet (see swallowed.luau).
	hasSwallowed = false,
}

function context.current(): types.Case?
	return if context.case == outside then nil else context.case
end

function context.restore(case: types.Case?)
	context.case = case or outside
end

function context.clear()
	context.case = outside
end

-- The line in the spec file itself, even when the call comes through a helper elsewhere.
function context.callerLine(session: types.Session): number
	for level = 3, 40 do
		local source, line = debug.info(level, "sl")
		if source == session.options.path then
			return line
		elseif not source then
			break
		end
		local lineOf = session.host.lineOf
		local mapped = lineOf and lineOf(source, line)
		if mapped then
			return mapped
		end
	end
	return 0
end

-- Runs `callback` when the running test ends; outside a test, when the enclosing scope ends.
function context.cleanup(callback: () -> ...any)
	if type(callback) ~= "function" then
		error(`cleanup takes a function, and got {typeof(callback)}`, 0)
	end

	local scope = context.session and context.session.scope
	local cleanups = if scope then scope.cleanups else context.case.cleanups
	if cleanups then
		table.insert(cleanups, callback)
	else
		context.case.cleanups = { callback }
	end
end

-- Runs `undo` when the case ends, or with `lasts`, when the file does.
function context.undoLater(undo: types.Callback, lasts: boolean?)
	if lasts then
		table.insert((context.session :: types.Session).root.cleanups, undo)
	else
		context.cleanup(undo)
	end
end

return context
