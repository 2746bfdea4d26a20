--!strict
-- The globals of wherever this is loaded, in the shape of a simulated server.
return {
	GetService = function(_: any, name: string): any
		return game:GetService(name)
	end,
	task = task,
	os = os,
	Instance = Instance,
	Enum = Enum,
}
