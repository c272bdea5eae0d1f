-- A *run* is one execution of a mod's script, with all that it has added and looked at. This file
-- starts and stops runs, and tells whether a new one would see anything else than the old one did.
local exports = require("resman.mods.exports")
local failure = require("resman.support.failure")
local manifests = require("resman.mods.manifest")
local methods = require("resman.mods.methods")
local settings = require("resman.mods.settings")

---@class resman.ModRun
---@field rm resman.Manager
---@field mod resman.LoadedMod
---@field manifest resman.Manifest
---@field env table
---@field settings table as it was given them; the script has a copy
---@field chunk? function until it has started
---@field sandbox? resman.Sandbox made when there is code to run
---@field face? resman.ModScript the script's `mod`, made with the sandbox
---@field result any of the script
---@field is_starting? boolean
---@field is_stopped? boolean
---@field undos table<function, true>
---@field counts table<string, integer> of the additions in force, by name
---@field totals table<string, integer> how many count towards the limit, by kind
---@field modules table<string, { value: any }> by file; without a value while one runs
---@field sums table<string, string|false> of the own files that it has read
---@field listings table<string, string> what each glob gave while it started
---@field imports table<string, resman.ModRun|false> by id

local script = {}

---Compiles the script, and raises if that fails.
---@param mod resman.LoadedMod
---@param manifest resman.Manifest
---@return resman.ModRun
function script.prepare(mod, manifest)
  local given = mod.options.settings and mod.options.settings[manifest.id]
  local run = { rm = mod.rm, mod = mod, manifest = manifest, env = {} }
  run.undos, run.counts, run.totals, run.modules = {}, {}, {}, {}
  run.sums, run.listings, run.imports = {}, {}, {}
  run.settings = settings.merge(mod.rm, manifest.settings, given)
  for name, value in pairs(mod.options.env or {}) do
    run.env[name] = value
  end
  if manifest.script then
    run.chunk = failure.unwrap(methods.sandbox_of(run):compile(manifest.script, manifest.main))
  end
  return run
end

---Runs the script, and raises if that fails.
---@param run resman.ModRun
function script.start(run)
  local chunk = run.chunk
  if chunk then
    run.chunk, run.is_starting = nil, true
    local ok, result = pcall(methods.run_module, run, run.manifest.main, chunk)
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
    if methods.find_import(run, id) ~= other then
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
    if table.concat(methods.list_so_far(run, glob) or {}, "\0") ~= listing then
      return false
    end
  end
  return is_subset(manifest.sums, run.manifest.sums)
    and is_subset(env, run.env)
    and is_subset(run.env, env)
    and settings.are_equal(run.settings, settings.merge(run.rm, manifest.settings, given))
    and not exports.has_strays(run)
    and not script.is_outdated(run)
end

return script
