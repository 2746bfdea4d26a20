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
