local T = require("@mohs")
local it, expect = T.it, T.expect

it("gives the reference's examples", function()
	local moment = DateTime.fromUniversalTime(1986, 9, 4, 20, 30, 25, 78)
	for pattern, text in
		{
			["LT|LTS"] = "8:30 PM|8:30:25 PM",
			["L|l|LL|ll"] = "09/04/1986|9/4/1986|September 4, 1986|Sep 4, 1986",
			["LLL|lll"] = "September 4, 1986 8:30 PM|Sep 4, 1986 8:30 PM",
			["LLLL|llll"] = "Thursday, September 4, 1986 8:30 PM|Thu, Sep 4, 1986 8:30 PM",
			["d dd S SS SSS a"] = "4 Th 0 07 078 pm",
			["YYYY年MMDD"] = "1986年0904",
			[""] = "",
		}
	do
		expect(moment:FormatUniversalTime(pattern, "en-us")).toBe(text)
		expect(moment:FormatLocalTime(pattern, "en-us")).toBe(text)
	end
end)

it("pads only the longer tokens, and calls midnight 12", function()
	local moment = DateTime.fromUniversalTime(1905, 1, 2, 0, 3, 4)
	expect(moment:FormatUniversalTime("YY M D DDD DDDD H h m s A", "en-us")).toBe("05 1 2 2 002 0 12 3 4 AM")
end)

it("agrees with os.date", function()
	local random = Random.new(1)
	for _ = 1, 500 do
		local seconds = random:NextInteger(0, 4e9)
		local pattern = "YYYY YY MM MMM MMMM DD DDDD d ddd dddd HH hh mm ss A"
		expect(DateTime.fromUnixTimestamp(seconds):FormatUniversalTime(pattern, "en-us")).toBe(
			os.date("!%Y %y %m %b %B %d %j %w %a %A %H %I %M %S %p", seconds)
		)
	end
end)
