local expect = require("@mohs").expect

return function(documented)
	documented("a subscriber gets the data and the time it was sent, until it disconnects", function(world)
		local service, topic, received = world.services:GetService("MessagingService"), world.name(), {}
		local connection = service:SubscribeAsync(topic, function(message)
			table.insert(received, message)
		end)
		world.onEnd(function()
			connection:Disconnect()
		end)
		service:PublishAsync(topic, { text = "hello" })
		world.wait(10)
		connection:Disconnect()
		service:PublishAsync(topic, "unheard")
		world.wait(3)
		expect(#received).toBe(1)
		expect(received[1].Data).toEqual({ text = "hello" })
		expect(math.abs(received[1].Sent - world.services.os.time())).toBeLessThan(60)
	end)

	documented("topics and messages are limited", function(world)
		local service = world.services:GetService("MessagingService")
		expect((pcall(service.PublishAsync, service, string.rep("t", 81), 1))).toBe(false)
		expect((pcall(service.PublishAsync, service, world.name(), string.rep("x", 1100)))).toBe(false)
	end)
end
