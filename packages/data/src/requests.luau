--!strict
-- UpdateAsync within the budget, tried again where that can help.
local environment = require("./environment")
local result = require("./result")

-- Returns the record to write, or nil to leave the key alone. It may run more than once, and also after its own write
-- has landed, so it must recognise that.
export type Transform = (stored: any) -> any
export type Update = (key: string, userIds: { number }?, transform: Transform) -> result.Result

local ATTEMPTS = 5
local LONGEST_BUDGET_WAIT = 30

-- A bad key or value, or no access, will be the same next time.
local function isPermanent(message: string): boolean
	local code = tonumber(string.match(message, "^(%d+):")) or 0
	return (code > 100 and code < 200) or code == 403 or code >= 509
end

return function(env: environment.Environment, name: string, scope: string?, isHurried: () -> boolean): Update
	local service = env.services:GetService("DataStoreService")
	local dataStore = service:GetDataStore(name, scope)

	local function waitForBudget()
		local deadline = env.os.clock() + LONGEST_BUDGET_WAIT
		local requestType = env.Enum.DataStoreRequestType.UpdateAsync
		while service:GetRequestBudgetForRequestType(requestType) < 1 and env.os.clock() < deadline do
			env.task.wait(0.25)
		end
	end

	return function(key, userIds, transform)
		local function withAttributes(stored: any, keyInfo: any): ...any
			local ids = userIds or (if keyInfo then keyInfo:GetUserIds() else nil)
			return transform(stored), ids, if keyInfo then keyInfo:GetMetadata() else nil
		end

		local message = ""
		for attempt = 1, ATTEMPTS do
			if attempt > 1 then
				env.task.wait(env.random:NextNumber(0, if isHurried() then 1 else 2 ^ (attempt - 2)))
			end
			waitForBudget()
			local succeeded, problem = pcall(dataStore.UpdateAsync, dataStore, key, withAttributes)
			if succeeded then
				return result.OK
			end
			message = tostring(problem)
			if isPermanent(message) then
				return result.fail(if string.sub(message, 1, 3) == "105" then "tooLarge" else "rejected", message)
			end
		end
		return result.fail("adapter", message)
	end
end
