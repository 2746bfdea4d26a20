--!strict
-- All that the library uses of Roblox comes through here, so a test can hand in a simulated server or client.

export type Environment = {
	-- `game`, or what stands for it.
	services: any,
	task: any,
	os: { clock: () -> number, time: () -> number },
	random: any,
	Instance: any,
	Enum: any,
}

return function(given: any): Environment
	local services = given or game
	local kind: string = typeof(services)
	if services == nil then
		error("there is no `game` here, so pass `services`, such as a simulated server", 3)
	elseif kind == "Instance" then
		return { services = services, task = task, os = os, random = Random.new(), Instance = Instance, Enum = Enum }
	end
	return {
		services = services,
		task = services.task,
		os = services.os,
		random = services.random,
		Instance = services.Instance,
		Enum = services.Enum,
	}
end
