-- One run of a mod's script: what it can do, and undoing all of that. A run also notes what it has
-- looked at, so that it can be kept for as long as a new one would see the same.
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

---@class resman.ModRun
---@field rm resman.Manager
---@field mod resman.LoadedMod
---@field manifest resman.Manifest
---@field env table
---@field settings table as it was given them; the script has a copy
---@field chunk? function until it has started
---@field sandbox? resman.Sandbox made when there is code to run
---@field face? resman.ModScript likewise
---@field result any of the script
---@field is_starting? boolean
---@field is_stopped? boolean
---@field undos table<function, true>
---@field counts table<string, integer> of the additions in force, by name
---@field names table<string, integer> how many names it has ever added to, by kind
---@field modules table<string, { value: any }> by file; without a value while one runs
---@field sums table<string, string|false> of the own files that it has read
---@field listings table<string, string> what each glob gave while it started
---@field imports table<string, resman.ModRun|false> by id

local script = {}

---Each function here takes the resman.ModRun in place of `self`.
local actions = {}

-- Each addition makes the next slower, so an endless loop of them would crawl for hours before it
-- ran out of instructions.
local MOST_OF_A_NAME = 100
local MOST_NAMES = { types = 1000, globs = 1000, tags = 10000, files = 20000 }

---Makes a face's methods act on the run that `run_of` gives.
---@param face table
---@param run_of fun(): resman.ModRun
---@return table face
function script.add_methods(face, run_of)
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
local function sandbox_of(run)
  if not run.sandbox then
    local manifest = run.manifest
    run.sandbox = new_sandbox(run.rm, manifest.id, environment.new(run.env))
    run.face = script.add_methods({
      id = manifest.id,
      version = manifest.version,
      settings = settings.merge(run.rm, run.settings),
    }, function()
      return run
    end)
  end
  return run.sandbox
end

---Makes an addition if the limits allow, and keeps what undoes it for when the run stops.
---@param run resman.ModRun
---@param kind "types"|"globs"|"tags"|"files"
---@param name any
---@param add fun(): function
---@return function undo for the mod itself
local function remember(run, kind, name, add)
  local count, names = run.counts[name], run.names[kind] or 0
  if count == MOST_OF_A_NAME then
    local message = ("the mod adds to %s more than %d times"):format(name, MOST_OF_A_NAME)
    failure.raise(check.blame(message), "limit")
  elseif not count and names == MOST_NAMES[kind] then
    run.rm._core.stop_meter("additions")
    failure.raise(check.blame(("the mod adds to more than %d %s"):format(names, kind)), "limit")
  end
  local undo = add()
  run.undos[undo], run.counts[name] = true, (count or 0) + 1
  run.names[kind] = count and names or names + 1
  return function()
    if run.undos[undo] then
      run.undos[undo], run.counts[name] = nil, run.counts[name] - 1
      undo()
    end
  end
end

---@param run resman.ModRun
function actions.register(run, type_name, definition)
  check.table(definition, "the definition")
  local sandbox, guarded = sandbox_of(run), {}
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
  return remember(run, "types", type_name, function()
    return run.rm:_register(type_name, guarded, run.mod.owner)
  end)
end

---@param run resman.ModRun
function actions.register_tag(run, tag, handler)
  check.callable(handler, "the handler")
  return remember(run, "tags", tag, function()
    return run.rm:_register_tag(tag, sandbox_of(run):guard(handler), run.mod.owner)
  end)
end

---@param run resman.ModRun
function actions.patch(run, name, edit, options)
  check.callable(edit, "the patch")
  check.string(name, "the name")
  return remember(run, name:find("*", 1, true) and "globs" or "files", name, function()
    return unwrap(run.rm:_patch(name, sandbox_of(run):guard(edit), options, run.mod.owner))
  end)
end

---What `rm:list` would give if the mods after this one were not there yet.
---@param run resman.ModRun
---@param glob string
---@return string[]? names
---@return string? message
---@return string? code
local function list_so_far(run, glob)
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
  local found, message, code = list_so_far(run, glob)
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
local function run_module(run, file, chunk)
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
    run_module(run, file, unwrap(sandbox_of(run):compile(bytes --[[@as string]], file)))
  elseif run.modules[file].value == nil then
    failure.raise(check.blame(file .. " requires itself, or something that requires it"), "cycle")
  end
  return run.modules[file].value
end

---@param run resman.ModRun
---@param id string
---@return resman.ModRun|false|nil other false if it is absent, and nil if the manifest omits it
local function find_import(run, id)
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
  local other = find_import(run, id)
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

---Compiles the script, and raises if that fails.
---@param mod resman.LoadedMod
---@param manifest resman.Manifest
---@return resman.ModRun
function script.prepare(mod, manifest)
  local given = mod.options.settings and mod.options.settings[manifest.id]
  local run = { rm = mod.rm, mod = mod, manifest = manifest, env = {} }
  run.undos, run.counts, run.names, run.modules = {}, {}, {}, {}
  run.sums, run.listings, run.imports = {}, {}, {}
  run.settings = settings.merge(mod.rm, manifest.settings, given)
  for name, value in pairs(mod.options.env or {}) do
    run.env[name] = value
  end
  if manifest.script then
    run.chunk = unwrap(sandbox_of(run):compile(manifest.script, manifest.main))
  end
  return run
end

---Runs the script, and raises if that fails.
---@param run resman.ModRun
function script.start(run)
  local chunk = run.chunk
  if chunk then
    run.chunk, run.is_starting = nil, true
    local ok, result = pcall(run_module, run, run.manifest.main, chunk)
    exports.note_end(run)
    if not ok then
      error(result, 0)
    end
    run.result, run.is_starting = result, false
  end
end

---@param run resman.ModRun
function script.stop(run)
  local undos = run.undos
  run.undos, run.is_stopped = {}, true
  exports.note_stop(run)
  if run.sandbox then
    run.sandbox.is_closed = true
  end
  for undo in pairs(run.rm._is_closed and {} or undos) do
    undo()
  end
end

---Whether it must run again for other mods' sake: one that it imported has come, gone or run again,
---or its own exports are spoiled.
---@param run resman.ModRun
---@return boolean
function script.is_outdated(run)
  for id, other in pairs(run.imports) do
    if find_import(run, id) ~= other then
      return true
    end
  end
  return exports.are_spoiled(run)
end

---@param a table
---@param b table
---@return boolean
local function is_subset(a, b)
  for key, value in pairs(a) do
    if not rawequal(b[key], value) then
      return false
    end
  end
  return true
end

---Whether a new run would be given, and would find, all the same as this one did.
---@param run resman.ModRun
---@param manifest resman.Manifest as it is now
---@return boolean
function script.is_current(run, manifest)
  local core, options = run.rm._core, run.mod.options
  local env, given = options.env or {}, options.settings and options.settings[manifest.id]
  for file, sum in pairs(run.sums) do
    if manifests.sum(core, (core.read_file(file, run.mod.mount))) ~= sum then
      return false
    end
  end
  for glob, listing in pairs(run.listings) do
    if table.concat(list_so_far(run, glob) or {}, "\0") ~= listing then
      return false
    end
  end
  return is_subset(manifest.sums, run.manifest.sums)
    and is_subset(env, run.env)
    and is_subset(run.env, env)
    and settings.are_equal(run.settings, settings.merge(run.rm, manifest.settings, given))
    and exports.are_fresh(run)
    and not script.is_outdated(run)
end

return script
