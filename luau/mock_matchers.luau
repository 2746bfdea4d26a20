--!strict
-- Makes the matchers about mocks. Styles differ in how they compare values.
local expectation = require("./expectation")
local failure = require("./failure")
local format = require("./format")
local mock = require("./mock")

export type Rules = {
	equals: (actual: any, expected: any) -> boolean,
	findMock: (subject: any) -> mock.Mock?,
}

-- The matchers about calls, or those about results.
type Family = {
	verb: string,
	names: { any: string, times: string, with: string, last: string, nth: string },
	-- A list of values for each call, or false for one that has none to show.
	entries: (record: mock.Record) -> { any },
	-- The matcher's arguments, in the form of an entry.
	pack: (mock.Mock, ...any) -> { any },
	equals: (Rules, entry: { any }, wanted: { any }) -> boolean,
}

local CALLS: Family = {
	verb = "been called",
	names = {
		any = "toHaveBeenCalled",
		times = "toHaveBeenCalledTimes",
		with = "toHaveBeenCalledWith",
		last = "toHaveBeenLastCalledWith",
		nth = "toHaveBeenNthCalledWith",
	},
	entries = function(record)
		return record.calls
	end,
	pack = mock.pack,
	equals = function(rules, entry, wanted)
		return rules.equals(entry, wanted)
	end,
}

local RESULTS: Family = {
	verb = "returned",
	names = {
		any = "toHaveReturned",
		times = "toHaveReturnedTimes",
		with = "toHaveReturnedWith",
		last = "toHaveLastReturnedWith",
		nth = "toHaveNthReturnedWith",
	},
	entries = function(record)
		local entries = {}
		for index, result in record.results do
			entries[index] = result.type == "return" and { result.value }
		end
		return entries
	end,
	pack = function(_, value)
		return { value }
	end,
	equals = function(rules, entry, wanted)
		return rules.equals(entry[1], wanted[1])
	end,
}

local function requireCount(name: string, value: any, least: number)
	if type(value) ~= "number" or value % 1 ~= 0 or value < least then
		failure.raise(`{name} requires a whole number of {least} or more, and got {format.value(value)}`)
	end
end

local function countOf(entries: { any }): number
	local count = 0
	for _, entry in entries do
		count += if entry then 1 else 0
	end
	return count
end

local function unmet(negated: boolean, found: mock.Mock, phrase: string, entries: { any })
	local actual = if #entries == 0 then "there were none" else `there were {#entries}: {format.value(entries)}`
	failure.raise(`expected {found.getMockName()} to {if negated then "not " else ""}have {phrase}, but {actual}`)
end

local function define(matchers: expectation.Matchers, rules: Rules, family: Family)
	local names = family.names

	local function inspect(name: string, subject: any): ({ any }, mock.Mock)
		local found = rules.findMock(subject)
		if not found then
			return failure.raise(`{name} requires a mock from fn or spyOn, and got {format.value(subject)}`)
		end
		return family.entries(found.mock), found
	end

	local function hasEntry(entries: { any }, wanted: { any }): boolean
		for _, entry in entries do
			if entry and family.equals(rules, entry, wanted) then
				return true
			end
		end
		return false
	end

	local function compareAt(name: string, negated: boolean, subject: any, position: number?, ...: any)
		local entries, found = inspect(name, subject)
		local entry, wanted = entries[position or #entries], family.pack(found, ...)
		if hasEntry({ entry }, wanted) ~= negated then
			return
		elseif entry and not negated then
			failure.mismatch(false, entry, "equal", wanted)
		end
		local which = if position then `at call {position}` else "last"
		unmet(negated, found, `{family.verb} {which} with {format.value(wanted)}`, entries)
	end

	matchers[names.any] = function(negated, subject, ...)
		if select("#", ...) > 0 then
			failure.raise(`{names.any} takes no arguments; use {names.with}`)
		end
		local entries, found = inspect(names.any, subject)
		if (countOf(entries) > 0) == negated then
			unmet(negated, found, family.verb, entries)
		end
	end

	matchers[names.times] = function(negated, subject, times)
		requireCount(names.times, times, 0)
		local entries, found = inspect(names.times, subject)
		local count = if family == CALLS then #entries else countOf(entries)
		if (count == times) == negated then
			unmet(negated, found, `{family.verb} {times} time{if times == 1 then "" else "s"}`, entries)
		end
	end

	matchers[names.with] = function(negated, subject, ...)
		local entries, found = inspect(names.with, subject)
		local wanted = family.pack(found, ...)
		if hasEntry(entries, wanted) == negated then
			unmet(negated, found, `{family.verb} with {format.value(wanted)}`, entries)
		end
	end

	matchers[names.last] = function(negated, subject, ...)
		compareAt(names.last, negated, subject, nil, ...)
	end

	matchers[names.nth] = function(negated, subject, position, ...)
		requireCount(names.nth, position, 1)
		compareAt(names.nth, negated, subject, position, ...)
	end
end

return function(rules: Rules): expectation.Matchers
	local matchers: expectation.Matchers = {}
	define(matchers, rules, CALLS)
	define(matchers, rules, RESULTS)
	return matchers
end
