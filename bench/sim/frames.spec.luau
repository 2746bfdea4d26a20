local Sim = require("@mohs/sim")
local T = require("@mohs")
local report = require("./report")

local SECONDS = 20000

-- Two servers, each with one open session.
local function start(path)
	local universe, handlers = Sim.universe(), {}
	for index = 1, 2 do
		local server = universe:server()
		server:require("./spy").handlers = handlers
		local store = server:require(path).New("Players", { coins = 0 })
		T.expect(universe.clock:run(store.StartSessionAsync, store, `player{index}`)).toBeTruthy()
	end
	return universe, handlers
end

T.it("ProfileStore", function()
	local universe = start("./ProfileStore")
	report("virtualSecondsPerSecond", SECONDS / report.seconds(universe.clock.advance, universe.clock, SECONDS))
	T.expect(universe:peek("Players", "player1").MetaData.LastUpdate).toBeGreaterThan(1767225600 + SECONDS - 400)
end)

T.it("an idle frame", function()
	local universe, handlers = start("./SpiedProfileStore")
	T.expect(#handlers).toBe(2)
	local frames = SECONDS * 60
	report("frameNs", report.seconds(universe.clock.advance, universe.clock, SECONDS) / frames * 1e9)
	report("bareFrameNs", report.seconds(function()
		for _ = 1, frames do
			for _, handler in handlers do
				handler(1 / 60)
			end
		end
	end) / frames * 1e9)
end)
