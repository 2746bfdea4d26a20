--!strict
-- Values as text, on one line and with sorted keys.
local contents = require("./contents")
local engineValues = require("./engine_values")
local equals = require("./equality")

-- A number for each of the engine's objects that has been written.
type Numbering = { count: number, byObject: { [any]: number } }

type Writer = {
	parts: { string },
	open: { [any]: boolean },
	maxDepth: number,
	maxParts: number,
	-- For snapshots: the text must be the same on every run, and what cannot be so is an error.
	stable: boolean,
	isCut: boolean,
	-- Given when engine values must be told apart, whatever their texts.
	numbering: Numbering?,
}

local KEY_RANKS: { [string]: number } = { boolean = 1, number = 2, string = 3 }
local MESSAGE_BYTES = 300

local function keyPrecedes(a: any, b: any): boolean
	local kind, otherKind = type(a), type(b)
	if kind ~= otherKind then
		local rank, otherRank = KEY_RANKS[kind] or 4, KEY_RANKS[otherKind] or 4
		return if rank ~= otherRank then rank < otherRank else kind < otherKind
	elseif kind == "boolean" then
		return b and not a
	end
	return KEY_RANKS[kind] ~= nil and a < b
end

-- Also says whether they are 1, 2, 3 and so on.
local function keysOf(source: any): ({ any }, boolean)
	local keys: { any }, isSequence, allStrings = {}, true, true
	for key in next, source do
		table.insert(keys, key)
		isSequence = isSequence and key == #keys
		allStrings = allStrings and type(key) == "string"
	end
	if not isSequence then
		table.sort(keys, if allStrings then nil else keyPrecedes)
		-- The order of `next` says nothing of a list that was filled backwards.
		isSequence = not allStrings
		for index = 1, if isSequence then #keys else 0 do
			isSequence = isSequence and keys[index] == index
		end
	end
	return keys, isSequence
end

local function sortedKeys(source: any): { any }
	return (keysOf(source))
end

local function escapeByte(byte: string): string
	return string.format("\\x%02X", string.byte(byte))
end

local function isName(key: any): boolean
	return type(key) == "string" and string.find(key, "^[A-Za-z_][A-Za-z0-9_]*$") ~= nil
end

local function scalarText(value: any, stable: boolean): string
	local kind = type(value)
	if kind == "string" then
		return string.format("%q", value)
	elseif kind == "nil" or kind == "boolean" or kind == "number" or kind == "vector" then
		return tostring(value)
	elseif kind == "buffer" then
		return `<buffer "{string.gsub(buffer.tostring(value), "[^ !#-Z%[%]^-~]", escapeByte)}">`
	end
	return if stable then `<{kind}>` else tostring(value)
end

local write: (writer: Writer, value: any, depth: number) -> ()

