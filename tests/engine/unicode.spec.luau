--# selene: allow(bad_string_escape, incorrect_standard_library_use)
local T = require("@mohs")
local support = require("./support")
local it, expect = T.it, T.expect

local function graphemesOf(text: string, ...: number): { string }
	local found = {}
	for first, last in utf8.graphemes(text, ...) do
		table.insert(found, text:sub(first, last))
	end
	return found
end

it("keeps marks, flags and joined emoji together", function()
	local flag, family = "\u{1F1F3}\u{1F1F4}", "\u{1F468}\u{200D}\u{1F469}\u{200D}\u{1F467}"
	local parts = { "e\u{301}", flag, flag, family, "\r\n", "\0", "a" }
	expect(graphemesOf(table.concat(parts))).toEqual(parts)
end)

it("iterates a part of a text", function()
	expect(graphemesOf("abcd", 2, -2)).toEqual({ "b", "c" })
	expect(graphemesOf("")).toEqual({})
	expect(graphemesOf("ab", 5)).toEqual({})
end)

it("composes and decomposes", function()
	expect(utf8.nfcnormalize("e\u{301}\0!")).toBe("\u{E9}\0!")
	expect(utf8.nfdnormalize("\u{E9}")).toBe("e\u{301}")
	expect(utf8.nfcnormalize("")).toBe("")
end)

it("refuses what is not UTF-8", function()
	support.expectError("invalid UTF-8", utf8.nfcnormalize, "\xFF")
	support.expectError("invalid UTF-8", graphemesOf, "a\xFF")
end)
