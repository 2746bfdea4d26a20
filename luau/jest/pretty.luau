--!strict
-- The text that Jest Lua stores for a value in a `.snap.lua`.
local contents = require("../contents")
local engineValues = require("../engine_values")
local failure = require("../failure")
local format = require("../format")
local kinds = require("./kinds")
local mock = require("../mock")

-- Two settings of Jest's `snapshotFormat`.
export type Options = { printBasicPrototype: boolean, escapeString: boolean }

type Printer = { options: Options, open: { [any]: boolean } }

local KEY_RANKS: { [string]: number } = { boolean = 1, ["function"] = 2, number = 3, string = 4, table = 5 }

local printValue: (printer: Printer, value: any, indent: string) -> string

local function refuse(value: any, why: string): never
	local advice = "delete the file to keep this spec's snapshots in Mohs's format"
	return failure.raise(`a .snap.lua cannot hold {format.value(value)}: {why}; {advice}`)
end

-- Numbers are in the order of their texts, so 10 comes before 9.
local function keyPrecedes(a: any, b: any): boolean
	local rank, otherRank = KEY_RANKS[type(a)] or 6, KEY_RANKS[type(b)] or 6
	return if rank ~= otherRank then rank < otherRank else tostring(a) < tostring(b)
end

local function block(title: string, lines: { string }, indent: string): string
	local opening = if title == "" then "{" else `{title} \{`
	if #lines == 0 then
		return `{opening}}`
	end
	return `{opening}\n{indent}  {table.concat(lines, `,\n{indent}  `)},\n{indent}}`
end

local function printList(printer: Printer, title: string, list: { any }, indent: string): string
	local lines = {}
	for index = 1, #list do
		lines[index] = if list[index] == nil then "" else printValue(printer, list[index], `{indent}  `)
	end
	return block(title, lines, indent)
end

local function printPairs(printer: Printer, title: string, entries: { { any } }, joint: string, indent: string): string
	table.sort(entries, function(a, b)
		return keyPrecedes(a[1], b[1])
	end)
	local lines, inner = {}, `{indent}  `
	for index, entry in entries do
		lines[index] = printValue(printer, entry[1], inner) .. joint .. printValue(printer, entry[2], inner)
	end
	return block(title, lines, indent)
end

local function printFields(printer: Printer, title: string, value: any, indent: string): string
	local entries = {}
	for key, field in next, value do
		table.insert(entries, { key, field })
	end
	return printPairs(printer, title, entries, ": ", indent)
end

local function printMatcher(printer: Printer, matcher: any, indent: string): string
	local title, sample = matcher.title, matcher.sample
	if title == nil then
		return refuse(matcher, "it is an asymmetric matcher that Mohs did not make")
	elseif sample == nil then
		return title
	elseif string.find(title, "^String") then
		return `{title} {printValue(printer, sample, indent)}`
	elseif string.find(title, "^Object") then
		return printFields(printer, title, sample, indent)
	end
	return printList(printer, title, sample, indent)
end

local function printMock(printer: Printer, made: mock.Mock, indent: string): string
	local name = made.getMockName()
	local title = if name == "jest.fn()" then "[MockFunction]" else `[MockFunction {name}]`
	local record = { calls = made.mock.calls, results = made.mock.results }
	return if #record.calls == 0 then title else printFields(printer, title, record, indent)
end

local function printTable(printer: Printer, value: any, indent: string): string
	if kinds.isAsymmetric(value) then
		return printMatcher(printer, value, indent)
	elseif mock.find(value) then
		return printMock(printer, value, indent)
	elseif kinds.isError(value) then
		return `[{tostring(value)}]`
	elseif kinds.isRegExp(value) then
		return (string.gsub(tostring(value), "[\\^$*+?.()|%[%]{}]", "\\%0"))
	elseif type(kinds.field(value, "toJSON")) == "function" then
		return printValue(printer, value:toJSON(), indent)
	elseif kinds.isSet(value) then
		return printList(printer, "Set", value._array, indent)
	elseif kinds.isMap(value) then
		return printPairs(printer, "Map", value:entries(), " => ", indent)
	elseif next(value) == nil and (next(contents.behind(value) or value) ~= nil or contents.isOpaque(value)) then
		return refuse(value, "Jest Lua leaves out what a proxy holds")
	end

	local title = if printer.options.printBasicPrototype then "Table" else ""
	local length = #value
	if length == 0 then
		return printFields(printer, title, value, indent)
	end
	for key in next, value do
		if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > length then
			refuse(value, `Jest Lua takes it for a list, and leaves out the key {format.value(key)}`)
		end
	end
	return printList(printer, title, value, indent)
end

function printValue(printer: Printer, value: any, indent: string): string
	local kind: string = typeof(value)
	if kind == "string" then
		return `"{if printer.options.escapeString then string.gsub(value, '["\\]', "\\%0") else value}"`
	elseif kind == "function" then
		return "[Function]"
	elseif kind == "DateTime" then
		return string.format("%s.%03dZ", string.sub(value:ToIsoDate(), 1, -2), value.UnixTimestampMillis % 1000)
	elseif kind == "buffer" or kind == "thread" or kind == "Instance" then
		return refuse(value, `Mohs does not print a value of type {kind} as Jest Lua does`)
	elseif kind == "SharedTable" or engineValues.omitted(value) then
		return refuse(value, `Jest Lua leaves out what a {kind} holds`)
	elseif kind ~= type(value) then
		return `{kind}({tostring(value)})`
	elseif kind ~= "table" then
		return tostring(value)
	elseif printer.open[value] then
		return "[Circular]"
	end

	printer.open[value] = true
	local text = printTable(printer, value, indent)
	printer.open[value] = nil
	return text
end

return function(value: any, options: Options): string
	return (string.gsub(printValue({ options = options, open = {} }, value, ""), "\r\n?", "\n"))
end
