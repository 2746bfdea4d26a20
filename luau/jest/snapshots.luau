--!strict
-- Jest's snapshot matchers. Where the spec has a `.snap.lua`, they compare with it; elsewhere snapshots are Mohs's.
local asymmetric = require("./asymmetric")
local context = require("../context")
local failure = require("../failure")
local format = require("../format")
local types = require("../types")
local valueMatchers = require("../matchers")

local snapshots = {}

-- The text that Jest stores, for plain data. Its releases differ in the `prefix` of a table.
local function pretty(value: any, indent: string, prefix: string, open: { [any]: boolean }): string
	if type(value) == "string" then
		return `"{value}"`
	elseif type(value) == "function" then
		return "[Function]"
	elseif type(value) ~= "table" then
		return tostring(value)
	elseif asymmetric.is(value) or open[value] then
		return if open[value] then "[Circular]" else value.description
	end

	open[value] = true
	local keys, inner, lines = format.sortedKeys(value), indent .. "  ", { `{prefix}\{` }
	for _, key in keys do
		local label = if #keys == rawlen(value) then "" else `{pretty(key, inner, prefix, open)}: `
		table.insert(lines, `{inner}{label}{pretty(rawget(value, key), inner, prefix, open)},`)
	end
	open[value] = nil
	return table.concat(lines, "\n") .. (if #keys > 0 then `\n{indent}}` else "}")
end

local function compareWithFile(session: types.Session, path: string, test: types.Test, value: any, hint: string?)
	local name = test.scope.prefix .. test.name .. (if hint then `: {hint}` else "")
	session.snapshotCounts[name] = (session.snapshotCounts[name] or 0) + 1
	local key = `{name} {session.snapshotCounts[name]}`
	local stored = session.host.requireActual(session.host.handleOf(path))[key]
	local advice = "Mohs only reads that file; delete it to keep this spec's snapshots in Mohs's format"
	if type(stored) ~= "string" then
		failure.raise(`{path} has no snapshot "{key}". {advice}`)
	end

	-- A value of several lines is stored between line ends.
	stored = string.match(stored, "^\n*(.-)\n?$") :: string
	local received = pretty(value, "", if string.find(stored, "Table {", 1, true) then "Table " else "", {})
	if received ~= stored then
		failure.raise(
			`the snapshot "{key}" does not match {path}. {advice}`,
			format.full(stored),
			format.full(received)
		)
	end
end

-- A copy of `value` with the matchers of `properties` in place of what they matched.
local function overlaid(value: any, properties: any): any
	if type(properties) ~= "table" or asymmetric.is(properties) then
		return properties
	end
	local copy = {}
	for key, field in next, value do
		copy[key] = if properties[key] == nil then field else overlaid(field, properties[key])
	end
	return copy
end

function snapshots.toMatchSnapshot(negated: boolean, subject: any, properties: any, hint: any)
	if type(properties) == "string" then
		properties, hint = nil, properties
	elseif properties ~= nil then
		if not asymmetric.hasSubset(subject, properties, {}) then
			failure.mismatch(false, subject, "match", properties)
		end
		subject = overlaid(subject, properties)
	end

	local session, test = context.session, context.case.test
	local files = session and session.options.jestSnapshots
	if session and files and test and not negated then
		compareWithFile(session, files[1], test, subject, hint)
	else
		valueMatchers.toMatchSnapshot(negated, subject, hint)
	end
end

return snapshots
