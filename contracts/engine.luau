local expect = require("@mohs").expect

return function(documented, assumed)
	documented("spawn runs at once, defer before the next frame, and delay after its time", function(world)
		local task, order = world.services.task, {}
		task.delay(0.1, table.insert, order, "delay")
		task.defer(table.insert, order, "defer")
		task.cancel(task.defer(table.insert, order, "cancelled"))
		task.spawn(table.insert, order, "spawn")
		expect(world.wait(0.3)).toBeGreaterThanOrEqual(0.3)
		expect(order).toEqual({ "spawn", "defer", "delay" })
	end)

	assumed("deferred threads run in the order that they were deferred", function(world)
		local order = {}
		for index = 1, 3 do
			world.services.task.defer(table.insert, order, index)
		end
		world.wait()
		expect(order).toEqual({ 1, 2, 3 })
	end)

	documented("Heartbeat fires each frame with the time since the last", function(world)
		local runService = world.services:GetService("RunService")
		expect(runService:IsServer()).toBe(true)
		expect(runService.Heartbeat:Wait()).toBeGreaterThan(0)
	end)

	documented("Players finds nobody who is not there", function(world)
		expect(world.services:GetService("Players"):GetPlayerByUserId(-12345)).toBeNil()
	end)

	documented("a server cannot fire a remote as a client does", function(world)
		local remote = world.services.Instance.new("RemoteEvent")
		world.onEnd(function()
			remote:Destroy()
		end)
		expect((pcall(remote.FireServer, remote))).toBe(false)
		expect((pcall(remote.FireClient, remote, "nobody"))).toBe(false)
	end)
end
