--!strict
-- Values that stand for many, such as `expect.any("number")`.
local equality = require("./equality")
local failure = require("../failure")
local format = require("../format")
local kinds = require("./kinds")
local lists = require("./lists")
local verdict = require("./verdict")

type Verdict = verdict.Verdict
type Judge = (value: any) -> Verdict

local asymmetric = {}

local function match(self: any, value: any): boolean
	return verdict.decide(self.judge(value))
end

-- Messages and Mohs's snapshots show its `name`, and a `.snap.lua` its `title`, each followed by the sample.
function asymmetric.make(name: string, judge: Judge, sample: any, title: string?): any
	local description = if sample == nil then name else `{name}({format.value(sample)})`
	return { asymmetricMatch = match, judge = judge, description = description, title = title or name, sample = sample }
end

function asymmetric.negate(judge: Judge): Judge
	return function(value)
		return verdict.opposite(judge(value))
	end
end

-- `pattern` is a Luau pattern, or an object of the RegExp library.
function asymmetric.matchesText(text: string, pattern: any): boolean
	return if type(pattern) == "string" then string.find(text, pattern) ~= nil else pattern:test(text)
end

function asymmetric.isPattern(value: any): boolean
	return type(value) == "string" or kinds.isRegExp(value)
end

local function refusingBuffers(judge: Judge): Judge
	return function(value)
		return if type(value) == "buffer" then equality.NO_BUFFERS else judge(value)
	end
end

local function requireSample(name: string, sample: any, isValid: boolean, need: string)
	if not isValid then
		error(`expect.{name} takes {need}, and got {format.value(sample)}`, 0)
	end
end

-- Those that `expect.never` also has. Each takes its sample.
local negatable: { [string]: (sample: any) -> Judge } = {}

function negatable.arrayContaining(sample)
	requireSample("arrayContaining", sample, kinds.isList(sample), "a list without holes or names")
	return function(value)
		if #sample == 0 and type(value) ~= "table" then
			return `Jest Lua lets arrayContaining(\{}) match {format.value(value)}, which is no table`
		end
		local found: Verdict, visible = true, if kinds.isList(value) then value else {}
		for _, wanted in ipairs(sample) do
			local function isWanted(element: any): Verdict
				return equality.compare(element, wanted, "fields")
			end
			found = verdict.both(found, lists.find(value, visible, isWanted))
		end
		return found
	end
end

function negatable.objectContaining(sample)
	requireSample("objectContaining", sample, type(sample) == "table", "a table")
	return function(value)
		local canHaveFields = type(value) == "table" or type(value) == "userdata" or type(value) == "vector"
		if not canHaveFields and value ~= nil and (value ~= false or next(sample) == nil) then
			return `expect.objectContaining needs a table or userdata to look into, and got {format.value(value)}`
		elseif not canHaveFields then
			return next(sample) == nil and `Jest Lua lets objectContaining(\{}) match nil, which is no table`
		end

		local found: Verdict = true
		for key, wanted in next, sample do
			local isReadable, field = kinds.read(value, key)
			if not isReadable then
				return `expect.objectContaining cannot read {format.value(key)}: {failure.messageOf(field)}`
			end
			found = verdict.both(found, equality.compareField(field, wanted, "fields"))
		end
		return found
	end
end

function negatable.stringContaining(sample)
	requireSample("stringContaining", sample, type(sample) == "string", "a string")
	return function(value)
		return type(value) == "string" and string.find(value, sample, 1, true) ~= nil
	end
end

function negatable.stringMatching(sample)
	requireSample("stringMatching", sample, asymmetric.isPattern(sample), "a string pattern or a RegExp")
	return function(value)
		return type(value) == "string" and asymmetric.matchesText(value, sample)
	end
end

local function closeTo(negated: boolean): (target: any, digits: any) -> any
	return function(target, digits)
		digits = if digits == nil then 2 else digits
		requireSample("closeTo", target, type(target) == "number", "a number")
		requireSample("closeTo", digits, type(digits) == "number", "a number of digits")
		local title =
			`Number{if negated then "Not" else ""}CloseTo {target} ({digits} digit{if digits == 1 then "" else "s"})`
		local function judge(value: any): Verdict
			return type(value) == "number"
				and (value == target or math.abs(value - target) < 10 ^ -digits / 2) ~= negated
		end
		return asymmetric.make(`{if negated then "Not" else ""}CloseTo({target})`, refusingBuffers(judge), nil, title)
	end
end

-- The names that Jest Lua has for some tables and userdata, beside those of `typeof`.
local POLYFILL_TYPES: { [string]: (any) -> boolean } =
	{ error = kinds.isError, regexp = kinds.isRegExp, set = kinds.isSet, map = kinds.isMap }

local function any(kind: any): any
	requireSample("any", kind, type(kind) == "string" or type(kind) == "table", "the name of a type, or a class")
	return asymmetric.make(`Any<{tostring(kind)}>`, function(value)
		if type(value) == "buffer" then
			return equality.NO_BUFFERS
		elseif type(kind) == "table" and (kinds.isSet(value) or kinds.isMap(value)) then
			return kinds.isInstanceOf(value, kind)
				and 'Jest Lua knows a Set or a Map only by name, as in expect.any("set")'
		elseif type(kind) == "table" then
			return kinds.isInstanceOf(value, kind)
		end
		for name, isOfType in POLYFILL_TYPES do
			if isOfType(value) then
				return name == kind
			end
		end
		if typeof(value) == "userdata" and string.find(tostring(value), "^Symbol%(.*%)$") then
			return kind == "symbol"
		end
		return typeof(value) == kind
	end)
end

-- Adds the constructors to `expect` and to `expect.never`.
function asymmetric.install(expect: any, never: any)
	for name, build in negatable do
		local title = string.upper(string.sub(name, 1, 1)) .. string.sub(name, 2)
		local negatedTitle = string.gsub(title, "(%l)(%u)", "%1Not%2")
		expect[name] = function(sample)
			return asymmetric.make(title, refusingBuffers(build(sample)), sample)
		end
		never[name] = function(sample)
			return asymmetric.make(
				`Not{title}`,
				asymmetric.negate(refusingBuffers(build(sample))),
				sample,
				negatedTitle
			)
		end
		expect[string.gsub(name, "%u", "Not%0")] = never[name]
	end
	expect.any, expect.closeTo, never.closeTo = any, closeTo(false), closeTo(true)

	function expect.anything()
		return asymmetric.make("Anything", function(value)
			return value ~= nil
		end)
	end
	function expect.nothing()
		return asymmetric.make("Nothing", function(value)
			return value == nil
		end)
	end
	function expect.callable()
		return asymmetric.make("Callable", kinds.isCallable)
	end
end

return asymmetric
