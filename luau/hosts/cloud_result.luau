--!strict
-- The frames that a cloud task returns. A task that returns more than 4 MB fails, so what tests print is cut to fit.
local wire = require("./wire")

export type Result = {
	-- Takes an encoded event, and then its kind and fields.
	add: (event: string, kind: string, ...any) -> (),
	bytes: () -> number,
	-- Nil if it is too large even so. Mohs then reads the log.
	text: () -> string?,
}

-- `offset` is how much its case had printed before it.
type Printed = { text: string, offset: number }

local MOST_BYTES = 3.9e6
-- Mohs keeps less than this of one case's output.
local FIRST_ALLOWANCE = 2 ^ 21
local CUT_NOTE = "\n[output cut, since a cloud task returns 4 MB at most]\n"

-- In JSON, and with the mark between two events.
local function sizeOf(event: string): number
	local _, escapes = string.gsub(event, '[\t"\\]', "")
	return #event + escapes + 1
end

return function(token: string): Result
	local events: { string }, printed: { [number]: Printed } = {}, {}
	local bytes, printedInCase, allowance = 0, 0, FIRST_ALLOWANCE
	-- Only a timeout needs it.
	local lastAwait = ""

	local function keep(event: string)
		table.insert(events, event)
		bytes += sizeOf(event)
	end

	local function keepPrinted(text: string, offset: number)
		local room = allowance - offset
		if room < 0 or text == "" or allowance == 0 then
			return
		end
		printed[#events + 1] = { text = string.sub(text, 1, room + 1), offset = offset }
		keep(wire.encode("print", if #text > room then string.sub(text, 1, room) .. CUT_NOTE else text))
	end

	-- The cases that print the most lose the most.
	local function halveAllowance()
		local oldEvents, oldPrinted = events, printed
		events, printed, bytes, allowance = {}, {}, 0, allowance // 2
		for index, event in oldEvents do
			if oldPrinted[index] then
				keepPrinted(oldPrinted[index].text, oldPrinted[index].offset)
			else
				keep(event)
			end
		end
	end

	local function add(event: string, kind: string, ...: any)
		if kind == "await" then
			lastAwait = event
		elseif kind == "print" then
			local text: string = ...
			keepPrinted(text, printedInCase)
			printedInCase += #text
		else
			if kind == "timeout" then
				keep(lastAwait)
			elseif kind == "start" then
				printedInCase = 0
			end
			keep(event)
		end
		while bytes > MOST_BYTES and allowance > 0 do
			halveAllowance()
		end
	end

	local function text(): string?
		if bytes > MOST_BYTES then
			return nil
		end
		local lines = {}
		wire.framer(token, function(line)
			table.insert(lines, line .. "\n")
		end)(events)
		return table.concat(lines)
	end

	return {
		add = add,
		bytes = function()
			return bytes
		end,
		text = text,
	}
end
