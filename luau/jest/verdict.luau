--!strict
-- What a comparison finds: yes, no, or a text that says why there is no answer. That is for where Jest Lua's answer
-- would be wrong or it has none, and it fails the `expect` with or without `never`.
local context = require("../context")
local failure = require("../failure")

export type Verdict = boolean | string

local verdict = {}

function verdict.both(a: Verdict, b: Verdict): Verdict
	return if a == true or b == false then b else a
end

function verdict.either(a: Verdict, b: Verdict): Verdict
	return if a == false or b == true then b else a
end

function verdict.opposite(found: Verdict): Verdict
	return if type(found) == "string" then found else not found
end

-- Jest Lua's answer, provided that it is also the true one.
function verdict.agreed(ofJest: Verdict, inTruth: Verdict, reason: string): Verdict
	return if ofJest == inTruth or type(ofJest) == "string" then ofJest else reason
end

-- The reason for each case in which there was no answer. That is not the failure which `it.failing` waits for.
verdict.undecided = (setmetatable({}, { __mode = "k" }) :: any) :: { [any]: string }

function verdict.decide(found: Verdict): boolean
	if type(found) == "string" then
		verdict.undecided[context.case] = found
		failure.raise(found)
	end
	return found == true
end

return verdict
