--!strict
-- The matchers about mocks.
local equals = require("./equality")
local expectation = require("./expectation")
local failure = require("./failure")
local format = require("./format")
local mock = require("./mock")

local matchers: expectation.Matchers = {}

-- What one matcher of a family compares: every entry, the last, or the nth.
type Family = {
	verb: string,
	entries: (record: mock.Record) -> { any },
}

local function requireCount(name: string, value: any, least: number)
	if type(value) ~= "number" or value % 1 ~= 0 or value < least then
		failure.raise(`{name} requires a whole number of {least} or more, and got {format.value(value)}`)
	end
end

local function inspect(name: string, subject: any, family: Family): ({ any }, string)
	local found = mock.find(subject)
	if not found then
		return failure.raise(`{name} requires a mock from fn or spyOn, and got {format.value(subject)}`)
	end
	return family.entries(found.mock), found.getMockName()
end

local function unmet(negated: boolean, mockName: string, phrase: string, entries: { any })
	local actual = if #entries == 0 then "there were none" else `there were {#entries}: {format.value(entries)}`
	failure.raise(`expected {mockName} to {if negated then "not " else ""}have {phrase}, but {actual}`)
end

local function defineFamily(family: Family, names: { [string]: string }, pack: (...any) -> any)
	local function compareAt(name: string, negated: boolean, subject: any, position: number?, wanted: any)
		local entries, mockName = inspect(name, subject, family)
		local entry = entries[position or #entries]
		if (entry ~= nil and entry ~= false and equals(entry, wanted)) ~= negated then
			return
		elseif entry and not negated then
			failure.mismatch(false, entry, "equal", wanted)
		end
		local which = if position then `at call {position}` else "last"
		unmet(negated, mockName, `{family.verb} {which} with {format.value(wanted)}`, entries)
	end

	local function countOf(entries: { any }): number
		local count = 0
		for _, entry in entries do
			count += if entry then 1 else 0
		end
		return count
	end

	matchers[names.any] = function(negated, subject, ...)
		if select("#", ...) > 0 then
			failure.raise(`{names.any} takes no arguments; use {names.with}`)
		end
		local entries, mockName = inspect(names.any, subject, family)
		if (countOf(entries) > 0) == negated then
			unmet(negated, mockName, family.verb, entries)
		end
	end

	matchers[names.times] = function(negated, subject, times)
		requireCount(names.times, times, 0)
		local entries, mockName = inspect(names.times, subject, family)
		if (countOf(entries) == times) == negated then
			unmet(negated, mockName, `{family.verb} {times} time{if times == 1 then "" else "s"}`, entries)
		end
	end

	matchers[names.with] = function(negated, subject, ...)
		local entries, mockName = inspect(names.with, subject, family)
		local wanted, found = pack(...), false
		for _, entry in entries do
			found = found or (entry ~= false and equals(entry, wanted))
		end
		if found == negated then
			unmet(negated, mockName, `{family.verb} with {format.value(wanted)}`, entries)
		end
	end

	matchers[names.last] = function(negated, subject, ...)
		compareAt(names.last, negated, subject, nil, pack(...))
	end

	matchers[names.nth] = function(negated, subject, position, ...)
		requireCount(names.nth, position, 1)
		compareAt(names.nth, negated, subject, position, pack(...))
	end
end

defineFamily({
	verb = "been called",
	entries = function(record)
		return record.calls
	end,
}, {
	any = "toHaveBeenCalled",
	times = "toHaveBeenCalledTimes",
	with = "toHaveBeenCalledWith",
	last = "toHaveBeenLastCalledWith",
	nth = "toHaveBeenNthCalledWith",
}, function(...)
	return { ... }
end)

defineFamily({
	verb = "returned",
	-- A call that threw, or has not ended, keeps its place as false.
	entries = function(record)
		local entries = {}
		for index, result in record.results do
			entries[index] = result.type == "return" and { result.value }
		end
		return entries
	end,
}, {
	any = "toHaveReturned",
	times = "toHaveReturnedTimes",
	with = "toHaveReturnedWith",
	last = "toHaveLastReturnedWith",
	nth = "toHaveNthReturnedWith",
}, function(value)
	return { value }
end)

return matchers
