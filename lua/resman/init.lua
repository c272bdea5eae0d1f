-- resman: a resource manager for Lua games.

local required_as = ... or "resman"
require(required_as:gsub("[./]init$", "") .. ".support.home")
if required_as ~= "resman" then
  return require("resman")
end

-- This has a say in how the other files are loaded.
local interpret = require("resman.support.interpret")
require("resman.support.globals")()
interpret(debug.getinfo(1, "f").func)

local assets = require("resman.manager.assets")
local builtin = require("resman.loading.builtin")
local check = require("resman.support.check")
local context_maker = require("resman.loading.context")
local formats = require("resman.formats")
local handles = require("resman.manager.handles")
local hooks_for = require("resman.manager.hooks")
local late = require("resman.support.late")
local native = require("resman.core")
local options = require("resman.manager.options")

---Fields and methods that begin with `_` are shared by resman's own modules, and are no interface.
---@class resman.Manager
---@field assets table the mounted files as a tree of values
---@field _core resman.Core
---@field _options table
---@field _is_closed boolean
---@field _loaders table<string, resman.Loader[]> by type, oldest first
---@field _choices_forgotten integer how often a loader or an id has changed
---@field _unread_heads integer how often a read error has kept a file from a `detect`
---@field _groups table<string, resman.Group>
---@field _callbacks table<string, (resman.Callback|false)[]> by id
---@field _due resman.Due
---@field _listeners resman.Listeners
---@field _new_context fun(): resman.Context
---@field _suspending_index function
---@field _forget_assets fun()
local Manager = {}
local manager_meta = { __index = Manager, __name = "resman.Manager" }

for _, methods in ipairs({
  options.methods,
  builtin.methods,
  require("resman.loading.choice").methods,
  require("resman.loading.register"),
  require("resman.loading.tags"),
  require("resman.manager.callbacks"),
  require("resman.manager.fetch"),
  require("resman.manager.files"),
  require("resman.manager.ids"),
  require("resman.manager.log"),
  require("resman.manager.mounts"),
  require("resman.manager.put"),
  require("resman.manager.request"),
  require("resman.manager.running"),
  require("resman.mods"),
  require("resman.patch"),
  { group = late("resman.manager.group", "group"), why = late("resman.manager.why", "why") },
}) do
  for name, method in pairs(methods) do
    Manager[name] = method
  end
end
check.guard_methods(Manager, manager_meta, "a manager", "rm")
manager_meta.__close = Manager.close

local resman = {
  ---What `null` in JSON becomes.
  null = native.null,
  ---@type fun(): resman.Compound
  compound = late("resman.compound"),
}

---@param rm resman.Manager
---@param given resman.Options
---@param mounts string[]
local function set_up(rm, given, mounts)
  rm._core.set_limits(rm._options.limits)
  for _, name in ipairs({ "get", "request", "create" }) do
    rm[name] = rm._core.with_fast_hits(rm, Manager[name])
  end
  rm._new_context = context_maker(rm)
  rm.assets, rm._forget_assets = assets.new(rm)
  handles.add_methods(rm)
  builtin.register(rm)
  for _, register in ipairs(formats) do
    register(rm)
  end
  rm:configure({ types = given.types, reload = given.reload })
  for _, source in ipairs(mounts) do
    local ok, message = rm:mount(source)
    if not ok then
      check.misuse("%s", message)
    end
  end
end

---Makes a manager. A mount that fails, or an unknown option, raises.
---@param given? resman.Options
---@return resman.Manager
function resman.new(given)
  given = given == nil and {} or given --[[@as resman.Options]]
  local chosen, mounts = options.read(given)
  local rm = setmetatable({
    _options = chosen,
    _is_closed = false,
    _loaders = {},
    _choices_forgotten = 0,
    _unread_heads = 0,
    _groups = {},
    _callbacks = {},
    _due = {},
    _listeners = {},
  }, manager_meta)
  rm._core = native.new(hooks_for(rm), chosen.threads or -1)
  local ok, problem = pcall(set_up, rm, given, mounts)
  if not ok then
    rm:close()
    error(problem, 0)
  end
  return rm
end

---@type resman.Manager?
local shared

---The shared manager, with the working directory mounted. After it is closed, a new one.
---@return resman.Manager
function resman.default()
  if not shared or shared._is_closed then
    shared = resman.new({ "." })
  end
  return shared
end

return resman
