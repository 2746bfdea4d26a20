--!strict
-- Looking for an element. Jest Lua sees only whole lists, so a value that is there but hidden from it gives no verdict.
local contents = require("../contents")
local format = require("../format")
local kinds = require("./kinds")
local verdict = require("./verdict")

type Verdict = verdict.Verdict

local lists = {}

local function search(values: any, isWanted: (value: any) -> Verdict): Verdict
	for _, value in next, values do
		local found = isWanted(value)
		if found then
			return found
		end
	end
	return false
end

-- The elements that `toContain` sees: those of a list or a Set, and the pairs of a Map.
function lists.elementsOf(subject: any): { any }
	if kinds.isSet(subject) then
		return subject._array
	elseif kinds.isMap(subject) then
		return subject:entries()
	end
	return if kinds.isList(subject) then subject else {}
end

-- `visible` is what Jest Lua sees of the subject.
function lists.find(subject: any, visible: { any }, isWanted: (value: any) -> Verdict): Verdict
	local found = search(visible, isWanted)
	if found ~= false or (type(subject) ~= "table" and typeof(subject) ~= "userdata") then
		return found
	elseif contents.isOpaque(subject) then
		return "a proxy with no __iter cannot be searched, since nothing lists its keys"
	end

	local entries = contents.behind(subject) or subject
	if type(entries) == "table" and not rawequal(entries, visible) and search(entries, isWanted) ~= false then
		return `{format.value(subject)} holds the value, but Jest Lua searches only a plain list without holes or names`
	end
	return false
end

return lists
