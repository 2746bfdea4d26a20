--!strict
-- Decides each collected test's fate: left out by a filter, skipped, or run; and the order.
local types = require("./types")

type Scope = types.Scope
type Node = types.Test | Scope

local function gatherLines(scope: Scope, lines: { [number]: boolean })
	for _, child in scope.children do
		lines[child.line] = true
		if child.kind == "scope" then
			gatherLines(child, lines)
		end
	end
end

-- The lines that were asked for, each moved to the nearest enclosing call that registered something.
local function wantedLines(session: types.Session): { [number]: boolean }?
	local choices = session.options.lines
	if not choices then
		return nil
	end

	local registered, wanted = {}, {}
	gatherLines(session.root, registered)
	for _, candidates in choices do
		local found = nil
		for _, line in candidates do
			found = found or (if registered[line] then line else nil)
		end
		if found then
			wanted[found] = true
		else
			session.host.refuse(`no test or describe of {session.options.path} is on the line that was asked for`)
		end
	end
	return wanted
end

local function isWanted(test: types.Test, session: types.Session): boolean
	local options = session.options
	if options.trial then
		return not test.bench and test.scope.prefix .. test.name == options.trial
	end
	return (test.bench ~= nil) == (session.isTiming == true) and (test.search ~= nil or not options.searchesOnly)
end

local function holdsAny(name: string, filters: { string }): boolean
	for _, filter in filters do
		if string.find(name, filter, 1, true) then
			return true
		end
	end
	return false
end

-- Sets fates by the filters and skips. Returns whether the scope holds a test that runs.
local function narrow(
	scope: Scope,
	filters: { string }?,
	lines: { [number]: boolean }?,
	focused: { Node },
	session: types.Session
): boolean
	local runs = false
	scope.isReported = false
	for _, child in scope.children do
		local remainingLines = if lines and lines[child.line] then nil else lines
		local childRuns = false
		if scope.skip then
			(child :: any).skip = if type(child.skip) == "string" then child.skip else scope.skip
		end

		if child.kind == "scope" then
			childRuns = narrow(child, filters, remainingLines, focused, session)
			scope.isReported = scope.isReported or child.isReported
		elseif not isWanted(child, session) then
			child.fate = nil
		elseif not remainingLines and (not filters or holdsAny(scope.prefix .. child.name, filters)) then
			childRuns = not child.skip
			child.fate = if childRuns then "run" else "skip"
			scope.isReported = true
		end

		if childRuns and child.only then
			table.insert(focused, child)
		end
		runs = runs or childRuns
	end
	scope.runs = runs
	return runs
end

-- A focused scope runs whole, unless it has focused tests of its own.
local function applyFocus(scope: Scope, inherited: boolean)
	for _, child in scope.children do
		if child.only and child.kind == "test" and child.fate == "run" then
			inherited = false
		end
	end

	scope.runs = false
	for _, child in scope.children do
		local isFocused = inherited or child.only == true
		if child.kind == "scope" then
			applyFocus(child, isFocused)
			scope.runs = scope.runs or child.runs
		elseif child.fate == "run" then
			child.fate = if isFocused then "run" else "unfocused"
			scope.runs = scope.runs or isFocused
		end
	end
end

-- With a generator of its own, so that the order is the same on every backend.
local function shuffle(scope: Scope, state: number): number
	local children = scope.children
	for index = #children, 2, -1 do
		state = state * 48271 % 2147483647
		local other = state % index + 1
		children[index], children[other] = children[other], children[index]
	end
	for _, child in children do
		if child.kind == "scope" then
			state = shuffle(child, state)
		end
	end
	return state
end

return function(session: types.Session)
	local focused: { Node } = {}
	if session.options.bench and not session.isTiming then
		-- Whichever benchmarks are picked, all the file's tests vouch for them.
		narrow(session.root, nil, nil, focused, session)
	else
		narrow(session.root, session.options.filter, wantedLines(session), focused, session)
	end
	if session.options.trial then
		return
	end

	local named = {}
	for _, node in focused do
		if not named[node.line] then
			named[node.line] = true
			session.host.focus(node.line)
		end
	end
	if (#focused > 0 or session.options.focusElsewhere) and not session.options.listOnly then
		applyFocus(session.root, false)
	end
	if session.options.shuffleSeed then
		shuffle(session.root, session.options.shuffleSeed + 1)
	end
end
