--!strict
-- The functions of `src/sim/library.h` and `src/explore`.
local context = require("../context")

local simulator = context.session and context.session.host.simulator
if not simulator then
	error('@mohs/sim runs on the native backend only; give this suite backend = "native"', 0)
end

return simulator()
