local report = {}

function report.seconds(work, ...)
	local started = os.clock()
	work(...)
	return os.clock() - started
end

return setmetatable(report, {
	__call = function(_, name, value)
		print(name, value)
	end,
})
