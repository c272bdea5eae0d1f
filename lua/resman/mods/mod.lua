-- One mod: loading it, what its script can do, and undoing all of that.
local check = require("resman.support.check")
local environment = require("resman.mods.environment")
local failure = require("resman.support.failure")
local new_sandbox = require("resman.mods.sandbox")

local unwrap = failure.unwrap

---What a mod's script is called with.
---@class resman.ModScript
---@field id string
---@field version? string
---@field register fun(self: resman.ModScript, type: string, definition: resman.Definition): fun()
---@field register_tag fun(self: resman.ModScript, tag: string, handler: resman.TagHandler): fun()
---@field patch fun(self: resman.ModScript, name: string, edit: resman.Patch): fun()
---@field list fun(self: resman.ModScript, glob: string): string[]?, string?, resman.Code?
---@field require fun(self: resman.ModScript, name: string): any

---What the game gets. It is another table than the script's, which the script could change.
---@class resman.Mod: resman.ModScript
---@field source string
---@field requires string[]
---@field unload fun(self: resman.Mod): true

---@class resman.LoadedMod
---@field rm resman.Manager
---@field manifest resman.Manifest
---@field sandbox resman.Sandbox
---@field rank integer of its patches
---@field mount? integer
---@field undos table<function, true>
---@field counts table<string, integer> of additions, by name
---@field modules table<string, { value: any }> by file; without a value while one runs
---@field script resman.ModScript
---@field public resman.Mod

local module = {}

---Each function here takes the resman.LoadedMod in place of `self`.
local actions = {}

-- Each addition under one name makes the next slower, so an endless loop of them would crawl.
local MOST_OF_A_NAME = 100

---Keeps what undoes an addition for when the mod is unloaded.
---@param mod resman.LoadedMod
---@param name string the type, tag or file
---@param undo function
---@return function undo for the mod itself
local function remember(mod, name, undo)
  local function forget()
    if mod.undos[undo] then
      mod.undos[undo], mod.counts[name] = nil, mod.counts[name] - 1
      undo()
    end
  end
  mod.undos[undo], mod.counts[name] = true, (mod.counts[name] or 0) + 1
  if mod.counts[name] > MOST_OF_A_NAME then
    forget()
    local message = ("the mod adds to %s more than %d times"):format(name, MOST_OF_A_NAME)
    failure.raise(check.blame(message), "limit")
  end
  return forget
end

---@param mod resman.LoadedMod
function actions.register(mod, type_name, definition)
  check.table(definition, "the definition")
  local sandbox, guarded = mod.sandbox, {}
  for key, value in pairs(definition) do
    if key == "load" or key == "detect" or key == "unload" or key == "in_use" then
      check.callable(value, key)
      value = key == "load" and sandbox:guard_loader(value) or sandbox:guard(value)
    elseif key == "methods" then
      check.table(value, key)
      local methods = {}
      for name, method in pairs(value) do
        check.callable(method, "the method " .. tostring(name))
        methods[name] = sandbox:guard(method)
      end
      value = methods
    end
    guarded[key] = value
  end
  return remember(mod, type_name, mod.rm:register(type_name, guarded))
end

---@param mod resman.LoadedMod
function actions.register_tag(mod, tag, handler)
  check.callable(handler, "the handler")
  return remember(mod, tag, mod.rm:register_tag(tag, mod.sandbox:guard(handler)))
end

---@param mod resman.LoadedMod
function actions.patch(mod, name, edit)
  check.callable(edit, "the patch")
  return remember(mod, name, unwrap(mod.rm:_patch(name, mod.sandbox:guard(edit), mod.rank)))
end

---@param mod resman.LoadedMod
function actions.list(mod, glob)
  return mod.rm:list(glob)
end

---@param mod resman.LoadedMod
---@param file string
---@param chunk function
---@return any value what it returned, or true
local function run_module(mod, file, chunk)
  local entry = {}
  mod.modules[file] = entry
  local ok, value = pcall(mod.sandbox:guard(chunk), mod.script)
  if not ok then
    mod.modules[file] = nil
    error(value, 0)
  end
  entry.value = value == nil or value
  return entry.value
