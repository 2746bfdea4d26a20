--!strict
-- The globals of wherever this is loaded, in the shape of a simulated server.
return {
	GetService = function(_: any, name: string): any
		return game:GetService(name)
	end,
	task = task,
	os = os,
	Instance = Instance,
	Enum = Enum,
	BrickColor = BrickColor,
	CFrame = CFrame,
	Color3 = Color3,
	ColorSequence = ColorSequence,
	DateTime = DateTime,
	Font = Font,
	NumberRange = NumberRange,
	NumberSequence = NumberSequence,
	NumberSequenceKeypoint = NumberSequenceKeypoint,
	Ray = Ray,
	Rect = Rect,
	TweenInfo = TweenInfo,
	UDim2 = UDim2,
	Vector2 = Vector2,
	Vector2int16 = Vector2int16,
	Vector3 = Vector3,
}
