--!strict
-- Describes a tree as lines of `path, key, value`, in the same way on Lune and on Mohs.

local FIELDS: { [string]: { string } } = {
	Axes = { "X", "Y", "Z" },
	BrickColor = { "Number" },
	Color3 = { "R", "G", "B" },
	ColorSequence = { "Keypoints" },
	ColorSequenceKeypoint = { "Time", "Value" },
	Content = { "Uri" },
	EnumItem = { "Value" },
	Faces = { "Right", "Top", "Back", "Left", "Bottom", "Front" },
	Font = { "Family", "Weight", "Style" },
	NumberRange = { "Min", "Max" },
	NumberSequence = { "Keypoints" },
	NumberSequenceKeypoint = { "Time", "Value", "Envelope" },
	PhysicalProperties = {
		"Density",
		"Friction",
		"Elasticity",
		"FrictionWeight",
		"ElasticityWeight",
		"AcousticAbsorption",
	},
	Ray = { "Origin", "Direction" },
	Rect = { "Min", "Max" },
	UDim = { "Scale", "Offset" },
	UDim2 = { "X", "Y" },
	Vector2 = { "X", "Y" },
	Vector3 = { "X", "Y", "Z" },
	Vector3int16 = { "X", "Y", "Z" },
}

local function escape(text: string): string
	return (string.gsub(text, "[^%w_.]", function(letter)
		return string.format("%%%02X", string.byte(letter))
	end))
end

local function describe(roots: { any }, propertiesOf: (className: string) -> { string }): { string }
	local listed: { { instance: any, path: string } } = {}
	local function list(children: { any }, parentPath: string)
		local uses: { [string]: number } = {}
		for _, child in children do
			uses[child.Name] = (uses[child.Name] or 0) + 1
			local path = `{parentPath}/{escape(child.Name)}#{uses[child.Name]}`
			table.insert(listed, { instance = child, path = path })
			list(child:GetChildren(), path)
		end
	end
	list(roots, "")

	local function show(value: any): string
		local kind = typeof(value)
		if kind == "string" then
			return `"{escape(value)}"`
		elseif kind == "Instance" then
			-- Lune makes a new userdata each time, so they cannot be keys.
			for _, entry in listed do
				if entry.instance == value then
					return entry.path
				end
			end
			return "elsewhere"
		elseif kind == "CFrame" then
			return `CFrame {show({ value:GetComponents() })}`
		end

		local parts = {}
		if kind == "table" then
			for _, item in value do
				table.insert(parts, show(item))
			end
		elseif FIELDS[kind] then
			table.insert(parts, kind)
			for _, field in FIELDS[kind] do
				table.insert(parts, show(value[field]))
			end
		else
			return if kind == "number" or kind == "boolean" or kind == "nil" then tostring(value) else kind
		end
		return table.concat(parts, " ")
	end

	local lines = {}
	for _, entry in listed do
		local instance = entry.instance
		local function add(key: string, read: () -> any)
			local isRead, value = pcall(read)
			table.insert(lines, `{entry.path}\t{key}\t{if isRead then show(value) else "unreadable"}`)
		end
		add("ClassName", function()
			return instance.ClassName
		end)
		add("tags", function()
			return instance:GetTags()
		end)
		for name, value in instance:GetAttributes() do
			add(`attribute {escape(name)}`, function()
				return value
			end)
		end
		for _, name in propertiesOf(instance.ClassName) do
			add(name, function()
				return instance[name]
			end)
		end
	end
	return lines
end

return describe
