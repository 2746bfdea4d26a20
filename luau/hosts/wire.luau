--!strict
-- Events as frames of plain ASCII, which no printing can disturb: `<token><number>\t<field>...<end>`. A frame that
-- ends in `+` goes on in the next. src/backends/transcript.cpp reads them.

-- Below what Studio and Open Cloud let one message hold.
local FRAME_BYTES = 30000

local ESCAPES: { [string]: string } = {}
for byte = 0, 255 do
	ESCAPES[string.char(byte)] = string.format("%%%02X", byte)
end

export type Wire = {
	-- A missing field is nil.
	send: (kind: string, ...any) -> (),
	flush: () -> (),
}

local wire = {}

function wire.encode(kind: string, ...: any): string
	local parts = { kind }
	for index = 1, select("#", ...) do
		local field = select(index, ...)
		if type(field) == "string" then
			parts[index + 1] = string.gsub(field, "[^ -$&-{}]", ESCAPES)
		else
			parts[index + 1] = if field then tostring(field) else "~"
		end
	end
	return table.concat(parts, "\t")
end

-- Returns a function that writes encoded events as the next frames.
function wire.framer(token: string, write: (string) -> ()): (events: { string }) -> ()
	local frames = 0
	return function(events)
		local text = table.concat(events, "|")
		for start = 1, #text, FRAME_BYTES do
			frames += 1
			local isLast = start + FRAME_BYTES > #text
			write(`{token}{frames}\t{string.sub(text, start, start + FRAME_BYTES - 1)}{if isLast then "." else "+"}`)
		end
	end
end

function wire.new(token: string, write: (string) -> ()): Wire
	local pending, writeFrames = {}, wire.framer(token, write)
	return {
		send = function(kind, ...)
			table.insert(pending, wire.encode(kind, ...))
		end,
		flush = function()
			writeFrames(pending)
			table.clear(pending)
		end,
	}
end

return wire
