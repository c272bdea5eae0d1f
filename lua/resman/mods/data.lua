-- The `load` of the type `lua`: a data file that returns a table. It may come from anyone, so it
-- runs as a mod's script does, but with no globals at all.
local failure = require("resman.support.failure")
local names = require("resman.support.names")
local new_sandbox = require("resman.mods.sandbox")

---@param sandbox resman.Sandbox
---@param source string
---@param file string
---@return any
local function run(sandbox, source, file)
  return (sandbox:guard(failure.unwrap(sandbox:compile(source, file)))())
end

---@param rm resman.Manager
---@param ctx resman.Context
---@param name string
---@return table? data
---@return string? message
---@return string? code
return function(rm, ctx, name)
  local file = names.path(name)
  local normal = failure.unwrap(rm._core.normalise(file))
  -- Lua's strings may hold any bytes, so the file is taken for text only to be patched as such.
  local source = rm:_watch_patches("text", normal)[1] and ctx:text(name) or ctx:read(name)
  local ok, data = pcall(run, new_sandbox(rm, nil, {}), source, file)
  if not ok then
    local message, code = failure.parse(data)
    return nil, message:gsub("^%[mod ?%] ?", ""), code == "loader" and "invalid" or code
  elseif type(data) ~= "table" then
    return nil, ("%s: a data file must return a table, not %s"):format(file, type(data)), "invalid"
  end
  return data
end
