-- The formats that every manager knows. Each is a function that registers it, and uses only the
-- public interface.
---@type fun(rm: resman.Manager)[]
return {
  require("resman.formats.sheets"),
  (require("resman.formats.map")),
}
