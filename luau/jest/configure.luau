--!strict
-- Applies the settings of a jest.config to the file that is loading.
local jest = require("./object")
local types = require("../types")

local ACTIONS = {
	{ setting = "resetModules", method = "resetModules" },
	{ setting = "clearMocks", method = "clearAllMocks" },
	{ setting = "resetMocks", method = "resetAllMocks" },
	{ setting = "restoreMocks", method = "restoreAllMocks" },
}

return function(session: types.Session)
	local settings = session.options.jest :: { [string]: any }
	if settings.testTimeout then
		jest.setTimeout(settings.testTimeout)
	end
	for _, action in ACTIONS do
		if settings[action.setting] then
			table.insert(session.root.beforeEach, function()
				jest[action.method]()
			end)
		end
	end
end
