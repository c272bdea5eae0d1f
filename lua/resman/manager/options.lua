-- A manager's options: their defaults and checks, and handing them to the core.
local builtin = require("resman.loading.builtin")
local check = require("resman.support.check")

---@class resman.TypeOptions
---@field budget? number|false bytes
---@field orphan_ttl? number|false seconds
---@field fallback? string|false the name whose data stands in for a resource that fails
---@field root? string for `sprite`: where includes are looked for first

---@class resman.Limits
---@field file_bytes? number
---@field image_pixels? number
---@field cells? number
---@field steps? number
---@field nesting? integer
---@field depth? integer
---@field mount_depth? integer
---@field name_bytes? integer
---@field mod_instructions? number
---@field mod_bytes? number

---What `configure` can change. `false` takes a budget away.
---@class resman.Settings
---@field orphan_ttl? number seconds
---@field budget? number|false bytes
---@field types? table<string, resman.TypeOptions>
---@field frame_time? number seconds
---@field watch? boolean
---@field reload? "blocking"|"background"

---@class resman.Options: resman.Settings
---@field [integer] string folders and archives to mount; later ones win
---@field threads? integer
---@field clock? fun(): number
---@field strict? boolean
---@field trace? boolean
---@field limits? resman.Limits
---@field log? fun(level: "warning"|"error", message: string)

local options = {}

---@class resman.Manager
local Manager = {}
options.methods = Manager

local DEFAULT_LIMITS = {
  file_bytes = 512 * 1024 * 1024,
  image_pixels = 16384 * 16384,
  cells = 1024 * 1024,
  steps = 1000000,
  nesting = 200,
  depth = 64,
  mount_depth = 8,
  name_bytes = 4096,
  mod_instructions = 100000000,
  mod_bytes = 256 * 1024 * 1024,
}

---@param check_value fun(value: any, what: string)
---@return fun(value: any, what: string)
local function or_false(check_value)
  return function(value, what)
    if value ~= false then
      check_value(value, what)
    end
  end
end

---@param lowest integer
---@param highest integer
---@return fun(value: any, what: string)
local function integer_within(lowest, highest)
  return function(value, what)
    check.integer(value, what, lowest, highest)
  end
end

-- Code recurses as deep as `nesting` and `depth` allow, so the stack puts a bound on both.
local LIMITS = {
  file_bytes = check.amount,
  image_pixels = check.amount,
  cells = check.amount,
  steps = check.amount,
  nesting = integer_within(1, 1000),
  depth = integer_within(1, 1000),
  mount_depth = integer_within(0, 1000),
  name_bytes = integer_within(1, 1024 * 1024),
  mod_instructions = check.amount,
  mod_bytes = check.amount,
}

local TYPE_OPTIONS = {
  budget = or_false(check.amount),
  orphan_ttl = or_false(check.amount),
  fallback = or_false(check.string),
  root = check.string,
}

local SETTINGS = {
  orphan_ttl = check.amount,
  budget = or_false(check.amount),
  frame_time = check.amount,
  watch = check.boolean,
  reload = function(mode, what)
    if mode ~= "blocking" and mode ~= "background" then
      check.misuse('%s must be "blocking" or "background", got %s', what, tostring(mode))
    end
  end,
  types = function(types, what)
    check.table(types, what)
    for name, type_options in pairs(types) do
      check.string(name, "a key of types")
      check.options(type_options, TYPE_OPTIONS, "types." .. name)
      if type_options.root and not builtin.traits(name).root then
        check.misuse("types.%s: only %s has a root", name, builtin.types_with("root"))
      end
    end
  end,
}

local OPTIONS = {
  threads = integer_within(0, 1024),
  clock = check.callable,
  strict = check.boolean,
  trace = check.boolean,
  log = check.callable,
  limits = function(limits)
    check.options(limits, LIMITS, "limits")
  end,
}
for key, check_value in pairs(SETTINGS) do
  OPTIONS[key] = check_value
end
options.checks = OPTIONS

---@param into table
---@param from table?
---@return table into
local function overlay(into, from)
  for key, value in pairs(from or {}) do
    into[key] = value
  end
  return into
end

---Checks what `resman.new` was given.
---@param given resman.Options
---@return table chosen every option but `types`, with the defaults filled in
---@return string[] mounts
function options.read(given)
  check.table(given, "the options")
  local mounts, named = {}, overlay({}, given)
  for i, source in ipairs(given) do
    check.string(source, "a mount")
    mounts[i], named[i] = source, nil
  end
  check.options(named, OPTIONS, "options")
  local chosen = overlay({ orphan_ttl = 30, frame_time = 0.004 }, named)
  chosen.limits = overlay(overlay({}, DEFAULT_LIMITS), named.limits)
  chosen.types = {}
  return chosen, mounts
end

---@param rm resman.Manager
---@param name string|false|nil
---@param what string
---@return string
local function normal_name(rm, name, what)
  local normal, message = rm._core.normalise(name or "")
  return normal or check.misuse("%s: %s", what, message)
end

---Tells the core of a type's options and loaders.
---@param name string
function Manager:_configure_type(name)
  local chosen = self._options.types[name] or {}
  self._core.configure_type({
    name = name,
    orphan_ttl = chosen.orphan_ttl or -1,
    budget = chosen.budget or math.huge,
    fallback = normal_name(self, chosen.fallback, "fallback"),
    root = normal_name(self, chosen.root or builtin.traits(name).root, "root"),
    has_loader = self._loaders[name] ~= nil,
  })
end

---Changes budgets, idle times, `frame_time`, `watch` and `reload`. What is not named stays.
---@param settings resman.Settings
function Manager:configure(settings)
  self:_check_open()
  check.options(settings, SETTINGS, "configure")
  for name, type_options in pairs(settings.types or {}) do
    normal_name(self, type_options.fallback, "types." .. name .. ".fallback")
    normal_name(self, type_options.root, "types." .. name .. ".root")
  end
  local chosen = self._options
  for key, value in pairs(settings) do
    chosen[key] = key == "types" and chosen.types or value
  end
  for name, type_options in pairs(settings.types or {}) do
    chosen.types[name] = overlay(chosen.types[name] or {}, type_options)
    if self._loaders[name] then
      self:_configure_type(name)
    end
  end
  self._core.configure({
    orphan_ttl = chosen.orphan_ttl,
    budget = chosen.budget or math.huge,
    strict = chosen.strict,
    clock = chosen.clock,
    trace = chosen.trace,
    watch = chosen.watch,
    reloads_in_background = chosen.reload == "background",
  })
  -- Lua 5.4's stand-alone interpreter starts in generational mode, whose collections stop the game.
  if settings.reload == "background" and _VERSION == "Lua 5.4" then
    collectgarbage("incremental")
  end
end

return options
