--!strict
-- The matcher for errors. Styles differ only in how they compare the message.
local expectation = require("./expectation")
local failure = require("./failure")
local format = require("./format")
local swallowed = require("./swallowed")

local throwing = {}

-- Without the `file:line:` prefixes, or a test of wallet.luau would find "wallet" in every error.
function throwing.messageOf(raised: any): string
	local message = failure.messageOf(raised)
	local rest = string.match(message, "^[^\n:]+:%d+: (.*)") or string.match(message, "^%a:[^\n:]+:%d+: (.*)")
	local source = rest and string.sub(message, 1, #message - #rest)
	-- Only a path has spaces in it; other text before a number is the message's own.
	while
		rest
		and source
		and (
			string.find(source, "%.luau?:%d+: $")
			or string.find(source, "%.mohs[/\\]")
			or not string.find(source, " .")
		)
	do
		message = rest
		source, rest = string.match(message, "^([^%s:]+:%d+: )(.*)")
	end
	return message
end

function throwing.contains(message: string, text: string): boolean
	return string.find(message, text, 1, true) ~= nil
end

-- Gives the verdict on a call that has been made.
function throwing.judge(negated: boolean, threw: boolean, raised: any, matches: boolean, wanted: any)
	if threw and rawequal(raised, failure.SKIP) then
		error(raised)
	elseif (threw and matches) ~= negated then
		return
	end

	local target = if wanted == nil then "" else ` {format.value(wanted)}`
	local outcome = if threw then `it threw {format.value(failure.messageOf(raised))}` else "it returned"
	failure.raise(`expected the function to {if negated then "not " else ""}throw{target}, but {outcome}`)
end

-- Calls a function, or a table that can be called. Returns whether it threw, and what.
function throwing.call(subject: any): (boolean, any)
	local metatable: any = type(subject) == "table" and getmetatable(subject)
	if type(subject) ~= "function" and not (type(metatable) == "table" and rawget(metatable, "__call")) then
		failure.raise(`toThrow requires a function, and got {format.value(subject)}`)
	end
	local returned, raised = pcall(subject)
	if not returned then
		swallowed.excuse(raised)
	end
	return not returned, raised
end

function throwing.matcher(accepts: (message: string, text: string) -> boolean): expectation.Matcher
	return function(negated, subject, text)
		if text ~= nil and type(text) ~= "string" then
			failure.raise(`toThrow requires a string substring, and got {format.value(text)}`)
		end
		local threw, raised = throwing.call(subject)
		throwing.judge(
			negated,
			threw,
			raised,
			threw and (text == nil or accepts(throwing.messageOf(raised), text)),
			text
		)
	end
end

return throwing
