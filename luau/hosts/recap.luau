--!strict
-- All events so far, retold in about 150 KB at most. A case is told in full while there is room, and after that by one
-- letter, which src/backends/transcript.cpp reads. Mohs finds the names of those by listing the file's tests.
local wire = require("./wire")

export type Recap = {
	-- Takes an encoded event, and then its kind and fields.
	add: (event: string, kind: string, ...any) -> (),
	bytes: () -> number,
	-- Events that lead to the same point of the run.
	events: () -> { string },
}

type Scope = { enter: string, parent: Scope?, depth: number }

type Case = {
	isStage: boolean,
	scope: Scope,
	events: { string },
	bytes: number,
	output: string,
	hasFailed: boolean,
	isSkipped: boolean,
	-- Mohs has yet to judge something that it sent, such as a snapshot.
	isUnjudged: boolean,
	-- Events that came during it, and count for the file or for another case.
	others: { string },
}

-- Cases that merely passed leave room for those that have more to tell.
local ROOM_FOR_PASSES = 70000
local ROOM = 120000
local CASE_BYTES = 20000
local FIELD_BYTES = 1500
local OUTPUT_BYTES = 1000
local ROOT: Scope = { enter = "", depth = 0 }
local IS_FOR_FILE: { [string]: boolean } = { focus = true, refuse = true, countCancelled = true, delegated = true }
local IS_FAILURE: { [string]: boolean } = { fail = true, failCaught = true, timeout = true, inherit = true }
local LOST_DETAILS = wire.encode("lost")
local LOST_HITS = wire.encode("refuse", "some coverage was lost, since Open Cloud keeps only the end of a log")

local function cut(text: string, most: number): string
	return if #text > most then string.sub(text, 1, most) .. " [cut]\n" else text
end

local function shortened(kind: string, most: number, ...: any): string
	local fields = table.pack(...)
	for index = 1, fields.n do
		if type(fields[index]) == "string" then
			fields[index] = cut(fields[index], most)
		end
	end
	return wire.encode(kind, table.unpack(fields, 1, fields.n))
end

local function moveBetween(events: { string }, from: Scope, to: Scope)
	if from == to then
		return
	elseif from.depth >= to.depth then
		table.insert(events, "leave")
		moveBetween(events, from.parent :: Scope, to)
	else
		moveBetween(events, from, to.parent :: Scope)
		table.insert(events, to.enter)
	end
end

local function letterOf(case: Case): string
	if case.isStage then
		return if case.hasFailed then "S" else "s"
	end
	return if case.hasFailed then "F" elseif case.isUnjudged then "U" elseif case.isSkipped then "k" else "p"
end

local function tell(events: { string }, case: Case, from: Scope, withOutput: boolean)
	moveBetween(events, from, case.scope)
	table.move(case.events, 1, #case.events, #events + 1, events)
	if withOutput and case.output ~= "" then
		table.insert(events, wire.encode("print", cut(case.output, OUTPUT_BYTES)))
	end
end

return function(): Recap
	local kept: { string }, bytes = {}, 0
	local scope, keptScope = ROOT, ROOT
	local open: Case? = nil
	local lastAwait: string? = nil
	local hasLostHits = false
	-- By case and kind of failure, for this file. One failure of each kind on a case's threads settles its verdict.
	local isBlamed: { [string]: boolean } = {}
	-- Of the last event, while that is a row of letters: its text up to the last letter, and how often that repeats.
	local row, rowLetter, rowCount = nil :: string?, "", 0

	local function keep(event: string)
		table.insert(kept, event)
		bytes += #event + 1
		row = nil
	end

	local function keepLetter(letter: string)
		local start = row or "brief\t"
		if row then
			local old = table.remove(kept) :: string
			bytes -= #old + 1
			start = if letter == rowLetter then start else old
		end
		rowCount, rowLetter = if row and letter == rowLetter then rowCount + 1 else 1, letter
		keep(`{start}{if rowCount > 1 then rowCount else ""}{letter}`)
		-- A row is written anew for each case, so it must stay short.
		row = if #start < 200 then start else nil
	end

	local function close(case: Case, finish: string)
		local letter, told = letterOf(case), {}
		tell(told, case, keptScope, case.hasFailed)
		table.insert(told, finish)
		local text = table.concat(told, "|")
		if letter ~= "s" and bytes + #text <= (if letter == "p" then ROOM_FOR_PASSES else ROOM) then
			keep(text)
			keptScope = case.scope
		else
			keepLetter(letter)
		end
		for _, event in case.others do
			keep(event)
		end
	end

	local function addToCase(case: Case, event: string, kind: string)
		case.hasFailed = case.hasFailed or IS_FAILURE[kind] == true
		case.isSkipped = case.isSkipped or kind == "skip"
		case.isUnjudged = case.isUnjudged or (kind ~= "skip" and kind ~= "await")
		case.bytes += #event
		if case.bytes <= CASE_BYTES then
			table.insert(case.events, event)
		elseif case.events[#case.events] ~= LOST_DETAILS then
			table.insert(case.events, LOST_DETAILS)
		end
	end

	local function addForFile(event: string)
		if open then
			table.insert(open.others, event)
		else
			keep(event)
		end
	end

	local function add(event: string, kind: string, ...: any)
		local first, second, third = ...
		if kind == "enter" then
			scope = { enter = event, parent = scope, depth = scope.depth + 1 }
		elseif kind == "leave" then
			scope = scope.parent or ROOT
		elseif kind == "await" then
			lastAwait = event
		elseif kind == "start" then
			open = {
				isStage = third == true,
				scope = scope,
				events = { event },
				bytes = 0,
				output = "",
				hasFailed = false,
				isSkipped = false,
				isUnjudged = false,
				others = {},
			}
		elseif kind == "print" then
			if open and #open.output <= OUTPUT_BYTES then
				open.output ..= string.sub(first, 1, OUTPUT_BYTES + 1)
			end
		elseif kind == "fail" and first then
			if not isBlamed[`{first} {second}`] then
				isBlamed[`{first} {second}`] = true
				addForFile(shortened(kind, if bytes < ROOM then FIELD_BYTES else 20, ...))
			end
		elseif kind == "hits" and bytes >= ROOM then
			if not hasLostHits then
				hasLostHits = true
				keep(LOST_HITS)
			end
		elseif not open or IS_FOR_FILE[kind] then
			addForFile(event)
		elseif kind == "finish" then
			close(open, event)
			open = nil
		else
			if kind == "timeout" and lastAwait then
				addToCase(open, lastAwait, "await")
			end
			addToCase(open, if IS_FAILURE[kind] then shortened(kind, FIELD_BYTES, ...) else event, kind)
		end
		if kind == "file" then
			scope, keptScope, isBlamed = ROOT, ROOT, {}
		end
	end

	local function events(): { string }
		local all = table.clone(kept)
		if open then
			tell(all, open, keptScope, true)
			table.move(open.others, 1, #open.others, #all + 1, all)
		else
			moveBetween(all, keptScope, scope)
		end
		if lastAwait then
			table.insert(all, lastAwait)
		end
		return all
	end

	return {
		add = add,
		bytes = function()
			return bytes + (if open then open.bytes else 0)
		end,
		events = events,
	}
end
