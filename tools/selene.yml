# What selene's Luau library lacks.
globals:
  task:
    any: true
  warn:
    any: true