local function writeFields(writer: Writer, value: any, depth: number)
	local parts = writer.parts
	if next(value) == nil then
		table.insert(parts, if contents.isOpaque(value) then "<proxy>" else "{}")
		return
	elseif depth > writer.maxDepth then
		writer.isCut = true
		table.insert(parts, "{...}")
		return
	end

	local keys, isArray = keysOf(value)
	-- Lest writes the keys of a list whose `__len` disagrees.
	isArray = isArray and (not writer.stable or #keys == #value)
	for index, key in keys do
		table.insert(parts, if index == 1 then "{ " else ", ")
		if #parts > writer.maxParts then
			if writer.stable then
				error("a snapshot cannot have more than about five million entries", 0)
			end
			writer.isCut = true
			table.insert(parts, `... {#keys - index + 1} more`)
			break
		elseif writer.stable and not KEY_RANKS[type(key)] then
			error(`a snapshot's keys must be strings, numbers, or booleans, and one is a {typeof(key)}`, 0)
		elseif not isArray and isName(key) then
			table.insert(parts, key .. " = ")
		elseif not isArray then
			table.insert(parts, "[")
			write(writer, key, depth + 1)
			table.insert(parts, "] = ")
		end

		local field = rawget(value, key)
		if isArray and type(field) == "vector" then
			-- Bare, it would read as three numbers.
			table.insert(parts, `<vector {field}>`)
		else
			write(writer, field, depth + 1)
		end
	end
	table.insert(parts, " }")
end

-- Its type and its text, and then what that text leaves out.
local function writeEngineValue(writer: Writer, value: any, depth: number)
	local parts, numbering = writer.parts, writer.numbering
	table.insert(parts, string.format("<%s %q", typeof(value), tostring(value)))
	local fields = if numbering then engineValues.fields(value) else engineValues.omitted(value)
	if fields and not writer.open[value] then
		writer.open[value] = true
		table.insert(parts, " ")
		writeFields(writer, fields, depth)
		writer.open[value] = nil
	elseif numbering and engineValues.isObject(value) then
		if not numbering.byObject[value] then
			numbering.count += 1
			numbering.byObject[value] = numbering.count
		end
		table.insert(parts, ` #{numbering.byObject[value]}`)
	end
	table.insert(parts, ">")
end

-- A message must not fail on a value that cannot be read.
local function contentsOf(value: any, stable: boolean): (any, any, boolean)
	if stable then
		return contents.of(value)
	end
	local read, fields, entries, isWhole = pcall(contents.of, value)
	if read then
		return fields, entries, isWhole
	end
	return value, nil, true
end

function write(writer: Writer, value: any, depth: number)
	local parts = writer.parts
	local fields, entries, isWhole = value, nil, true
	if type(value) ~= "string" and getmetatable(value) ~= nil then
		fields, entries, isWhole = contentsOf(value, writer.stable)
	end

	if type(fields) ~= "table" then
		if type(value) == "userdata" and typeof(value) ~= "userdata" then
			writeEngineValue(writer, value, depth)
		else
			table.insert(parts, scalarText(value, writer.stable))
		end
	elseif rawget(fields, "asymmetricMatch") and type(rawget(fields, "description")) == "string" then
		table.insert(parts, fields.description)
	elseif writer.open[value] then
		if writer.stable then
			error("a snapshot must not contain cycles", 0)
		end
		table.insert(parts, "<cycle>")
	else
		writer.open[value] = true
		writeFields(writer, fields, depth)
		if not isWhole then
			table.insert(parts, " <iterates ")
			writeFields(writer, entries, depth)
			table.insert(parts, ">")
		end
		writer.open[value] = nil
	end
end

-- Also says whether anything was left out.
local function render(
	value: any,
	maxDepth: number,
	maxParts: number,
	stable: boolean,
	numbering: Numbering?
): (string, boolean)
	if type(value) ~= "table" and type(value) ~= "userdata" then
		return scalarText(value, stable), false
	end
	local writer: Writer = {
		parts = table.create(8),
		open = {},
		maxDepth = maxDepth,
		maxParts = maxParts,
		stable = stable,
		isCut = false,
		numbering = numbering,
	}
	write(writer, value, 1)
	return table.concat(writer.parts), writer.isCut
end

local function brief(value: any): (string, boolean)
	local text, isCut = render(value, 4, 100, false)
	if #text <= MESSAGE_BYTES then
		return text, isCut
	end
	-- The cut falls between characters.
	return string.gsub(string.sub(text, 1, MESSAGE_BYTES), "[\194-\244][\128-\191]*$", "") .. "...", true
end

local format = { deepEqual = equals, sortedKeys = sortedKeys }

-- Short enough for a message.
function format.value(value: any): string
	return (brief(value))
end

-- Whole enough for a diff.
function format.full(value: any): string
	return (render(value, 200, 2e6, false))
end

-- What `value` and `full` give, which for most values is one text.
function format.both(value: any): (string, string)
	local text, isCut = brief(value)
	return text, if isCut then format.full(value) else text
end

-- For a diff of two values that `full` writes alike: data types show their exact fields, and objects are numbered.
function format.contrast(first: any, second: any): (string, string)
	local numbering: Numbering = { count = 0, byObject = {} }
	local firstText = render(first, 200, 2e6, false, numbering)
	return firstText, (render(second, 200, 2e6, false, numbering))
end

-- The text, or nil and the reason why the value has none that is stable.
function format.snapshot(value: any): (string?, string?)
	local written, text = pcall(render :: any, value, math.huge, 2e7, true)
	if written and text == "<proxy>" then
		return nil, "a proxy with no __iter has no snapshot, since nothing lists its keys; store its fields"
	elseif written then
		return text, nil
	end
	return nil, text
end

-- A step into a table, such as `.name` or `[2]`.
function format.step(key: any): string
	return if isName(key) then `.{key}` else `[{format.value(key)}]`
end

return format
