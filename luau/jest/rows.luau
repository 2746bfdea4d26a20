--!strict
-- Reads the table of an `each` as Jest Lua does.
local each = require("../each")
local format = require("../format")
local kinds = require("./kinds")

-- The form with headings: `each("a | b", { 1, 2 }, { 3, 4 })`.
local function keyedRows(header: any, ...: any): { any }
	local headings, rows = string.split(if type(header) == "table" then header[1] else header, "|"), {}
	for index, values in { ... } do
		if #values ~= #headings then
			error(`each has {#headings} headings, and {#values} values in the row {format.value(values)}`, 0)
		end
		rows[index] = {}
		for column, heading in headings do
			rows[index][string.match(heading, "^%s*(.-)%s*$")] = values[column]
		end
	end
	return rows
end

-- Returns the arguments for each row, and how many the widest has. Rows are spread only if all of them are lists.
return function(first: any, ...: any): ({ { any } }, number)
	local rows = if select("#", ...) == 0 and type(first) == "table" then first else keyedRows(first, ...)
	each.checkRows(rows)

	local areLists = true
	for index = 1, #rows do
		areLists = areLists and kinds.isList(rows[index])
	end
	local arguments, widest = {}, 0
	for index = 1, #rows do
		arguments[index] = if areLists then rows[index] else { rows[index] }
		widest = math.max(widest, #arguments[index])
	end
	return arguments, widest
end
