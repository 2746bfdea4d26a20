--!strict
-- The frames that a cloud task prints. Open Cloud keeps only the last 450 KB, so a recap of all earlier frames is
-- printed among them, often enough that a whole one is always left. src/backends/cloud/task_log.cpp finds it.
local makeRecap = require("./recap")
local wire = require("./wire")

export type Log = {
	-- Takes an encoded event, and then its kind and fields.
	add: (event: string, kind: string, ...any) -> (),
	flush: () -> (),
	-- Takes each message that reaches the log, whoever printed it.
	noteMessage: (message: string) -> (),
}

-- The task may be stopped while it prints a recap, so the log must hold two of them and all that lies between.
local BYTES_BETWEEN_RECAPS = 50000
-- A test that prints without end must fall silent, or the log would hold nothing else.
local PRINTED_BYTES_PER_CASE = 16000
-- The engine may report the place's own messages too late, so a recap this small is printed before every step.
local SMALL_RECAP_BYTES = 4000
local CUT_NOTE = "\n[output cut, since Open Cloud keeps only the end of a log]\n"

return function(token: string, print: (string) -> ()): Log
	local recap = makeRecap()
	local pending: { string } = {}
	local bytesSinceRecap, printedInCase, isBeforeStep = 0, 0, false
	local writeFrames = wire.framer(token, function(line)
		bytesSinceRecap += #line
		print(line)
	end)

	local function add(event: string, kind: string, ...: any)
		recap.add(event, kind, ...)
		isBeforeStep = isBeforeStep or kind == "await"
		if kind ~= "print" then
			printedInCase = if kind == "start" then 0 else printedInCase
			table.insert(pending, event)
			return
		end
		local text: string = ...
		local room = PRINTED_BYTES_PER_CASE - printedInCase
		printedInCase += #text
		if room >= 0 then
			table.insert(
				pending,
				if #text > room then wire.encode(kind, string.sub(text, 1, room) .. CUT_NOTE) else event
			)
		end
	end

	local function flush()
		writeFrames(pending)
		table.clear(pending)
		if bytesSinceRecap > BYTES_BETWEEN_RECAPS or (isBeforeStep and recap.bytes() <= SMALL_RECAP_BYTES) then
			wire.framer(token .. "=", print)(recap.events())
			bytesSinceRecap = 0
		end
		isBeforeStep = false
	end

	local function noteMessage(message: string)
		if string.sub(message, 1, #token) ~= token then
			bytesSinceRecap += #message
		end
	end

	return { add = add, flush = flush, noteMessage = noteMessage }
end
