--!strict
-- Registers one test or scope for each row of a table.
local format = require("./format")
local types = require("./types")

export type Register = (name: string, body: types.Callback, options: any) -> ()

local each = {}

function each.checkRows(rows: any)
	if type(rows) ~= "table" or #rows == 0 then
		error(`each takes a list of one or more cases, and got {format.value(rows)}`, 0)
	end
	for key in next, rows do
		if type(key) ~= "number" or key > #rows then
			error(`each takes a list without gaps, and got the key {format.value(key)}, which it would leave out`, 0)
		end
	end
end

local function plainText(value: any): string
	return if type(value) == "string" then value else format.value(value)
end

-- Fills `%s`, `%d`, `%p` and their kin from the arguments, `%#` with the index, and `$field.path` from a keyed row.
function each.title(template: string, arguments: { any }, index: number): string
	local row, used = arguments[1], 0
	local title = string.gsub(template, "[%%$][%w_.#%%]+", function(placeholder: string): string
		local sigil, word = string.sub(placeholder, 1, 1), string.sub(placeholder, 2)
		if sigil == "$" then
			local path, trailing = string.match(word, "^([%w_.]*[%w_])(.*)")
			if word == "#" then
				return tostring(index)
			elseif not path or type(row) ~= "table" or row[string.match(path, "[^.]+")] == nil then
				return placeholder
			end
			local value = row
			for key in string.gmatch(path, "[^.]+") do
				value = if type(value) == "table" then value[key] else nil
			end
			return plainText(value) .. (trailing or "")
		end

		return (
			string.gsub(placeholder, "%%([sdifjop#%%])", function(code: string): string
				if code == "%" or code == "#" then
					return if code == "%" then "%" else tostring(index)
				end
				used += 1
				local value = arguments[used]
				if code == "i" and type(value) == "number" then
					return tostring((math.modf(value)))
				end
				return if code == "s" then plainText(value) else format.value(value)
			end)
		)
	end)
	return title
end

-- The name of a row's test. One that no placeholder sets apart gets the row's number.
function each.rowName(template: string, arguments: { any }, index: number): string
	local title = each.title(template, arguments, index)
	return if title == template then `{template} #{index}` else title
end

function each.checkBody(name: any, body: any)
	if type(name) ~= "string" or type(body) ~= "function" then
		error("each takes the cases, and then a name and a function: each(cases)(name, body)", 0)
	end
end

-- `each.over(register)(rows)(name, body)`. A row that is a list is spread over the body's arguments.
function each.over(register: Register): (rows: { any }) -> Register
	return function(rows)
		each.checkRows(rows)
		return function(name, body, options)
			each.checkBody(name, body)
			for index = 1, #rows do
				local row = rows[index]
				local isList = type(row) == "table" and table.maxn(row) > 0
				local arguments = if isList then row else { row }
				register(each.rowName(name, arguments, index), function()
					return body(table.unpack(arguments, 1, math.max(table.maxn(arguments), 1)))
				end, options)
			end
		end
	end
end

return each