end

---@param mod resman.LoadedMod
function actions.require(mod, name)
  check.string(name, "the name")
  local core, is_path = mod.rm._core, name:find("[/\\]") ~= nil
  local stem = name:match("^(.*)%.lua$") or is_path and name or name:gsub("%.", "/")
  local file = unwrap(core.normalise(stem .. ".lua"))
  local bytes
  if not mod.modules[file] then
    local spelling, code
    bytes, spelling, code = core.read_file(file, mod.mount)
    if code == "not_found" then
      failure.raise(check.blame("the mod has no file " .. file), code)
    end
    bytes, file = unwrap(bytes, spelling, code), spelling or file
  end
  local entry = mod.modules[file]
  if not entry then
    return run_module(mod, file, unwrap(mod.sandbox:compile(bytes, file)))
  elseif entry.value == nil then
    failure.raise(check.blame(file .. " requires itself, or something that requires it"), "cycle")
  end
  return entry.value
end

---@param mod resman.LoadedMod
---@return table
local function new_face(mod)
  local face = { id = mod.manifest.id, version = mod.manifest.version }
  for name, action in pairs(actions) do
    face[name] = function(self, ...)
      if not rawequal(self, face) then
        check.misuse("a mod's methods are called with a colon, as in mod:%s(...)", name)
      elseif mod.sandbox.is_closed then
        check.misuse("the mod %s is unloaded", mod.manifest.id)
      end
      mod.rm:_check_open()
      return action(mod, ...)
    end
  end
  return face
end

---Unloads the mods that require this one first.
---@param mod resman.LoadedMod
local function unload(mod)
  local rm = mod.rm
  if mod.sandbox.is_closed then
    return
  end
  mod.sandbox.is_closed = true
  local dependents = {}
  for i = #rm._mods, 1, -1 do
    local other = rm._mods[i]
    for _, id in ipairs(other.manifest.requires) do
      dependents[#dependents + 1] = id == mod.manifest.id and other or nil
    end
    if other == mod then
      table.remove(rm._mods, i)
    end
  end
  for _, dependent in ipairs(dependents) do
    unload(dependent)
  end
  local undos = mod.undos
  mod.undos = {}
  if rm._is_closed then
    return
  end
  for undo in pairs(undos) do
    undo()
  end
  if mod.mount then
    rm:_unmount(mod.mount)
  end
end

---@param mod resman.LoadedMod
local function start(mod)
  local rm, manifest = mod.rm, mod.manifest
  local chunk = manifest.script and unwrap(mod.sandbox:compile(manifest.script, manifest.main))
  manifest.script = nil
  mod.mount = unwrap(rm:_mount(manifest.source, { unwrap = true, contained = true, is_mod = true }))
  if chunk then
    run_module(mod, manifest.main, chunk)
  end
  table.insert(rm._mods, mod)
end

---Loads a mod whose requirements are met.
---@param rm resman.Manager
---@param manifest resman.Manifest
---@param env table?
---@return resman.Mod? mod
---@return string? message
---@return string? code
function module.load(rm, manifest, env)
  rm._mods = rm._mods or {}
  local sandbox = new_sandbox(rm, manifest.id, environment.new(env))
  local mod = { rm = rm, manifest = manifest, sandbox = sandbox }
  mod.undos, mod.counts, mod.modules = {}, {}, {}
  mod.rank, mod.script, mod.public = rm:_next_patch_rank(), new_face(mod), new_face(mod)
  mod.public.source, mod.public.requires = manifest.source, {}
  for i, id in ipairs(manifest.requires) do
    mod.public.requires[i] = id
  end
  function mod.public.unload()
    unload(mod)
    return true
  end
  local ok, problem = pcall(start, mod)
  if not ok then
    unload(mod)
    return nil, failure.parse(problem)
  end
  return mod.public
end

return module
