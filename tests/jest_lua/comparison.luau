--!strict
-- Holds our verdicts to Jest Lua's. We never pass what it fails, and fail what it passes only for a listed reason.
local T = require("@mohs")

-- A part of the message of each failure that docs/jest.md lists under "Stricter".
local ON_PURPOSE = {
	"cannot compare buffers",
	"compares the stacks of two Errors",
	"a Set or a Map only by name",
	"what a proxy holds",
	"length of the proxy",
	"searches only a plain list",
	"without holes",
	"which is no table",
	"needs a table or userdata to look into",
	"expect.nothing() does not match a key",
	"toStrictEqual never holds",
	"toMatchObject does not read userdata",
	"two asymmetric matchers",
	"overlook an element of the expected Set",
	"a symbol in place of an argument",
	"depends on the file and line",
	"was thrown and has no message",
	"misjudges a Set inside",
	"cannot match a cycle",
	"cannot read",
	"wants the mock itself",
	"must return",
	" requires ",
	" takes ",
}

local comparison = {}

local function isOnPurpose(raised: any): boolean
	for _, reason in ON_PURPOSE do
		if string.find(tostring(raised), reason, 1, true) then
			return true
		end
	end
	return false
end

export type Tally = {
	-- Takes what `pcall` gave for Jest Lua, and then what it gave for us.
	add: (description: string, theirsPassed: boolean, oursPassed: boolean, raised: any) -> (),
	finish: () -> (),
}

function comparison.tally(): Tally
	local problems, bothPassed, bothFailed = {}, 0, 0
	local function add(description: string, theirsPassed: boolean, oursPassed: boolean, raised: any)
		if theirsPassed and oursPassed then
			bothPassed += 1
		elseif not theirsPassed and not oursPassed then
			bothFailed += 1
		elseif oursPassed then
			table.insert(problems, `only we pass {description}`)
		elseif not isOnPurpose(raised) then
			table.insert(problems, `only we fail {description}: {string.match(tostring(raised), "^[^\n]*")}`)
		end
	end
	local function finish()
		if #problems > 0 then
			T.fail(`{#problems} verdicts differ:\n{table.concat(problems, "\n", 1, math.min(#problems, 40))}`)
		end
		-- A comparison in which nothing passes, or nothing fails, shows nothing.
		T.expect(math.min(bothPassed, bothFailed)).toBeGreaterThan(0)
	end
	return { add = add, finish = finish }
end

return comparison
