--!strict
-- Values that stand for many, such as `expect.any("number")`, and the tests that matchers share with them.
local equals = require("../equality")
local failure = require("../failure")
local format = require("../format")

local asymmetric = {}

function asymmetric.make(description: string, test: (value: any) -> boolean): any
	return {
		description = description,
		asymmetricMatch = function(_, value)
			return test(value)
		end,
	}
end

function asymmetric.is(value: any): boolean
	return type(value) == "table" and rawget(value, "asymmetricMatch") ~= nil
end

function asymmetric.isInstanceOf(value: any, class: any): boolean
	for _ = 1, 100 do
		local metatable: any = type(value) == "table" and getmetatable(value)
		if type(metatable) ~= "table" then
			break
		end
		value = rawget(metatable, "__index")
		if rawequal(metatable, class) or rawequal(value, class) then
			return true
		end
	end
	return false
end

function asymmetric.isRegExp(value: any): boolean
	return type(value) == "table" and type(value.test) == "function" and type(value.exec) == "function"
end

-- `pattern` is a Luau pattern, or an object of the RegExp library.
function asymmetric.matchesText(text: string, pattern: any): boolean
	if type(pattern) ~= "string" and not asymmetric.isRegExp(pattern) then
		failure.raise(`expected a string pattern or a RegExp to match with, and got {format.value(pattern)}`)
	end
	return if type(pattern) == "string" then string.find(text, pattern) ~= nil else pattern:test(text)
end

function asymmetric.containsEqual(list: { any }, wanted: any): boolean
	for _, element in ipairs(list) do
		if equals(element, wanted) then
			return true
		end
	end
	return false
end

-- Every field of `subset` is matched by `value`, at any depth. A list must also have the same length.
function asymmetric.hasSubset(value: any, subset: any, open: { [any]: boolean }): boolean
	if type(subset) ~= "table" or type(value) ~= "table" or asymmetric.is(subset) then
		return equals(value, subset)
	elseif open[subset] then
		return true
	elseif #subset > 0 and #subset ~= #value then
		return false
	end

	open[subset] = true
	for key, wanted in next, subset do
		if not asymmetric.hasSubset(value[key], wanted, open) then
			return false
		end
	end
	open[subset] = nil
	return true
end

local function requireSample(name: string, sample: any, kind: string)
	if type(sample) ~= kind then
		error(`expect.{name} takes a {kind}, and got {format.value(sample)}`, 0)
	end
end

-- Those that `expect.never` also has. Each takes its sample and returns the test.
local negatable: { [string]: (sample: any) -> (value: any) -> boolean } = {}

function negatable.arrayContaining(sample)
	requireSample("arrayContaining", sample, "table")
	return function(value)
		for _, wanted in ipairs(sample) do
			if type(value) ~= "table" or not asymmetric.containsEqual(value, wanted) then
				return false
			end
		end
		return type(value) == "table"
	end
end

function negatable.objectContaining(sample)
	requireSample("objectContaining", sample, "table")
	return function(value)
		for key, wanted in next, sample do
			if type(value) ~= "table" or not equals(value[key], wanted) then
				return false
			end
		end
		return type(value) == "table"
	end
end

function negatable.stringContaining(sample)
	requireSample("stringContaining", sample, "string")
	return function(value)
		return type(value) == "string" and string.find(value, sample, 1, true) ~= nil
	end
end

function negatable.stringMatching(sample)
	return function(value)
		return type(value) == "string" and asymmetric.matchesText(value, sample)
	end
end

-- Adds the constructors to `expect` and to `expect.never`.
function asymmetric.install(expect: any, never: any)
	for name, build in negatable do
		local title = string.upper(string.sub(name, 1, 1)) .. string.sub(name, 2)
		expect[name] = function(sample)
			return asymmetric.make(`{title}({format.value(sample)})`, build(sample))
		end
		never[name] = function(sample)
			local test = build(sample)
			return asymmetric.make(`Not{title}({format.value(sample)})`, function(value)
				return not test(value)
			end)
		end
		expect[string.gsub(name, "%u", "Not%0")] = never[name]
	end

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
		return asymmetric.make("Callable", function(value)
			local metatable: any = getmetatable(value)
			return type(value) == "function" or (type(metatable) == "table" and metatable.__call ~= nil)
		end)
	end
	function expect.closeTo(target: number, digits: number?)
		return asymmetric.make(`CloseTo({target})`, function(value)
			return type(value) == "number" and (value == target or math.abs(value - target) < 10 ^ -(digits or 2) / 2)
		end)
	end
	function expect.any(kind: any)
		if type(kind) ~= "table" then
			requireSample("any", kind, "string")
		end
		return asymmetric.make(`Any<{if type(kind) == "string" then kind else tostring(kind)}>`, function(value)
			return if type(kind) == "string" then typeof(value) == kind else asymmetric.isInstanceOf(value, kind)
		end)
	end
end

return asymmetric
