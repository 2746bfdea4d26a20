--!strict
local environment = require("./environment")

export type Connection = { disconnect: (self: Connection) -> () }

export type Signal = {
	connect: (self: Signal, handler: (...any) -> ()) -> Connection,
	fire: (self: Signal, ...any) -> (),
}

-- Each handler runs on a thread of its own, so one that yields or fails holds up nothing.
return function(env: environment.Environment): Signal
	local connections: { any } = {}
	local disconnected = 0
	local signal = {}

	-- Many at a time, and into a new array, since `fire` may be going through the old one.
	local function sweep()
		local kept = {}
		for _, connection in connections do
			if connection.handler then
				table.insert(kept, connection)
			end
		end
		connections, disconnected = kept, 0
	end

	function signal.connect(_: Signal, handler: (...any) -> ()): Connection
		local connection: any = { handler = handler }
		function connection.disconnect(_: Connection)
			connection.handler = nil
			disconnected += 1
			if disconnected > #connections / 2 then
				sweep()
			end
		end
		table.insert(connections, connection)
		return connection
	end

	function signal.fire(_: Signal, ...: any)
		local called = connections
		for index = 1, #called do
			if called[index].handler then
				env.task.spawn(called[index].handler, ...)
			end
		end
	end

	return signal
end
