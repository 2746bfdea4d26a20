# What selene's Luau library lacks of Roblox.
globals:
  task:
    any: true
  warn:
    any: true
  game:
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
