local function over(entries)
	return function()
		return next, entries
	end
end

-- Each hides the entries in another way.
return {
	iterated = function(entries)
		return setmetatable({}, { __iter = over(entries) })
	end,
	locked = function(entries)
		return setmetatable({}, { __iter = over(entries), __metatable = "locked" })
	end,
	lockedWithFalse = function(entries)
		return setmetatable({}, { __iter = over(entries), __metatable = false })
	end,
	lockedWithTable = function(entries)
		return setmetatable({}, { __iter = over(entries), __metatable = {} })
	end,
	frozen = function(entries)
		return table.freeze(setmetatable({}, { __index = entries }))
	end,
	indexed = function(entries)
		return setmetatable({}, { __index = entries, __newindex = error })
	end,
	tagged = function(entries)
		return setmetatable({ id = 1 }, { __iter = over(entries) })
	end,
	collection = function(entries)
		return setmetatable({ items = entries }, { __iter = over(entries) })
	end,
	userdata = function(entries)
		local proxy = newproxy(true)
		getmetatable(proxy).__iter = over(entries)
		return proxy
	end,
}
