--!strict
-- Makes a table name the members that Mohs lacks, where nil would give a puzzling error or none.

return function(name: string, members: any, call: any): any
	return setmetatable(
		members,
		table.freeze({
			__call = call,
			__index = function(_, key)
				error(`Mohs does not have Jest's {name}.{key}`, 0)
			end,
		})
	)
end
