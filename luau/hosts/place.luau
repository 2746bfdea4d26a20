--!strict
-- Finds the bundle's modules in the live place, and builds those that it lacks.
local hostTypes = require("./types")

export type Place = {
	scripts: { [number]: any },
	ids: { [any]: number },
	-- The modules that the engine loads, so that tests and the place share them.
	isDelegated: { [number]: boolean },
}

return function(bundle: hostTypes.Bundle, game: any, newInstance: (string) -> any): Place
	local place: Place = { scripts = {}, ids = {}, isDelegated = {} }

	local function child(parent: any, name: string, className: string): (any, boolean)
		local found = parent:FindFirstChild(name)
		if found then
			return found, true
		end
		local made = newInstance(className)
		made.Name, made.Parent = name, parent
		return made, false
	end

	-- The place's own modules use the engine's require, which this leads back to the bundle.
	local function bridge(script: any, id: number)
		place.ids[script] = id
		script.Source = `return _G.mohsRequire({id})`
	end

	-- A module comes before those inside it, or a Folder would take its name.
	local order = {}
	for id, module in bundle.modules do
		if module.location then
			table.insert(order, id)
		end
	end
	table.sort(order, function(a, b)
		return #(bundle.modules[a].location :: any) < #(bundle.modules[b].location :: any)
	end)

	for _, id in order do
		local module = bundle.modules[id]
		local location = module.location :: hostTypes.Location
		local script, existed = game:GetService(location[1]), true
		for index = 2, #location do
			script, existed = child(script, location[index], if index == #location then "ModuleScript" else "Folder")
		end
		place.scripts[id], place.ids[script] = script, id
		place.isDelegated[id] = existed and module.prefersPlace == true
		if not existed then
			bridge(script, id)
		end
	end

	for _, route in bundle.jestRoutes do
		local at = if route[1] == 0 then game:GetService(route[2]) else place.scripts[route[1]]
		for index = if route[1] == 0 then 3 else 2, #route do
			local className = if index == #route then "ModuleScript" else "Folder"
			at = at and (if route[index] == ".." then at.Parent else (child(at, route[index], className)))
		end
		if at and at.ClassName == "ModuleScript" then
			bridge(at, bundle.jestGlobals :: number)
		end
	end
	return place
end
