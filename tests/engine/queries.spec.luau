local T, support = require("@mohs"), require("./support")
local it, expect = T.it, T.expect

local function make(className, name, parent)
	local instance = Instance.new(className)
	instance.Name, instance.Parent = name, parent
	return instance
end

it("compares booleans, numbers and strings", function()
	local root = Instance.new("Folder")
	local part, label = make("Part", "Red Tree", root), make("StringValue", "7", root)
	part.Transparency, part.CanCollide, label.Value = 0.3, false, "a]b"
	part:SetAttribute("Fuel", -75)
	label:SetAttribute("Fuel", "-75")
	for selector, found in
		{
			["[Transparency = 0.3]"] = { part },
			["[ CanCollide=false ]"] = { part },
			["[CanCollide = true]"] = {},
			["[Name = 'Red Tree']"] = { part },
			['[Value = "a]b"]'] = { label },
			["[Name = 7]"] = { label },
			["[$Fuel = -75]"] = { part, label },
			["[$Fuel = '-75']"] = { label },
			["[$Fuel = nil]"] = {},
			["[Destroy = 1], NoSuchClass"] = {},
		}
	do
		expect({ [selector] = root:QueryDescendants(selector) }).toEqual({ [selector] = found })
	end
end)

it("says what is wrong with a selector", function()
	for selector, message in
		{
			[""] = "expected a class, .tag, #name, [comparison], :not or :has at its end",
			["Part,"] = "at its end",
			["Model Part"] = 'expected ">", ">>" or "," before "Part"',
			["Model >>> Part"] = 'before "> Part"',
			["Part."] = "expected a tag",
			["[Anchored]"] = 'expected "=" and',
			["[$A = 1"] = 'expected "]"',
			["[$A = 'b]"] = "a closing quotation mark",
			["Frame:Hover"] = '"not(" or "has(" before "Hover"',
			[":has(Part"] = 'expected ")"',
			[":not(> Part)"] = 'before "> Part)"',
			[string.rep(":not(", 1e5)] = "nested more than 32 deep",
		}
	do
		support.expectError(message, workspace.QueryDescendants, workspace, selector)
	end
end)

it("takes linear time in a deep tree", function()
	local top = make("Part", "Leaf")
	for _ = 1, 20000 do
		local parent = Instance.new("Folder")
		top.Parent = parent
		top = parent
	end
	expect(#top:QueryDescendants("Folder >> Folder:has(Folder >> #Leaf):not(:has(> Part))")).toBe(19997)
end)

-- A plain model: each generator returns a selector's text, and a function that follows the reference word for word.

local CLASSES, WORDS = { "Folder", "Model", "Part", "IntValue" }, { "a", "b", "c" }

local function pick(random, list)
	return list[random:NextInteger(1, #list)]
end

local anyList

local function anyFilter(random, root, depth)
	local word, number = pick(random, WORDS), random:NextInteger(1, 2)
	local kind = random:NextInteger(1, if depth < 2 then 8 else 5)
	if kind > 5 then
		local isHas = kind > 6
		local text, select = anyList(random, root, depth + 1, isHas)
		local excluded = not isHas and select(root)
		return `:{if isHas then "has" else "not"}({text})`,
			function(instance)
				return if isHas then next(select(instance)) ~= nil else not excluded[instance]
			end
	end
	local texts = { `.{word}`, `#{word}`, `[${word}]`, `[${word} = {number}]`, `[Value = {number}]` }
	return texts[kind],
		function(instance)
			return ({
				instance:HasTag(word),
				instance.Name == word,
				instance:GetAttribute(word) ~= nil,
				instance:GetAttribute(word) == number,
				instance:IsA("IntValue") and instance.Value == number,
			})[kind]
		end
end

local function anyStep(random, root, depth, combinator)
	local className = pick(random, { "", "", "", "PVInstance", "Instance", pick(random, CLASSES) })
	local text, filters = `{combinator}{pick(random, { "", " " })}{className}`, {}
	for index = 1, random:NextInteger(if className == "" then 1 else 0, 2) do
		local part, filter = anyFilter(random, root, depth)
		text ..= part
		filters[index] = filter
	end
	return text,
		function(from)
			local reached = {}
			for start in from do
				for _, instance in if combinator == ">" then start:GetChildren() else start:GetDescendants() do
					local passes = className == "" or instance:IsA(className)
					for _, filter in filters do
						passes = passes and filter(instance)
					end
					reached[instance] = passes or nil
				end
			end
			return reached
		end
end

function anyList(random, root, depth, isRelative)
	local texts, chains = {}, {}
	for index = 1, random:NextInteger(1, 2) do
		texts[index], chains[index] = "", {}
		for position = 1, pick(random, { 1, 1, 2, 3 }) do
			local combinators = if position > 1 then { ">", ">>" } elseif isRelative then { "", ">", ">>" } else { "" }
			local text, step = anyStep(random, root, depth, pick(random, combinators))
			texts[index] ..= ` {text}`
			chains[index][position] = step
		end
	end
	return table.concat(texts, ","),
		function(scope)
			local all = {}
			for _, chain in chains do
				local reached = { [scope] = true }
				for _, step in chain do
					reached = step(reached)
				end
				for instance in reached do
					all[instance] = true
				end
			end
			return all
		end
end

local function anyTree(random)
	local all = { Instance.new("Folder") }
	for index = 2, 24 do
		local parent = all[random:NextInteger(math.max(1, index - 6), index - 1)]
		local instance = make(pick(random, CLASSES), pick(random, WORDS), parent)
		instance:AddTag(pick(random, WORDS))
		instance:SetAttribute(pick(random, WORDS), random:NextInteger(1, 2))
		if instance:IsA("IntValue") then
			instance.Value = random:NextInteger(1, 2)
		end
		all[index] = instance
	end
	return all[random:NextInteger(1, 2)]
end

it("agrees with a plain model", function()
	local found = 0
	for seed = 1, 400 do
		local random = Random.new(seed)
		local root = anyTree(random)
		local text, select = anyList(random, root, 0, true)
		local selected, expected = select(root), {}
		for _, instance in root:GetDescendants() do
			if selected[instance] then
				table.insert(expected, instance)
			end
		end
		expect({ seed, text, root:QueryDescendants(text) }).toEqual({ seed, text, expected })
		found += math.sign(#expected)
	end
	expect(found).toBeGreaterThan(100)
end)
