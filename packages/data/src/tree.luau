--!strict
-- Frozen trees of storable values. A change makes a new tree that shares what stayed, so a save or a client can hold
-- on to one, and a changed part is told by `~=`.

-- "stats.level", or its keys as an array.
export type Path = string | { string | number }

local MAX_DEPTH = 100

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

-- A data store would silently drop a part of such a table.
local function checkShape(node: any)
	local count, length = 0, #node
	for key in node do
		count += 1
		local isIndex = type(key) == "number" and key % 1 == 0 and key >= 1 and key <= length
		if not (if length > 0 then isIndex else type(key) == "string" and utf8.len(key) ~= nil) then
			error(`a table must be an array or have only string keys, and this one has the key {key}`, 0)
		end
	end
	if length > 0 and count ~= length then
		error("an array may have no holes", 0)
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

function tree.get(root: any, path: Path?): any
	local node = root
	for _, key in tree.keysOf(path) do
		if type(node) ~= "table" then
			return nil
		end
		node = node[keyIn(node, key)]
	end
	return node
end

local function replace(node: any, keys: { any }, depth: number, value: any): any
	if depth > #keys then
		return value
	elseif node == nil and value == nil then
		return nil
	elseif node ~= nil and type(node) ~= "table" then
		error(`{table.concat(keys, ".", 1, depth - 1)} is a {typeof(node)}, not a table`, 0)
	end
	local copy = if node then table.clone(node) else {}
	local key = keyIn(copy, keys[depth])
	local old = copy[key]
	copy[key] = replace(old, keys, depth + 1, value)
	if (old == nil) ~= (copy[key] == nil) then
		checkShape(copy)
	end
	return table.freeze(copy)
end

-- Tables on the way are made as needed.
function tree.set(root: any, path: Path?, value: any): any
	return replace(root, tree.keysOf(path), 1, tree.seal(value))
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
