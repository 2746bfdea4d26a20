--!strict
-- What a value holds, also when it is a proxy: a table or userdata that keeps its entries somewhere else.

type Entries = { [any]: any }

-- An iterator may never end.
local MAX_ENTRIES = 5e6

local contents = {}

-- By key where the iterator gives keys and values. Otherwise a list of what each step gave.
local function iterate(value: any, mayBeCallable: boolean): Entries?
	local entries: Entries, steps: { any }, isKeyed = {}, {}, true
	for first, second, third in value do
		local isNewKey = first == first and entries[first] == nil
		if mayBeCallable and not (isNewKey and second ~= nil) then
			return nil
		elseif #steps == MAX_ENTRIES then
			error("the value cannot be read, since its __iter gives more than five million entries", 0)
		end
		isKeyed = isKeyed and isNewKey and second ~= nil and third == nil
		if isKeyed then
			entries[first] = second
		end
		table.insert(steps, if second == nil and third == nil then first else { first, second, third })
	end
	return if isKeyed then entries else steps
end

local function hasFields(value: any): boolean
	return type(value) == "table" and next(value) ~= nil
end

local function byIndex(value: any): Entries
	local entries = {}
	for index = 1, math.min(#value, MAX_ENTRIES) do
		entries[index] = value[index]
	end
	return entries
end

-- Whether `getmetatable` gave a stand-in. That may be any value, and `table.clone` refuses such a table.
local function isLocked(value: any, metatable: any): boolean
	return type(metatable) ~= "table"
		or (type(value) == "table" and rawget(metatable, "__index") == nil and not pcall(table.clone, value))
end

-- The methods of a class are not what its objects hold.
local function holdsData(source: Entries): boolean
	for key, field in next, source do
		if type(field) ~= "function" and key ~= "__index" then
			return true
		end
	end
	return getmetatable(source :: any) ~= nil and next(source) == nil
end

-- Whether it is a userdata that may stand for a table. Of Roblox's own, only a SharedTable does.
function contents.mayStandForTable(value: any): boolean
	local kind: string = typeof(value)
	return kind == "userdata" or kind == "SharedTable"
end

-- The entries of a proxy, and nil for any other value.
function contents.behind(value: any): Entries?
	local metatable: any = getmetatable(value)
	if metatable == nil or (type(value) ~= "table" and not contents.mayStandForTable(value)) then
		return nil
	elseif typeof(value) ~= type(value) or (type(metatable) == "table" and rawget(metatable, "__iter")) then
		return iterate(value, false)
	elseif hasFields(value) then
		return nil
	elseif isLocked(value, metatable) then
		-- Only trying tells. Without an `__iter`, a loop calls what can be called.
		local iterated, entries = pcall(iterate, value, true)
		return if iterated and hasFields(entries) then entries else nil
	end

	local source = rawget(metatable, "__index")
	if type(source) == "table" and source ~= metatable then
		local isFrozen = type(value) == "table" and table.isfrozen(value)
		if rawget(metatable, "__newindex") or (isFrozen and holdsData(source)) then
			return contents.behind(source) or source
		end
	end
	return if source and rawget(metatable, "__len") then byIndex(value) else nil
end

local function readStrangeKey(value: any): any
	return value[readStrangeKey]
end

local function firstKey(value: any): any
	for key in value do
		return key
	end
	return nil
end

-- For an empty table whose metatable is locked. A loop that meets a planted field has no `__iter` to go by.
local function lacksIterator(value: any): boolean
	if table.isfrozen(value) then
		return false
	end
	rawset(value, firstKey, true)
	local looped, key = pcall(firstKey, value)
	rawset(value, firstKey, nil)
	return not looped or key == firstKey
end

-- Whether it may be a proxy, and has no way to list its keys. One that raises for a strange key only guards its emptiness.
function contents.isOpaque(value: any): boolean
	local metatable: any = getmetatable(value)
	if metatable == nil or type(value) ~= "table" or next(value) ~= nil then
		return false
	elseif isLocked(value, metatable) then
		return lacksIterator(value)
	end
	return type(rawget(metatable, "__index")) == "function"
		and rawget(metatable, "__iter") == nil
		and (rawget(metatable, "__newindex") ~= nil or table.isfrozen(value))
		and pcall(readStrangeKey, value)
end

local function gatherStored(value: any, found: { [any]: boolean }, isOutermost: boolean)
	for key, field in next, value do
		-- A named field of the object itself, such as an id or a count, is no place where it keeps its entries.
		local isEntry = not (isOutermost and type(key) == "string")
		if isEntry then
			found[key] = true
		end
		if type(field) == "table" and not found[field] then
			found[field] = true
			gatherStored(field, found, false)
		elseif isEntry and field == field then
			found[field] = true
		end
	end
end

local function areStored(entries: Entries, found: { [any]: boolean }, owner: any, depth: number): boolean
	for key, entry in next, entries do
		local isKeyStored = type(key) == "number" or found[key]
		local isStored = (isKeyStored and (found[entry] or entry == true)) or rawequal(rawget(owner, key), entry)
		-- An iterator may wrap its entries in new tables.
		if not isStored and not (isKeyStored and type(entry) == "table" and depth > 0) then
			return false
		elseif not isStored and not areStored(entry, found, owner, depth - 1) then
			return false
		end
	end
	return true
end

-- The value as the fields that stand for it, then its entries if it has both, and whether the fields hold them all.
-- A collection class has both. A proxy without fields is no more than its entries.
function contents.of(value: any): (any, Entries?, boolean)
	local entries = contents.behind(value)
	if not entries or not hasFields(value) then
		return entries or value, nil, true
	end
	local found = {}
	gatherStored(value, found, true)
	return value, entries, areStored(entries, found, value, 1)
end

-- The values at number keys, in order and past any holes, and then the table that they are from.
function contents.elements(value: any): ({ any }, Entries)
	local entries = contents.behind(value) or value
	local keys, isInOrder = {}, true
	for key in next, entries do
		if type(key) == "number" then
			isInOrder = isInOrder and key == #keys + 1
			table.insert(keys, key)
		end
	end
	if not isInOrder then
		table.sort(keys)
	end
	for index, key in keys do
		keys[index] = entries[key]
	end
	return keys, entries
end

return contents
