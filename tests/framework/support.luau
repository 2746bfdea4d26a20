local T = require("@mohs")

local support = {}

-- The assertion that `check` raises. Plain `assert` judges here, since the matchers are what is under test.
function support.failureOf(check)
	local passed, raised = pcall(check)
	assert(not passed, "the check passed, and should have failed")
	-- Only `toThrow` excuses a failure that is caught outside the file of its `expect`.
	T.expect(function()
		error(raised)
	end).toThrow()
	assert(type(raised) == "table" and raised.__lestAssertion, `not an assertion: {raised}`)
	return raised
end

-- Runs tests apart, and returns "verdict name" for each, and the verdict events by name.
function support.verdicts(register, options)
	local lines, events = {}, {}
	for _, event in T.capture(register, options) do
		local verdict = string.match(event.kind, "^test_(.*)")
		if verdict and verdict ~= "start" then
			table.insert(lines, `{verdict} {event.name}`)
			events[event.name] = event
		end
	end
	return lines, events
end

-- A list, and a function that makes hooks which add to it.
function support.log()
	local entries = {}
	return entries,
		function(entry, raises)
			return function()
				table.insert(entries, entry)
				assert(not raises, entry)
			end
		end
end

return support
