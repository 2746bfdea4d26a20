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
	local signal = {}

	function signal.connect(_: Signal, handler: (...any) -> ()): Connection
		local connection = { handler = handler }
		function connection.disconnect(_: Connection)
			local index = table.find(connections, connection)
			if index then
				table.remove(connections, index)
			end
		end
		table.insert(connections, connection)
		return connection :: any
	end

	function signal.fire(_: Signal, ...: any)
		for _, connection in table.clone(connections) do
			if table.find(connections, connection) then
				env.task.spawn(connection.handler, ...)
			end
		end
	end

	return signal
end
