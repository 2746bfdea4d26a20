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

-- A document's own part. `obstacle` says why it takes no changes now, and `commit` may refuse a transaction's data.
export type State = {
	data: any,
	obstacle: (self: any) -> Result?,
	commit: (self: any, data: any) -> Result,
	refusal: Result?,
}

local Document = {}
Document.__index = Document

function Document.get(self: State, path: Path?): any
	return tree.get(self.data, path)
end

local function refuseAsInvalid(self: State, problem: any): Result
	self.refusal = result.fail("invalidData", tostring(problem))
	return self.refusal :: Result
end

-- `change` is one of `tree`'s. It may alter the data in place, so nothing may refuse it afterwards.
local function apply(self: State, change: (root: any, ...any) -> any, ...: any): Result
	local obstacle = self:obstacle()
	if obstacle then
		return obstacle
	end
	-- Only an empty root can be turned into an array, so a copy of that one is changed.
	local succeeded, data = pcall(change, if next(self.data) == nil then {} else self.data, ...)
	if not succeeded then
		return refuseAsInvalid(self, data)
	elseif type(data) ~= "table" or #data > 0 then
		return refuseAsInvalid(self, "the data must be a table of fields")
	end
	return self:commit(data)
end

function Document.set(self: State, path: Path, value: any): Result
	return apply(self, tree.set, path, value)
end

function Document.update(self: State, path: Path, change: (old: any) -> any): Result
	local succeeded, value = pcall(function()
		return change(tree.get(self.data, path))
	end)
	return if succeeded then Document.set(self, path, value) else refuseAsInvalid(self, value)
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

function Document.append(self: State, path: Path, value: any): Result
	return apply(self, tree.insert, path, nil, value)
end

function Document.insert(self: State, path: Path, index: number, value: any): Result
	return apply(self, tree.insert, path, index, value)
end

function Document.remove(self: State, path: Path, index: number?): Result
	return if index then apply(self, tree.remove, path, index) else Document.set(self, path, nil)
end

function Document.clear(self: State, path: Path): Result
	return Document.set(self, path, {})
end

function Document.merge(self: State, path: Path, fields: { [string]: any }): Result
	return apply(self, tree.merge, path, fields)
end

function Document.transact(self: State, body: (Document) -> ...any): Result
	local before, isOpen = tree.get(self.data), true
	local function obstacle(): Result?
		return if isOpen then nil else result.fail("closed", "the transaction has ended")
	end
	local draft: State = {
		data = before,
		obstacle = obstacle,
		commit = function(state, data)
			state.data = if isOpen then data else state.data
			return obstacle() or result.OK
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
