-- What Jest Lua would have stored for snapshots.spec.luau, computed by Jest Lua.
local jestLua = require("../jest_lua")
local recipes = require("../snapshot_values")

local exports = {}
for index, recipe in recipes do
	local stored = jestLua.storedSnapshot(recipe.make(jestLua.expect))
	exports[`matches what Jest Lua stores: {index} 1`] = stored
	exports[`tells apart what Jest Lua does: {index} 1`] = stored
end

local called = jestLua.mocks().fn().mockName("save")
called(1, nil)
exports["a mock 1"] = jestLua.storedSnapshot({ jestLua.mocks().fn(), called })
exports["a mixed table 1"] = jestLua.storedSnapshot({ [1] = 1, coins = 5 })
exports["rows are not numbered 1"] = "1"
exports["rows are not numbered 2"] = "2"

return exports
