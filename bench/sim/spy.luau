-- Lets the benchmark have the very function that a library connects to Heartbeat.
local spy = { handlers = {} }

function shared.connectHeartbeat(handler)
	table.insert(spy.handlers, handler)
	game:GetService("RunService").Heartbeat:Connect(handler)
end

return spy
