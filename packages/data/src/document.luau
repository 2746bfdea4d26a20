--!strict
-- Reading and changing data in memory. Profiles and transactions are both documents.
local result = require("./result")
local tree = require("./tree")

type Path = tree.Path
type Result = result.Result

export type Document = {
	get: (self: any, path: Path?) -> any,
	set: (self: any, path: Path, value: any) -> Result,
	update: (self: any, path: Path, change: (old: any) -> any) -> Result,
	increment: (self: any, path: Path, amount: number?) -> Result,
	decrement: (self: any, path: Path, amount: number?) -> Result,
	append: (self: any, path: Path, value: any) -> Result,
	insert: (self: any, path: Path, index: number, value: any) -> Result,
	-- Takes out the item at `index` of an array, or without one the value at the path.
	remove: (self: any, path: Path, index: number?) -> Result,
	clear: (self: any, path: Path) -> Result,
	merge: (self: any, path: Path, fields: { [string]: any }) -> Result,
	-- All of the changes that `body` makes, or none if it raises or one of them fails.
	transact: (self: any, body: (Document) -> ...any) -> Result,
}

-- A document's own part. `commit` may refuse the new data.
export type State = { data: any, commit: (self: any, data: any) -> Result, refusal: Result? }

local Document = {}
Document.__index = Document

function Document.get(self: State, path: Path?): any
	return tree.get(self.data, path)
end

function Document.update(self: State, path: Path, change: (old: any) -> any): Result
	local succeeded, data = pcall(function()
		local value = change(tree.get(self.data, path))
		local root = tree.set(self.data, path, value)
		return if type(root) == "table" and #root == 0 then root else error("the data must be a table of fields", 0)
	end)
	if not succeeded then
		self.refusal = result.fail("invalidData", tostring(data))
		return self.refusal :: Result
	end
	return self:commit(data)
end

function Document.set(self: State, path: Path, value: any): Result
	return Document.update(self, path, function()
		return value
	end)
end

function Document.increment(self: State, path: Path, amount: number?): Result
	return Document.update(self, path, function(old)
		if old ~= nil and type(old) ~= "number" then
			error(`a {typeof(old)} cannot be incremented`, 0)
		end
		return (old or 0) + (amount or 1)
	end)
end

function Document.decrement(self: State, path: Path, amount: number?): Result
	return Document.increment(self, path, -(amount or 1))
end

local function edit(self: State, path: Path, change: (copy: any) -> ()): Result
	return Document.update(self, path, function(old)
		local copy = table.clone(if old == nil then {} else old)
		change(copy)
		return copy
	end)
end

function Document.append(self: State, path: Path, value: any): Result
	return edit(self, path, function(items)
		table.insert(items, value)
	end)
end

function Document.insert(self: State, path: Path, index: number, value: any): Result
	return edit(self, path, function(items)
		table.insert(items, index, value)
	end)
end

function Document.remove(self: State, path: Path, index: number?): Result
	if not index then
		return Document.set(self, path, nil)
	end
	return edit(self, path, function(items)
		if table.remove(items, index) == nil then
			error(`there is no item {index} to remove`, 0)
		end
	end)
end

function Document.clear(self: State, path: Path): Result
	return Document.set(self, path, {})
end

function Document.merge(self: State, path: Path, fields: { [string]: any }): Result
	return edit(self, path, function(copy)
		for key, value in fields do
			copy[key] = value
		end
	end)
end

function Document.transact(self: State, body: (Document) -> ...any): Result
	local before, isOpen = self.data, true
	local draft: State = {
		data = before,
		commit = function(state, data)
			state.data = if isOpen then data else state.data
			return if isOpen then result.OK else result.fail("closed", "the transaction has ended")
		end,
	}
	local succeeded, problem = pcall(body :: any, setmetatable(draft, Document))
	isOpen = false
	if not succeeded or draft.refusal then
		self.refusal = draft.refusal or result.fail("aborted", tostring(problem))
	elseif self.data ~= before then
		self.refusal = result.fail("conflict", "the data changed while the transaction yielded")
	else
		return self:commit(draft.data)
	end
	return self.refusal :: Result
end

return Document
