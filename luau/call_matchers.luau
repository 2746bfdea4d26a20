--!strict
-- The matchers about mocks, as `@mohs` has them.
local equals = require("./equality")
local mock = require("./mock")
local mockMatchers = require("./mock_matchers")

return mockMatchers({ equals = equals, findMock = mock.find })
