--!strict
-- Reads a verdict from what a script returns.

local function setOf(words: string): { [string]: boolean }
	local set = {}
	for word in string.gmatch(words, "%S+") do
		set[word] = true
	end
	return set
end

-- With one of these a name is that of an option, as `failFast` is, or counts failures that were meant.
local EXCUSING_WORDS = setOf("fast on allow allowed expect expected known ignore ignored should stop max limit")
local STATUS_WORDS = setOf("status state result outcome verdict")
local HOLDER_WORDS = setOf("result results summary report stats totals counts tests suites")
-- What is asked of a table whose fields nothing lists.
local USUAL_NAMES =
	{ "ok", "success", "passed", "failed", "failures", "failureCount", "errors", "errorCount", "status" }
local MAX_DEPTH = 4

local function wordsOf(name: string): { string }
	local words = {}
	for word in string.gmatch(string.lower((string.gsub(name, "(%l)(%u)", "%1 %2"))), "%a+") do
		table.insert(words, word)
	end
	return words
end

local function isSome(value: any): boolean
	if type(value) == "table" then
		return next(value) ~= nil
	end
	return value == true or (type(value) == "number" and value > 0) or (type(value) == "string" and value ~= "")
end

local function namesFailure(text: string): boolean
	return string.find(text, "fail", 1, true) ~= nil or string.find(text, "error", 1, true) ~= nil
end

local function isVerdict(name: string): boolean
	return name == "ok" or string.find(name, "success$") ~= nil or string.find(name, "passe?d?$") ~= nil
end

local function saysFailed(words: { string }, value: any): boolean
	for _, word in words do
		if EXCUSING_WORDS[word] then
			return false
		end
	end
	local name = table.concat(words)
	if namesFailure(name) then
		return if words[1] == "no" then value == false else name ~= "failfast" and isSome(value)
	elseif type(value) == "string" then
		local first = wordsOf(value)[1]
		return STATUS_WORDS[words[#words]] == true and first ~= nil and namesFailure(first)
	end
	return isVerdict(name) and value == false
end

-- Its own, and those behind `__index`.
local function fieldsOf(results: any): { [any]: any }
	local fields, holder = {}, results
	for _ = 1, MAX_DEPTH do
		for key, value in next, holder do
			if fields[key] == nil then
				fields[key] = value
			end
		end
		local metatable: any = getmetatable(holder)
		holder = if type(metatable) == "table" then rawget(metatable, "__index") else metatable
		if type(holder) ~= "table" then
			break
		end
	end
	if holder ~= nil then
		for _, name in USUAL_NAMES do
			pcall(function()
				fields[name] = results[name]
			end)
		end
	end
	return fields
end

local function checkFields(results: any, prefix: string, depth: number): boolean
	local saysPassed = false
	for key, value in fieldsOf(results) do
		local words = wordsOf(if type(key) == "string" then key else "")
		if saysFailed(words, value) then
			local shown = if type(value) == "table" then "that is not empty" else `= {value}`
			error(`the script returned results with {prefix}{key} {shown}`, 0)
		elseif type(value) == "table" and HOLDER_WORDS[words[#words]] and depth < MAX_DEPTH then
			saysPassed = checkFields(value, `{prefix}{key}.`, depth + 1) or saysPassed
		elseif value == true and isVerdict(table.concat(words)) then
			saysPassed = true
		end
	end
	return saysPassed
end

-- Raises if the values stand for a failure. Returns whether they are results that say outright that all has passed.
return function(value: any, reason: any): boolean
	if type(value) == "function" then
		error('the script returns a function, which nothing calls; if it is a spec, take away style = "script"', 0)
	elseif not value and reason ~= nil then
		error(`the script returned {value} and "{reason}", which stand for a failure`, 0)
	elseif value == false or (type(value) == "number" and value ~= 0) then
		error(`the script returned {value}, which stands for a failure`, 0)
	end
	return type(value) == "table" and checkFields(value, "", 1)
end
