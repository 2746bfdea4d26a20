--!strict
-- Remembers each failed `expect` until it is reported or excused, so that code which catches errors cannot hide one.
local context = require("./context")
local types = require("./types")

-- Where an `expect` stands. Two on one line differ in their function and in what called that.
-- One in a helper is another check for each place that calls the helper, so the calls that lead to it count too.
type Call = { file: string, line: number }
type Site = { file: string, line: number, running: any, caller: string, calls: { Call } }

export type Caught = { assertion: any, owner: number, site: Site? }

local MAX_WRAPPINGS = 4

local pending: { Caught } = {}

local swallowed = {}

local function isFramework(file: string): boolean
	-- The data library travels with the framework, and is code under test.
	return string.sub(file, 1, 6) == "@mohs/" and string.sub(file, 1, 11) ~= "@mohs/data/"
end

-- The user's innermost call, unless a protected call of theirs is nearer, and the file of the nearest of those.
local function readStack(): (Site?, string?)
	local fileOf = (context.session :: types.Session).host.fileOf
	local site: Site?, isCatching = nil, false
	for level = 1, math.huge do
		local source, line, running = debug.info(level, "slf")
		if not source then
			break
		end
		local file = if fileOf then fileOf(source, line) else source
		if running == pcall or running == xpcall or file == "@mohs/hosts/catches" then
			isCatching = true
		elseif isFramework(file) then
			-- Its own protected calls report the error, pass it on, or excuse it.
			isCatching = false
		elseif line > 0 and isCatching then
			return site, file
		elseif line > 0 and not site then
			-- By its place, since a library may make a new function for each try.
			local callerSource, callerLine = debug.info(level + 1, "sl")
			site = { file = file, line = line, running = running, caller = `{callerSource}:{callerLine}`, calls = {} }
		elseif line > 0 and site then
			table.insert(site.calls, { file = file, line = line })
		end
	end
	return site, nil
end

-- The later one may have been reached from further out, as by a last try that nothing protects.
local function isSameSite(failed: Site?, later: Site?): boolean
	if not failed or not later or failed.line ~= later.line or failed.file ~= later.file then
		return false
	end
	for index, call in failed.calls do
		local other = later.calls[index]
		if not other or call.line ~= other.line or call.file ~= other.file then
			return false
		end
	end
	return failed.running == later.running or failed.caller == later.caller
end

-- Libraries pass an error on as it is, inside another, or as a part of a text.
local function carries(raised: any, assertion: any, depth: number): boolean
	if rawequal(raised, assertion) then
		return true
	elseif type(raised) == "string" then
		return string.find(raised, assertion.message, 1, true) ~= nil
	elseif type(raised) == "table" and depth > 0 then
		for _, field in next, raised do
			if carries(field, assertion, depth - 1) then
				return true
			end
		end
	end
	return false
end

local onCatch: (raised: any) -> ()

function swallowed.restore(caught: { Caught })
	pending = caught
	if context.hasSwallowed ~= (#pending > 0) then
		context.hasSwallowed = #pending > 0
		local host = (context.session :: types.Session).host
		host.watchCatches(if context.hasSwallowed then onCatch else nil)
	end
end

local function forget(isDone: (Caught) -> boolean)
	local kept = {}
	for _, caught in pending do
		if not isDone(caught) then
			table.insert(kept, caught)
		end
	end
	swallowed.restore(kept)
end

-- A library may catch a failure and raise it again, so that the spec's own `pcall` gets it after all.
function onCatch(raised: any)
	local nearer, file = readStack()
	if nearer then
		return
	end
	forget(function(caught)
		return caught.site ~= nil and caught.site.file == file and carries(raised, caught.assertion, MAX_WRAPPINGS)
	end)
end

-- The assertion is about to be raised.
function swallowed.track(assertion: any)
	local session = context.session
	if not session then
		return
	end
	local site, catchingFile = readStack()
	if site and site.file == catchingFile then
		return
	end

	-- How the catching library gets to its callback is its own affair.
	while site and #site.calls > 0 and site.calls[#site.calls].file == catchingFile do
		table.remove(site.calls)
	end

	-- Polling may fail without end, so only the first and the latest failure of one `expect` are kept.
	local count = 0
	for index, caught in pending do
		count += if caught.site == site or isSameSite(caught.site, site) then 1 else 0
		if count == 2 then
			table.remove(pending, index)
			break
		end
	end
	table.insert(pending, { assertion = assertion, owner = session.host.owner(), site = site })
	swallowed.restore(pending)
end

-- A matcher has held. If its `expect` failed before, that was polling.
function swallowed.held()
	local site = readStack()
	forget(function(caught)
		return isSameSite(caught.site, site)
	end)
end

-- This very error is being reported.
function swallowed.settle(raised: any)
	if context.hasSwallowed then
		forget(function(caught)
			return rawequal(caught.assertion, raised)
		end)
	end
end

-- This error was caught on purpose, with any failed `expect` that it carries.
function swallowed.excuse(raised: any)
	if context.hasSwallowed then
		forget(function(caught)
			return carries(raised, caught.assertion, MAX_WRAPPINGS)
		end)
	end
end

function swallowed.take(): { Caught }
	local caught = pending
	swallowed.restore({})
	return caught
end

-- Returns whether there was any.
function swallowed.excuseAll(): boolean
	return #swallowed.take() > 0
end

return swallowed
