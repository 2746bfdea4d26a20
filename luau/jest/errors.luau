--!strict
-- Jest's `toThrow`.
local equality = require("./equality")
local failure = require("../failure")
local format = require("../format")
local kinds = require("./kinds")
local throwing = require("../throwing")
local verdict = require("./verdict")

type Verdict = verdict.Verdict

local errors = {}

local function matches(raised: any, message: string, wanted: any): Verdict
	local thrown = if type(raised) == "string" then kinds.toError(message) else raised
	if type(wanted) == "string" then
		return throwing.contains(message, wanted)
	elseif kinds.isRegExp(wanted) then
		return wanted:test(message)
	elseif kinds.isAsymmetric(wanted) then
		return equality.compare(thrown, wanted, "fields")
	elseif kinds.isCallable(wanted) and kinds.field(wanted, "message") == nil then
		return kinds.isInstanceOf(thrown, wanted)
	end
	return message == wanted.message
end

-- Jest Lua looks for the text in the table as it prints it. That surely holds each of its own strings with nothing to escape.
local function hasFieldWith(raised: any, wanted: any): boolean
	if type(raised) ~= "table" or type(wanted) ~= "string" or string.find(wanted, '["\\]') then
		return false
	end
	for _, field in next, raised :: { [any]: any } do
		if type(field) == "string" and string.find(field, wanted, 1, true) then
			return true
		end
	end
	return false
end

local function judge(raised: any, wanted: any): Verdict
	local message = throwing.messageOf(raised)
	if type(raised) ~= "string" and type(kinds.field(raised, "message")) ~= "string" then
		if hasFieldWith(raised, wanted) then
			return true
		end
		return `Jest Lua cannot match {format.value(raised)}, which was thrown and has no message; catch it with pcall`
	end
	return verdict.agreed(
		matches(raised, failure.messageOf(raised), wanted),
		matches(raised, message, wanted),
		`the verdict on {format.value(failure.messageOf(raised))} depends on the file and line before the message, `
			.. "which Jest Lua takes as a part of it; match a piece of the message itself"
	)
end

function errors.toThrow(negated: boolean, subject: any, wanted: any)
	local isValid = wanted == nil
		or type(wanted) == "string"
		or kinds.isRegExp(wanted)
		or kinds.isAsymmetric(wanted)
		or (type(wanted) == "table" and kinds.isCallable(wanted))
		or type(kinds.field(wanted, "message")) == "string"
	if not isValid then
		local need = "a string, a RegExp, an asymmetric matcher, an Error or a class that extends Error"
		failure.raise(`toThrow takes {need}, and got {format.value(wanted)}`)
	end

	local threw, raised = throwing.call(subject)
	local isWanted = threw
		and (wanted == nil or rawequal(raised, failure.SKIP) or verdict.decide(judge(raised, wanted)))
	throwing.judge(negated, threw, raised, isWanted, wanted)
end

return errors
