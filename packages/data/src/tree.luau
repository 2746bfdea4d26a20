--!strict
-- Trees of storable values. Whatever is read from one is frozen first, with all that it holds, so a save or a client can
-- hold on to it, and a changed part is told by `~=`. A change copies the frozen tables on its way, and alters the others
-- in place, since nobody has seen them. A change that raises has altered nothing.

-- "stats.level", or its keys as an array.
export type Path = string | { string | number }

local MAX_DEPTH = 100
local HOLES = "an array may have no holes"

local tree = {}

function tree.keysOf(path: Path?): { any }
	if type(path) == "table" then
		return path
	end
	return if path == nil or path == "" then {} else string.split(path, ".")
end

-- In an array, the key "2" means the second item.
local function keyIn(node: any, key: any): any
	return if node[1] ~= nil then tonumber(key) or key else key
end

local function isName(key: any): boolean
	return type(key) == "string" and utf8.len(key) ~= nil
end

local function refuseKey(key: any)
	error(`a table must be an array or have only string keys, and this one has the key {key}`, 0)
end

-- A data store would silently drop a part of such a table.
local function checkShape(node: any)
	local count, length = 0, #node
	for key in node do
		count += 1
		local isIndex = type(key) == "number" and key % 1 == 0 and key >= 1 and key <= length
		if not (if length > 0 then isIndex else isName(key)) then
			refuseKey(key)
		end
	end
	if length > 0 and count ~= length then
		error(HOLES, 0)
	end
end

-- A frozen copy. Raises an error for what a data store would not give back as it was.
function tree.seal(value: any, depth: number?): any
	local kind = type(value)
	if kind == "table" then
		if (depth or 0) > MAX_DEPTH then
			error("a table holds itself, or is nested too deep", 0)
		end
		local copy = {}
		for key, member in next, value do
			copy[key] = tree.seal(member, (depth or 0) + 1)
		end
		checkShape(copy)
		return table.freeze(copy)
	elseif kind == "buffer" then
		return buffer.fromstring(buffer.tostring(value))
	elseif kind == "string" and not utf8.len(value) then
		error("a string must be valid UTF-8", 0)
	elseif kind == "number" and value - value ~= 0 then
		error(`{value} cannot be stored`, 0)
	elseif kind ~= "string" and kind ~= "number" and kind ~= "boolean" and kind ~= "nil" then
		error(`a {typeof(value)} cannot be stored`, 0)
	end
	return value
end

local function freeze(node: any): any
	if type(node) == "table" and not table.isfrozen(node) then
		for _, member in node do
			freeze(member)
		end
		table.freeze(node)
	end
	return node
end

local function thaw(node: any): any
	return if node == nil then {} elseif table.isfrozen(node) then table.clone(node) else node
end

function tree.get(root: any, path: Path?): any
	local node = root
	for _, key in tree.keysOf(path) do
		if type(node) ~= "table" then
			return nil
		end
		node = node[keyIn(node, key)]
	end
	return freeze(node)
end

local function checkNewKey(node: any, key: any)
	local length = #node
	local isNextIndex = key == length + 1 and (length > 0 or next(node) == nil)
	if not (isNextIndex or (length == 0 and isName(key))) then
		refuseKey(key)
	end
end

local function replace(node: any, keys: { any }, depth: number, change: (old: any) -> any): any
	if depth > #keys then
		return change(node)
	elseif node ~= nil and type(node) ~= "table" then
		error(`{table.concat(keys, ".", 1, depth - 1)} is a {typeof(node)}, not a table`, 0)
	end
	local own = thaw(node)
	local key = keyIn(own, keys[depth])
	local old = own[key]
	local new = replace(old, keys, depth + 1, change)
	if old == nil and new == nil then
		return if node == nil then nil else own
	elseif old == nil then
		checkNewKey(own, key)
	elseif new == nil and #own > 0 and key ~= #own then
		error(HOLES, 0)
	end
	own[key] = new
	return own
end

local function edit(root: any, path: Path, change: (node: any) -> any): any
	return replace(root, tree.keysOf(path), 1, function(old)
		if old ~= nil and type(old) ~= "table" then
			error(`a {typeof(old)} has no items or fields`, 0)
		end
		return change(thaw(old))
	end)
end

-- This and the three below return the new root. Tables on the way are made as needed.
function tree.set(root: any, path: Path?, value: any): any
	local sealed = tree.seal(value)
	return replace(root, tree.keysOf(path), 1, function()
		return sealed
	end)
end

-- At the end, without an index.
function tree.insert(root: any, path: Path, index: number?, value: any): any
	local sealed = tree.seal(value)
	return edit(root, path, function(items)
		local last = #items + 1
		local position = index or last
		checkNewKey(items, last)
		if not (position >= 1 and position <= last) or (sealed == nil and position ~= last) then
			error(HOLES, 0)
		end
		table.insert(items, position, sealed)
		return items
	end)
end

function tree.remove(root: any, path: Path, index: number): any
	return edit(root, path, function(items)
		if table.remove(items, index) == nil then
			error(`there is no item {index} to remove`, 0)
		end
		return items
	end)
end

function tree.merge(root: any, path: Path, fields: any): any
	return edit(root, path, function(node)
		local sealed, areNames = {}, #node == 0
		for key, value in fields do
			sealed[key] = tree.seal(value)
			areNames = areNames and isName(key)
		end
		-- Whether other keys fit shows only in the whole.
		local merged = if areNames then node else table.clone(node)
		for key, value in sealed do
			merged[key] = value
		end
		if not areNames then
			checkShape(merged)
		end
		return merged
	end)
end

-- Adds what `template` has and `data` lacks, in tables with string keys at any depth.
function tree.fill(data: any, template: any)
	for key, value in template do
		if data[key] == nil then
			data[key] = value
		elseif type(value) == "table" and type(data[key]) == "table" and #value == 0 and #data[key] == 0 then
			data[key] = table.clone(data[key])
			tree.fill(data[key], value)
		end
	end
end

function tree.equal(first: any, second: any): boolean
	if first == second or type(first) ~= "table" or type(second) ~= "table" then
		return first == second
	end
	for key, value in first do
		if not tree.equal(value, second[key]) then
			return false
		end
	end
	for key in second do
		if first[key] == nil then
			return false
		end
	end
	return true
end

return tree
