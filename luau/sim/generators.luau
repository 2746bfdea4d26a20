--!strict
-- Generators for property tests. Each builds its value from drawn whole numbers, such that smaller and fewer numbers
-- give a simpler value. The shrinker then needs to know nothing of the values.
local format = require("../format")
local native = require("./native")

export type Generator<T> = { draw: () -> T }

local LARGEST_EXACT = 2 ^ 53
local USUAL_BOUND = 1e6
local USUAL_LENGTH = 20
local MAX_REJECTIONS = 100

local gen = {}
local Generator = table.freeze({})

local function make<T>(draw: () -> T): Generator<T>
	return setmetatable({ draw = draw }, Generator) :: any
end

function gen.is(value: any): boolean
	return getmetatable(value) == Generator
end

local function check<T>(what: string, value: Generator<T>): () -> T
	if not gen.is(value) then
		error(`{what} takes generators, such as gen.integer(1, 6), and got {format.value(value)}`, 0)
	end
	return value.draw
end

local function range(what: string, low: any, high: any, isWhole: boolean)
	for _, bound in { low, high } do
		if type(bound) ~= "number" or not (math.abs(bound) <= LARGEST_EXACT) or (isWhole and bound % 1 ~= 0) then
			error(`the bounds of {what} must be finite {if isWhole then "whole " else ""}numbers, not {bound}`, 0)
		end
	end
	if low > high then
		error(`the least of {what}, {low}, is above its most, {high}`, 0)
	end
end

-- The value nearest zero, and the signed distance from it to one end of the range.
local function drawSide(low: number, high: number): (number, number)
	local origin = math.clamp(0, low, high)
	local goesDown = origin == high or (origin > low and native.chance(0.5) == 1)
	return origin, (if goesDown then low else high) - origin
end

-- Items that can each be taken out without disturbing the rest.
local function drawList<T>(draw: () -> T, least: number, most: number): { T }
	local items = {}
	local goesOn = 1 - 1 / (1 + (most - least) / 2)
	for index = 1, most do
		local mark = native.mark()
		if native.chance(if index > least then goesOn else 1) == 0 and index > least then
			break
		end
		items[index] = draw()
		native.span(mark)
	end
	return items
end

local function lengths(what: string, least: number?, most: number?): (number, number)
	local low, high = least or 0, most or (least or 0) + USUAL_LENGTH
	range(what, low, high, true)
	return math.max(low, 0), high
end

function gen.integer(least: number?, most: number?): Generator<number>
	local low, high = least or -USUAL_BOUND, most or USUAL_BOUND
	range("gen.integer", low, high, true)
	return make(function()
		local origin, reach = drawSide(low, high)
		return origin + math.sign(reach) * native.draw(math.abs(reach))
	end)
end

function gen.number(least: number?, most: number?): Generator<number>
	local low, high = least or -USUAL_BOUND, most or USUAL_BOUND
	range("gen.number", low, high, false)
	return make(function()
		local origin, reach = drawSide(low, high)
		local whole = native.draw(math.abs(reach) // 1)
		-- The bits are reversed, so that small draws give round fractions such as 0.5.
		local bits, fraction = native.draw(2 ^ 32 - 1), 0
		for place = 1, 32 do
			fraction += bit32.extract(bits, place - 1) / 2 ^ place
		end
		local distance = whole + fraction * math.min(math.abs(reach), 1)
		return math.clamp(origin + math.sign(reach) * distance, low, high)
	end)
end

function gen.boolean(): Generator<boolean>
	return make(function()
		return native.chance(0.5) == 1
	end)
end

local function drawCharacter(): string
	-- From "a" on through the printable ASCII characters, and now and then any other.
	if native.chance(0.15) == 0 then
		return string.char(32 + (65 + native.draw(94, true)) % 95)
	end
	local code = native.draw(0x10FFFF - 0x800)
	return utf8.char(if code >= 0xD800 then code + 0x800 else code)
end

-- Valid UTF-8, with lengths in characters.
function gen.string(least: number?, most: number?, alphabet: string?): Generator<string>
	local low, high = lengths("gen.string", least, most)
	local draw = drawCharacter
	if alphabet then
		local characters = {}
		for character in string.gmatch(alphabet, utf8.charpattern) do
			table.insert(characters, character)
		end
		draw = gen.choice(characters).draw
	end
	return make(function()
		return table.concat(drawList(draw, low, high))
	end)
end

function gen.array<T>(item: Generator<T>, least: number?, most: number?): Generator<{ T }>
	local draw = check("gen.array", item)
	local low, high = lengths("gen.array", least, most)
	return make(function()
		return drawList(draw, low, high)
	end)
end

-- A table with these keys.
function gen.table(shape: { [any]: Generator<any> }): Generator<any>
	if type(shape) ~= "table" or next(shape) == nil or gen.is(shape) then
		error(`a table of generators is needed here, not {format.value(shape)}`, 0)
	end
	local keys = format.sortedKeys(shape)
	for _, key in keys do
		check("a table of generators", shape[key])
	end
	return make(function()
		local value = {}
		for _, key in keys do
			value[key] = shape[key].draw()
		end
		return value
	end)
end

-- A table with up to `most` drawn keys.
function gen.dictionary<K, V>(keys: Generator<K>, values: Generator<V>, most: number?): Generator<{ [K]: V }>
	local entries = gen.array(gen.table({ key = keys :: any, value = values :: any }), 0, most)
	return make(function()
		local dictionary = {}
		for _, entry in entries.draw() do
			dictionary[entry.key] = entry.value
		end
		return dictionary
	end)
end

-- One of these values, where a generator stands for what it gives. Earlier ones count as simpler.
function gen.choice(options: { any }): Generator<any>
	if type(options) ~= "table" or #options == 0 then
		error(`gen.choice takes an array of at least one value, and got {format.value(options)}`, 0)
	end
	return make(function()
		local option = options[native.draw(#options - 1, true) + 1]
		return if gen.is(option) then option.draw() else option
	end)
end

function gen.map<T, U>(source: Generator<T>, transform: (T) -> U): Generator<U>
	local draw = check("gen.map", source)
	return make(function()
		return transform(draw())
	end)
end

function gen.filter<T>(source: Generator<T>, accepts: (T) -> boolean): Generator<T>
	local draw = check("gen.filter", source)
	return make(function()
		for _ = 1, MAX_REJECTIONS do
			local mark = native.mark()
			local value = draw()
			if accepts(value) then
				return value
			end
			native.span(mark)
		end
		return error(`gen.filter rejected {MAX_REJECTIONS} values in a row; build the values with gen.map instead`, 0)
	end)
end

return gen
