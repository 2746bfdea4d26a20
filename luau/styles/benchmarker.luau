--!strict
-- The table that a file for the Benchmarker plugin returns.
local registry = require("../registry")
local types = require("../types")

local nothing: types.Callback = function() end

-- Mohs has a profiler of its own, so these labels cost a call and do no more.
local profiler = table.freeze({ Begin = nothing, End = nothing })

local function register(file: any, name: string, body: types.Callback)
	-- Each call has parameters of its own, since it may change them.
	local parameters: { any } = {}
	local used = 0
	local function callWithNext(callback: types.Callback): () -> ()
		return function()
			used = used % #parameters + 1
			local own = parameters[used]
			callback(profiler, table.unpack(own, 1, own.n))
		end
	end

	local bench = registry.bench(name, callWithNext(body), {
		beforeSample = function(calls: number)
			parameters, used = table.create(calls), 0
			for index = 1, calls do
				parameters[index] = table.pack((file.ParameterGenerator or nothing)())
			end
			return (file.BeforeEach or nothing)()
		end,
		afterSample = file.AfterEach,
	})
	if bench then
		bench.idle = callWithNext(nothing)
	end
end

return function(file: any)
	if file.BeforeAll then
		registry.hook("beforeAll")(file.BeforeAll)
	end
	if file.AfterAll then
		registry.hook("afterAll")(file.AfterAll)
	end

	local names = {}
	for name in file.Functions do
		table.insert(names, name)
	end
	table.sort(names, function(a, b)
		return tostring(a) < tostring(b)
	end)
	for _, name in names do
		register(file, tostring(name), file.Functions[name])
	end
end
