--!strict
-- Waiting for the promises that asynchronous tests return, whichever library made them.

local promise = {}

local function hasMethod(value: any, name: any): boolean
	local found, method = pcall(function()
		return value[name]
	end)
	return found and type(method) == "function"
end

-- Looks through tables where it can, since an `__index` function may raise, or answer to anything.
function promise.is(value: any): boolean
	for _ = 1, 10 do
		if type(value) ~= "table" then
			return false
		elseif rawget(value, "andThen") ~= nil then
			return type(rawget(value, "andThen")) == "function"
		end
		local metatable: any = getmetatable(value)
		if metatable ~= nil and type(metatable) ~= "table" then
			return hasMethod(value, "andThen") and not hasMethod(value, "noPromiseHasThis")
		end
		value = metatable and rawget(metatable, "__index")
	end
	return false
end

-- Yields until it settles. Returns whether it resolved, and with what.
function promise.settle(value: any): (boolean, any)
	local thread, outcome, isWaiting = coroutine.running(), nil :: { any }?, false
	local function finish(resolved: boolean): (any) -> ()
		return function(result)
			outcome = outcome or { resolved, result }
			if isWaiting and coroutine.status(thread) == "suspended" then
				isWaiting = false
				coroutine.resume(thread)
			end
		end
	end

	value:andThen(finish(true), finish(false))
	while not outcome do
		isWaiting = true
		coroutine.yield()
	end
	return table.unpack(outcome :: { any }, 1, 2)
end

-- What the value resolves with if it is a promise, and otherwise the value itself. A rejection is raised.
function promise.await(value: any): any
	if not promise.is(value) then
		return value
	end
	local resolved, result = promise.settle(value)
	if not resolved then
		error(if result == nil then "the returned promise was rejected" else result, 0)
	end
	-- Not every library adopts a promise that another resolves with.
	return if rawequal(result, value) then result else promise.await(result)
end

return promise
