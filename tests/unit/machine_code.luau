-- Runs generated functions interpreted, without cached globals, and as machine code. Returns how many calls gave a
-- result, and the differences.
local load, programCount = ...
math.randomseed(1)

local function pick(list)
	return list[math.random(#list)]
end

-- stylua: ignore
local CONSTANTS = {
	"0", "-0", "1", "-1", "2", "3", "0.5", "-0.5", "0.1", "0.3", "1.5", "2.5", "-2.5", "4", "7", "8", "10", "16", "31", "32", "33",
	"-33", "64", "255", "256", "1024", "-1075", "65536", "16777217", "2147483647", "2147483648", "-2147483649", "4294967295",
	"4294967296", "4503599627370497", "9007199254740992", "0.49999999999999994", "1e19", "-1e19", "3.5e38", "1e308", "1e-40",
	"5e-324", "1e400", "-1e400", "(0/0)",
}
local NUMBERS = load(`return \{ {table.concat(CONSTANTS, ", ")} }`, "interpreted")()

local function number()
	local way = math.random(5)
	if way <= 2 then
		return pick(NUMBERS)
	end
	return if way == 3 then math.random(-3, 12) else (math.random() - 0.5) * 10 ^ math.random(-2, 10)
end

local MAKERS = {
	number = number,
	vector = function()
		return vector.create(number(), number(), number())
	end,
	string = function()
		return pick({ "", "a", "10", "0x1F", " 5 ", "hello\0\255", "%d", "X" })
	end,
	boolean = function()
		return math.random(2) == 1
	end,
	buffer = function()
		return buffer.fromstring(string.pack("ddf", number(), number(), number()))
	end,
	table = function()
		return { number(), number(), number() }
	end,
}

local function copy(value)
	if type(value) == "buffer" then
		return buffer.fromstring(buffer.tostring(value))
	end
	return if type(value) == "table" then table.clone(value) else value
end

-- Which NaN an operation gives is the processor's and the C++ compiler's choice, even within the interpreter.
local function bits(value, depth)
	if type(value) == "number" then
		return if value ~= value then "nan" else string.format("%.17g", value)
	elseif type(value) == "vector" then
		return `({bits(value.x)} {bits(value.y)} {bits(value.z)})`
	elseif type(value) == "buffer" then
		return string.gsub(buffer.tostring(value), ".", function(byte)
			return string.format("%02x", string.byte(byte))
		end)
	elseif type(value) == "table" and not depth then
		local parts = {}
		for index = 1, math.min(table.maxn(value), 10) do
			parts[index] = bits(value[index], 1)
		end
		return `\{{table.concat(parts, ", ")}}`
	end
	local hasText = type(value) == "string" or type(value) == "boolean"
	return if hasText then string.gsub(tostring(value), ": 0x%x+$", "") else type(value)
end

local function outcome(run, arguments)
	local a, b, c, d = copy(arguments[1]), copy(arguments[2]), copy(arguments[3]), copy(arguments[4])
	local results = table.pack(pcall(run, a, b, c, d))
	if not results[1] then
		return "an error"
	end
	return `{results.n - 1} {bits(results[2])} {bits(results[3])} after {bits(a)}`
end

local NAMES = { "a", "b", "c", "d" }
local results, differences, differing = 0, {}, {}

local function compare(topic, body, kinds, calls)
	local typed = {}
	for index, kind in kinds do
		typed[index] = `{NAMES[index]}: {if kind == "table" then "{ any }" else kind}`
	end
	local plain = table.concat(NAMES, ", ", 1, #kinds)
	local source = `return function({if math.random(2) == 1 then plain else table.concat(typed, ", ")}) {body} end`
	local interpreted = load(source, "interpreted")()
	local others = { uncached = load(source, "uncached")(), native = load(source, "native")() }
	for _ = 1, calls do
		local arguments = {}
		for index, kind in kinds do
			arguments[index] = MAKERS[if math.random(40) == 1 then "string" else kind]()
		end
		local wanted = outcome(interpreted, arguments)
		results += if wanted == "an error" then 0 else 1
		for how, other in others do
			local got = outcome(other, arguments)
			if got ~= wanted and not differing[topic .. how] and #differences < 40 then
				differing[topic .. how] = true
				table.insert(differences, `{source}\n  on {bits(arguments)}\n  interpreted: {wanted}\n  {how}: {got}`)
			end
		end
	end
end

-- Every builtin, with each list of argument types that it takes. The rest are random, or too slow for huge numbers.
local LEFT_OUT = "random randomseed rep create move foreach foreachi unpack concat insert"
local builtins =
	{ "type", "typeof", "tonumber", "tostring", "rawequal", "rawget", "rawset", "rawlen", "assert", "select" }
for _, library in { "math", "bit32", "vector", "buffer", "string", "table" } do
	-- selene: allow(global_usage)
	for name, value in _G[library] do
		if type(value) == "function" and (library == "vector" or not string.find(` {LEFT_OUT} `, ` {name} `)) then
			table.insert(builtins, `{library}.{name}`)
		end
	end
end
table.sort(builtins)

local SAMPLES = { number = 1, vector = vector.one, string = "1", buffer = buffer.create(16), table = { 1, 2 } }
local KINDS = { n = "number", v = "vector", s = "string", b = "buffer", t = "table" }
local byResult = { number = {}, vector = {} }
for _, name in builtins do
	local builtin = load(`return {name}`, "interpreted")()
	local isFirst = true
	for signature in string.gmatch("n nn nnn nnnn v vv vvn vvv s sn snn b bn bnn bnnn bnv t tn tnn", "%a+") do
		local kinds, samples = {}, {}
		for index = 1, #signature do
			kinds[index] = KINDS[string.sub(signature, index, index)]
			samples[index] = copy(SAMPLES[kinds[index]])
		end
		local takesThem, result = pcall(builtin, table.unpack(samples))
		if not takesThem or (string.find(signature, "s") and not string.find(name, "^[st]")) then
			continue
		end
		if byResult[type(result)] and not string.find(signature, "[^nv]") and string.find(name, "^[mbv]") then
			-- Calls with extra arguments come up less often.
			for _ = 1, if isFirst then 4 else 1 do
				table.insert(byResult[type(result)], { name = name, kinds = kinds })
			end
			isFirst = false
		end
		-- Constant arguments are compiled in other ways.
		for variant = 1, 4 do
			local arguments = {}
			for index, kind in kinds do
				local isConstant = kind == "number" and variant > 2 and math.random(2) == 1
				arguments[index] = if isConstant then pick(CONSTANTS) else NAMES[index]
			end
			local call = `{name}({table.concat(arguments, ", ")})`
			compare(name, if variant == 1 then `return {call}` else `local r = {call} return r`, kinds, 30)
		end
	end
end
compare("insert", "table.insert(a, b) return #a", { "table", "number" }, 30)

local ARITHMETIC = { "+", "-", "*", "/", "//", "%", "^" }
local COMPARISONS = { "==", "~=", "<", "<=", ">", ">=" }
for _, operators in { ARITHMETIC, COMPARISONS, { "..", "and", "or" } } do
	for _, operator in operators do
		for _, kind in { "number", "vector", "string" } do
			for _, other in { "number", "vector", "number", "vector", "string" } do
				compare(operator, `return a {operator} b`, { kind, other }, 300)
			end
		end
		for _, constant in CONSTANTS do
			compare(operator, `return a {operator} {constant}, ({constant}) {operator} a`, { "number" }, 30)
			compare(operator, `return a {operator} {constant}, ({constant}) {operator} a`, { "vector" }, 10)
		end
	end
end
for _, kind in { "number", "vector", "string", "table", "boolean" } do
	for _, body in
		{ "return -a", "return #a", "return not a", "return a.x, a.Z", "return a[b]", "a[b] = 1 return a[1]" }
	do
		compare(body, body, { kind, "number" }, 100)
	end
end
local LOOP = "local n, last = 0 for i = %s do n += 1 last = i if n > 20 then break end end return n, last"
for _, range in { "a, b", "a, b, c", "1, a", "a, 1, -1", "a, b, 0.1", "a, b, 0" } do
	compare("for", string.format(LOOP, range), { "number", "number", "number" }, 500)
end

-- The optimizer rewrites what it knows of one operation's result in the next.
local function expression(kind, depth)
	local way = math.random(if depth == 0 then 2 else 10)
	if way == 1 and kind == "number" then
		return `({pick(CONSTANTS)})`
	elseif way <= 2 then
		return pick(if kind == "number" then { "a", "b" } else { "c", "d" })
	elseif way <= 5 and kind == "number" then
		return `({expression(kind, depth - 1)} {pick(ARITHMETIC)} {expression(kind, depth - 1)})`
	elseif way <= 5 then
		local operator = ARITHMETIC[math.random(5)]
		local other = if operator == "+" or operator == "-" then kind else pick({ "number", "vector" })
		return `({expression(kind, depth - 1)} {operator} {expression(other, depth - 1)})`
	elseif way == 6 then
		local test = `{expression("number", depth - 1)} {pick(COMPARISONS)} {expression("number", 0)}`
		return `(if {test} then -{expression(kind, depth - 1)} else {expression(kind, 0)})`
	elseif way == 7 and kind == "number" then
		return `{expression("vector", depth - 1)}.{pick({ "x", "y", "z" })}`
	end
	local builtin, arguments = pick(byResult[kind]), {}
	for index, argumentKind in builtin.kinds do
		arguments[index] = expression(argumentKind, depth - 1)
	end
	return `({builtin.name}({table.concat(arguments, ", ")}))`
end

local WIDTHS = { "i8", "u8", "i16", "u16", "i32", "u32", "f32", "f64" }
local function statement(depth)
	local way, target = math.random(if depth == 0 then 8 else 11), pick({ "a", "b" })
	local value, index = expression("number", math.random(0, 2)), pick({ "1", "2", "3", "bit32.band(b, 3)" })
	if way <= 2 then
		return `{target} = {value}`
	elseif way == 3 then
		return `{pick({ "c", "d" })} = {expression("vector", 2)}`
	elseif way == 4 then
		return `local n = {value} buffer.write{pick(WIDTHS)}(m, {index}, if n == n then n else 0)`
	elseif way == 5 then
		return `{target} = buffer.read{pick(WIDTHS)}(m, {index})`
	elseif way == 6 then
		return `t{pick({ `[{index}]`, ".x" })} = {value}`
	elseif way == 7 then
		return `{target} = t{pick({ `[{index}]`, ".x" })} or #t`
	elseif way == 8 then
		return `{target} {pick(ARITHMETIC)}= (function() return {value} end)()`
	elseif way == 9 then
		return `for i = 1, 3 do {statement(depth - 1)} {target} += i end`
	end
	return `if {value} {pick(COMPARISONS)} {target} then {statement(depth - 1)} else {statement(depth - 1)} end`
end

for program = 1, programCount do
	local body = `return {expression(pick({ "number", "vector" }), math.random(2, 3))}`
	if program % 2 == 0 then
		local statements = `{statement(1)}; {statement(2)}; {statement(1)}; {statement(1)}`
		body = `local m, t = buffer.create(16), \{ 1, 2, x = 3 } {statements} return \{ a, b, c, d, t[1], t.x }, m`
	end
	compare(body, body, { "number", "number", "vector", "vector" }, 30)
end

return results, table.concat(differences, "\n")
