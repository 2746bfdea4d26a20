--!strict
-- Loads a spec file and recognises its style.
local types = require("./types")

local styles = {}

local function isEmpty(session: types.Session): boolean
	return next(session.fullNames) == nil and session.benchmarks == 0
end

function styles.collectFile(session: types.Session)
	local exported = session.host.load(session.options.path)()

	local suite = if type(exported) == "table" then rawget(exported, "default") else exported
	if type(suite) == "function" and isEmpty(session) then
		suite(require("@self/hexagon"))
	elseif type(suite) == "function" and debug.info(suite, "a") > 0 then
		error("the file registers tests and also returns a suite, whose tests would never run; do one or the other", 0)
	end

	if isEmpty(session) then
		error(`{session.options.path} has no tests; call it(...), or return function(t) and call t.test(...)`, 0)
	end
end

return styles
