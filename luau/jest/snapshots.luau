--!strict
-- Jest's snapshot matchers. Where the spec has a `.snap.lua`, they compare with it; elsewhere snapshots are Mohs's.
local context = require("../context")
local equality = require("./equality")
local failure = require("../failure")
local format = require("../format")
local kinds = require("./kinds")
local throwing = require("../throwing")
local types = require("../types")
local valueMatchers = require("../matchers")
local verdict = require("./verdict")

local snapshots = {}

-- Mohs numbers the rows of an `each` whose name has no placeholder. These are the names as Jest has them.
snapshots.unnumbered = (setmetatable({}, { __mode = "k" }) :: any) :: { [any]: string }

local function fullNameOf(test: types.Test): string
	local name, scope = snapshots.unnumbered[test] or test.name, test.scope
	while scope.parent do
		name = if scope.isAnonymous then name else `{snapshots.unnumbered[scope] or scope.name} {name}`
		scope = scope.parent
	end
	return name
end

local function storedForm(value: any, printBasicPrototype: boolean, escapeString: boolean): string
	local text = require("./pretty")(value, { printBasicPrototype = printBasicPrototype, escapeString = escapeString })
	return if string.find(text, "\n", 1, true) then `\n{text}\n` else text
end

local function compareWithFile(session: types.Session, path: string, test: types.Test, value: any, hint: string?)
	local name = fullNameOf(test) .. (if hint and hint ~= "" then `: {hint}` else "")
	session.snapshotCounts[name] = (session.snapshotCounts[name] or 0) + 1
	local key = `{name} {session.snapshotCounts[name]}`
	local stored = session.host.requireActual(session.host.handleOf(path))[key]
	local advice = "Mohs only reads that file; delete it to keep this spec's snapshots in Mohs's format"
	if type(stored) ~= "string" then
		failure.raise(`{path} has no snapshot "{key}". {advice}`)
	end

	-- A `snapshotFormat` can leave out the word "Table", and most often the escapes with it.
	local isBare = type(value) == "table" and string.find(stored, "^\n?{") ~= nil
	local received = storedForm(value, not isBare, true)
	if received ~= stored and not (isBare and storedForm(value, false, false) == stored) then
		failure.raise(
			`the snapshot "{key}" does not match {path}. {advice}`,
			format.full(stored),
			format.full(received)
		)
	end
end

-- A copy of `value` with the matchers of `properties` in place of what they matched.
local function overlaid(value: any, properties: any): any
	if type(properties) ~= "table" or type(value) ~= "table" or kinds.isAsymmetric(properties) then
		return properties
	end
	local copy = {}
	for key, field in next, value do
		copy[key] = if properties[key] == nil then field else overlaid(field, properties[key])
	end
	return copy
end

-- For Mohs's format: the value without what Jest adds to a mock's record. `instances` leads back to the mock, and the
-- order of calls depends on which other tests ran. Only the tables that change are copied.
local function withPlainMocks(value: any, seen: { [any]: any }): any
	if type(value) ~= "table" or type(getmetatable(value)) == "string" then
		return if rawequal(value, kinds.NIL) then nil else value
	elseif seen[value] then
		return seen[value]
	end

	seen[value] = value
	local copy = value
	if rawget(value, "invocationCallOrder") and rawget(value, "instances") then
		copy = table.clone(value)
		copy.instances, copy.invocationCallOrder = {}, nil
	end
	for key, field in next, copy do
		local plain = withPlainMocks(field, seen)
		if field == field and not rawequal(plain, field) then
			copy = if rawequal(copy, value) then table.clone(value) else copy
			rawset(copy, key, plain)
		end
	end
	seen[value] = copy
	return copy
end

local function snapLuaFile(): string?
	local files = context.session and context.session.options.jestSnapshots
	return files and files[1]
end

function snapshots.toMatchSnapshot(negated: boolean, subject: any, properties: any, hint: any)
	if type(properties) == "string" then
		properties, hint = nil, properties
	elseif properties ~= nil then
		if type(subject) ~= "table" or type(properties) ~= "table" then
			failure.raise(`toMatchSnapshot takes a hint, or properties for a table, and got {format.value(properties)}`)
		elseif not verdict.decide(equality.compare(subject, properties, "subset")) then
			failure.mismatch(false, subject, "match", properties)
		end
		subject = overlaid(subject, properties)
	end

	local path, test = snapLuaFile(), context.case.test
	if path and test and not negated then
		compareWithFile(context.session :: types.Session, path, test, subject, hint)
	else
		valueMatchers.toMatchSnapshot(negated, withPlainMocks(subject, {}), hint)
	end
end

function snapshots.toThrowErrorMatchingSnapshot(negated: boolean, subject: any, hint: any)
	local threw, raised = throwing.call(subject)
	throwing.judge(false, threw, raised, true, nil)
	snapshots.toMatchSnapshot(negated, throwing.messageOf(raised), hint)
end

return snapshots
