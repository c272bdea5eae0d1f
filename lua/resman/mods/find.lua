-- Finding the mods in a folder. Nothing that could be meant for one is passed over in silence.
local manifests = require("resman.mods.manifest")
local names = require("resman.support.names")
local new_sandbox = require("resman.mods.sandbox")
local order = require("resman.mods.order")
local set_of = require("resman.support.set_of")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.ModFacts
---@field source string
---@field id string
---@field name? string
---@field description? string
---@field version? string
---@field requires string[] ids
---@field optional string[]
---@field conflicts string[]

---@class resman.FoundMod: resman.ModFacts
---@field settings table the defaults
---@field manifest table all of mod.json, with the `id` filled in
---@field problem? string why it cannot be loaded
---@field code? resman.Code

local find = {}

local FOREIGN_ARCHIVES = set_of("rar tar gz tgz bz2 tbz2 xz txz zst lz lzma lzh cab ace arj zipx")

---What players, games and their systems keep beside mods on purpose.
local NOTES = set_of([[
  txt md rtf pdf html htm url lnk log json ini cfg toml yaml yml xml db png jpg jpeg gif
  disabled off bak old]])

---Like `manifests.read`, but it says what to do about an archive that resman has no reader for.
---@param core resman.Core
---@param source string
---@return resman.Manifest
function find.read(core, source)
  local manifest = manifests.read(core, source)
  local extension = manifest.code == "invalid" and source:lower():match("%.(%w+)$")
  if FOREIGN_ARCHIVES[extension] and core.is_archive(source) and not manifest.levels[1] then
    local format = "a .%s archive cannot be read; unpack it, or make a zip of it"
    manifest.problem = format:format(extension)
  end
  return manifest
end

---@param name string of a file in the folder
---@return boolean is_mod
---@return string? warning
local function judge_file(name)
  local lower = name:lower()
  local extension = lower:match("%.([^.]*)$")
  if names.is_archive(name) or FOREIGN_ARCHIVES[extension] then
    return true
  elseif lower == "mod.json" or extension == "lua" then
    return false, "a mod's files belong in a folder of its own"
  elseif NOTES[extension] or lower:find("^readme") or lower:find("^licen[cs]e") then
    return false
  end
  return false, "a mod is a folder, or an archive with a name such as mod.zip"
end

---The folders and archives in a folder, by name.
---@param rm resman.Manager
---@param folder string
---@return string[]? sources
---@return string? message
---@return string? code
function find.sources(rm, folder)
  local core = rm._core
  local mount, message, code = core.open_mount(folder)
  if not mount then
    return nil, message, code
  end
  local files, folders, why = core.entries("", mount)
  core.close_mount(mount)
  if not files then
    return nil, folders, why
  end
  for name in pairs(folders) do
    files[name] = true
  end
  local sources = {}
  for _, name in ipairs(sorted_keys(files)) do
    local source, is_mod, warning = folder:gsub("/+$", "") .. "/" .. name, false, nil
    if folders[name] ~= nil then
      is_mod = not names.is_hidden(name)
    elseif not names.is_hidden(name) then
      is_mod, warning = judge_file(name)
    end
    sources[#sources + 1] = is_mod and source or nil
    if warning then
      rm:_log("warning", ("%s is passed over: %s"):format(source, warning))
    end
  end
  return sources
end

---@param rm resman.Manager
---@param manifest resman.Manifest
---@return resman.FoundMod
local function describe(rm, manifest)
  local entry = manifests.show(manifest, { problem = manifest.problem, code = manifest.code })
  entry.settings, entry.manifest = manifest.settings, manifest.fields
  entry.manifest.id = manifest.id
  if manifest.script and not manifest.problem then
    local _, message, code = new_sandbox(rm, nil, {}):compile(manifest.script, manifest.main)
    entry.problem, entry.code = message and (message:gsub("^%[mod %] ", "")), code
  end
  return entry
end

---@param rm resman.Manager
---@param folder string
---@return resman.FoundMod[]? entries
---@return string? message
---@return string? code
function find.entries(rm, folder)
  local sources, message, code = find.sources(rm, folder)
  if not sources then
    return nil, message, code
  end
  local all, entries = {}, {}
  for i, source in ipairs(sources) do
    all[i] = find.read(rm._core, source)
    manifests.close(rm._core, all[i])
  end
  local newest, warnings = order.newest(all)
  for _, warning in ipairs(warnings) do
    rm:_log("warning", warning)
  end
  for i, manifest in ipairs(newest) do
    entries[i] = describe(rm, manifest)
  end
  return entries
end

return find
