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

return function(token: string, write: (string) -> ()): Wire
	local pending: { string }, frames = {}, 0

	local function send(kind: string, ...: any)
		table.insert(pending, if #pending == 0 then kind else "|" .. kind)
		for index = 1, select("#", ...) do
			local field = select(index, ...)
			if type(field) == "string" then
				table.insert(pending, "\t" .. string.gsub(field, "[^ -$&-{}]", ESCAPES))
			else
				table.insert(pending, if field then `\t{field}` else "\t~")
			end
		end
	end

	local function flush()
		local text = table.concat(pending)
		table.clear(pending)
		for start = 1, #text, FRAME_BYTES do
			frames += 1
			local isLast = start + FRAME_BYTES > #text
			write(`{token}{frames}\t{string.sub(text, start, start + FRAME_BYTES - 1)}{if isLast then "." else "+"}`)
		end
	end

	return { send = send, flush = flush }
end
