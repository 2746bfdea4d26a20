# What selene's Luau library lacks of Roblox.
globals:
  task:
    any: true
  warn:
    any: true
  game:
    any: true
  workspace:
    any: true
  script:
    any: true
  shared:
    any: true
  tick:
    any: true
  time:
    any: true
  DateTime:
    any: true
  Enum:
    any: true
  Instance:
    any: true
  Random:
    any: true
  Axes:
    any: true
  BrickColor:
    any: true
  CatalogSearchParams:
    any: true
  CFrame:
    any: true
  Color3:
    any: true
  ColorSequence:
    any: true
  ColorSequenceKeypoint:
    any: true
  Content:
    any: true
  DockWidgetPluginGuiInfo:
    any: true
  Faces:
    any: true
  FloatCurveKey:
    any: true
  Font:
    any: true
  NumberRange:
    any: true
  NumberSequence:
    any: true
  NumberSequenceKeypoint:
    any: true
  OverlapParams:
    any: true
  Path2DControlPoint:
    any: true
  PathWaypoint:
    any: true
  PhysicalProperties:
    any: true
  Ray:
    any: true
  RaycastParams:
    any: true
  Rect:
    any: true
  Region3:
    any: true
  Region3int16:
    any: true
  RotationCurveKey:
    any: true
  SecurityCapabilities:
    any: true
  SharedTable:
    any: true
  TweenInfo:
    any: true
  UDim:
    any: true
  UDim2:
    any: true
  ValueCurveKey:
    any: true
  Vector2:
    any: true
  Vector2int16:
    any: true
  Vector3:
    any: true
  Vector3int16:
    any: true
