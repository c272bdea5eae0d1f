-- The methods of the `mod` that a script is called with. Each notes in the run what it has looked
-- at, so that script.lua can tell whether a new run would see the same.
local additions = require("resman.mods.additions")
local check = require("resman.support.check")
local environment = require("resman.mods.environment")
local exports = require("resman.mods.exports")
local failure = require("resman.support.failure")
local manifests = require("resman.mods.manifest")
local new_sandbox = require("resman.mods.sandbox")
local settings = require("resman.mods.settings")
local version = require("resman.mods.version")

local unwrap = failure.unwrap

---What a mod's script is called with.
---@class resman.ModScript
---@field id string
---@field version? string
---@field settings table
---@field register fun(self: resman.ModScript, type: string, definition: resman.Definition): fun()
---@field register_tag fun(self: resman.ModScript, tag: string, handler: resman.TagHandler): fun()
---@field patch fun(self: self, name: string, edit: resman.Patch, how?: resman.PatchOptions): fun()
---@field list fun(self: resman.ModScript, glob: string): string[]?, string?, resman.Code?
---@field read fun(self: resman.ModScript, name: string): string?, string?, resman.Code?
---@field require fun(self: resman.ModScript, name: string): any
---@field import fun(self: resman.ModScript, id: string): any

local methods = {}

---Each function here takes the resman.ModRun in place of `self`.
local actions = {}

---Gives a table the methods, which act on the run that `run_of` gives.
---@param face table
---@param run_of fun(): resman.ModRun
---@return table face
function methods.add(face, run_of)
  for name, action in pairs(actions) do
    face[name] = function(self, ...)
      local run = run_of()
      if not rawequal(self, face) then
        check.misuse("a mod's methods are called with a colon, as in mod:%s(...)", name)
      elseif run.is_stopped then
        check.misuse("the mod %s is unloaded", run.manifest.id)
      end
      run.rm:_check_open()
      return action(run, ...)
    end
  end
  return face
end

---@param run resman.ModRun
---@return resman.Sandbox
function methods.sandbox_of(run)
  if not run.sandbox then
    local manifest = run.manifest
    run.sandbox = new_sandbox(run.rm, manifest.id, environment.new(run.env))
    run.face = methods.add({
      id = manifest.id,
      version = manifest.version,
      settings = settings.merge(run.rm, run.settings),
    }, function()
      return run
    end)
  end
  return run.sandbox
end

for name, add in pairs(additions) do
  actions[name] = function(run, ...)
    return add(run, methods.sandbox_of(run), ...)
  end
end

---What `rm:list` would give if the mods after this one were not there yet.
---@param run resman.ModRun
---@param glob string
---@return string[]? names
---@return string? message
---@return string? code
function methods.list_so_far(run, glob)
  local rm, rank = run.rm, run.mod.owner.rank
  local all, message, code = rm:list(glob)
  if not all then
    return nil, message, code
  end
  local function is_below(key)
    local mount = rm._mounts[key]
    return not (mount and mount.owner and mount.owner.rank > rank)
  end
  local function is_there(name)
    if is_below(rm._core.peek_file(name)) then
      return true
    end
    for key in pairs(rm._mounts) do
      if is_below(key) and select(2, rm._core.peek_file(name, key)) == name then
        return true
      end
    end
  end
  local found = {}
  for _, name in ipairs(all) do
    found[#found + 1] = is_there(name) and name or nil
  end
  return found
end

---@param run resman.ModRun
function actions.list(run, glob)
  if not run.is_starting then
    return run.rm:list(glob)
  end
  local found, message, code = methods.list_so_far(run, glob)
  if not found then
    return nil, message, code
  end
  run.listings[glob] = table.concat(found, "\0")
  return found
end

---@param run resman.ModRun
---@param file string normalised
---@return string? bytes
---@return string? spelling_or_message
---@return string? code
local function read_own(run, file)
  local core = run.rm._core
  local bytes, spelling, code = core.read_file(file, run.mod.mount)
  run.sums[file] = manifests.sum(core, bytes)
  run.mod.seen[file] = run.sums[file]
  if code == "not_found" then
    return nil, "the mod has no file " .. file, code
  end
  return bytes, spelling, code
end

---@param run resman.ModRun
function actions.read(run, name)
  check.string(name, "the name")
  local file, message, code = run.rm._core.normalise(name)
  local bytes
  if file then
    run.rm._core.find_file(file) -- has a load that is running watch it
    bytes, message, code = read_own(run, file)
  end
  if not bytes then
    return nil, message, code
  end
  return bytes
end

---@param run resman.ModRun
---@param file string
---@param chunk function
---@return any value what it returned
function methods.run_module(run, file, chunk)
  local entry = {}
  run.modules[file] = entry
  local ok, value = pcall(run.sandbox:guard(chunk), run.face)
  if not ok then
    run.modules[file] = nil
    error(value, 0)
  end
  entry.value = value == nil or value
  return value
end

---@param run resman.ModRun
function actions.require(run, name)
  check.string(name, "the name")
  local is_path = name:find("[/\\]") ~= nil
  local stem = name:match("^(.*)%.lua$") or is_path and name or name:gsub("%.", "/")
  local file = unwrap(run.rm._core.normalise(stem .. ".lua"))
  local bytes
  if not run.modules[file] then
    local spelling, code
    bytes, spelling, code = read_own(run, file)
    if not bytes then
      failure.raise(check.blame(spelling --[[@as string]]), code)
    end
    file = spelling or file
  end
  if not run.modules[file] then
    methods.run_module(
      run,
      file,
      unwrap(methods.sandbox_of(run):compile(bytes --[[@as string]], file))
    )
  elseif run.modules[file].value == nil then
    failure.raise(check.blame(file .. " requires itself, or something that requires it"), "cycle")
  end
  return run.modules[file].value
end

---@param run resman.ModRun
---@param id string
---@return resman.ModRun|false|nil other false if it is absent, and nil if the manifest omits it
function methods.find_import(run, id)
  local other = run.rm._mods_by_id[id]
  for _, key in ipairs({ "requires", "optional" }) do
    for _, relation in ipairs(run.manifest[key]) do
      if relation.id == id then
        return other ~= nil
          and other.owner.rank < run.mod.owner.rank
          and version.is_in(relation.range, other.manifest.version)
          and other.run
      end
    end
  end
end

---@param run resman.ModRun
function actions.import(run, id)
  check.string(id, "the id")
  local other = methods.find_import(run, id)
  if other == nil then
    local format = 'to import the mod %s, name it under "requires" or "optional" in mod.json'
    failure.raise(check.blame(format:format(id)), "denied")
  end
  run.imports[id] = other
  if not other then
    return nil
  elseif run.is_starting then
    exports.note_import(run, other)
  end
  return other.result
end

return methods
