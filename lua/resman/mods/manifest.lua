-- Opens a mod and reads its mod.json and its script, without mounting or running anything.
local failure = require("resman.support.failure")
local names = require("resman.support.names")
local read_mod_json = require("resman.mods.mod_json")
local sorted_keys = require("resman.support.sorted_keys")
local wrapper = require("resman.manager.wrapper")

local unwrap = failure.unwrap

---Another mod that a manifest names.
---@class resman.Relation
---@field id string
---@field range? string

---@class resman.Manifest
---@field source string
---@field id string
---@field name? string
---@field description? string
---@field version? string
---@field requires resman.Relation[]
---@field optional resman.Relation[]
---@field conflicts resman.Relation[]
---@field settings table
---@field main string
---@field fields table all of mod.json
---@field script? string the bytes of `main`
---@field sums table<string, string|false> of the files that were looked for; see `manifest.sum`
---@field levels resman.Level[]
---@field mount? integer opened, until a mod takes it over or `manifest.close` is called
---@field stamp? string from `core.archive_stamp`
---@field warnings string[] which fail the mod under `strict`
---@field remarks string[] warnings that never do
---@field problem? string why it cannot be loaded
---@field code? resman.Code

local manifest = {}

---What tells one content of a file from another; false for no file.
---@param core resman.Core
---@param bytes string?
---@return string|false
function manifest.sum(core, bytes)
  return bytes ~= nil and #bytes .. ":" .. core.checksum(bytes)
end

---The id of a mod that gives none: the name of its folder or archive.
---@param core resman.Core
---@param source string
---@return string
local function default_id(core, source)
  local name = names.with_slashes(source):gsub("[/.]+$", ""):match("[^/]*$")
  name = name:find(".", 2, true) and core.is_archive(source) and name:match("^(.+)%.") or name
  return name ~= "" and name:gsub("[%c%]]", "_") or "mod"
end

---A mod that lies beside a screenshot, or with other mods in one archive, would load as bare files.
---@param core resman.Core
---@param found resman.Manifest
---@param level resman.Level
local function note_buried_mods(core, found, level)
  for _, name in ipairs(sorted_keys(level.folders)) do
    local file = (level.path == "" and "" or level.path .. "/") .. name .. "/mod.json"
    if not names.is_hidden(name) and core.peek_file(file, found.mount) then
      table.insert(found.remarks, file .. " is not read, since its folder is not alone there")
    end
  end
end

---@param core resman.Core
---@param found resman.Manifest
local function read_files(core, found)
  found.mount = unwrap(core.open_mount(found.source, true))
  found.stamp = core.archive_stamp(found.mount)
  found.levels = unwrap(wrapper.survey(core, found.mount, true))
  local level = found.levels[#found.levels]
  local function read(name, may_be_there)
    local bytes, message, code
    if may_be_there then
      bytes, message, code = core.read_file(level.path .. "/" .. name, found.mount)
    end
    found.sums[name] = manifest.sum(core, bytes)
    return may_be_there and code ~= "not_found" and unwrap(bytes, message, code) or nil
  end
  local bytes = read("mod.json", level.marks["mod.json"])
  if bytes then
    read_mod_json(core, found, bytes)
  elseif not next(level.marks) then
    note_buried_mods(core, found, level)
  end
  found.script = read(found.main, found.fields.main or level.marks["mod.lua"])
  if found.fields.main and not found.script then
    local format = 'mod.json: "main" is %s, which the mod does not have'
    failure.raise(format:format(found.main), "not_found")
  end
  read("resources.json", level.marks["resources.json"])
end

---@param core resman.Core
---@param found resman.Manifest
function manifest.close(core, found)
  local mount = found.mount
  found.mount = nil
  if mount then
    core.close_mount(mount)
  end
end

---Reads as far as it can. Unless there is a `problem`, the source stays open.
---@param core resman.Core
---@param source string
---@return resman.Manifest
function manifest.read(core, source)
  local found = {
    source = source,
    id = default_id(core, source),
    requires = {},
    optional = {},
    conflicts = {},
    settings = {},
    main = "mod.lua",
    fields = {},
    sums = {},
    levels = {},
    warnings = {},
    remarks = {},
  }
  local ok, problem = pcall(read_files, core, found)
  if not ok then
    found.problem, found.code = failure.parse(problem)
    manifest.close(core, found)
  end
  return found
end

---Sets the fields that the game sees of a mod, loaded or not. Its tables are new ones.
---@param found resman.Manifest
---@param face table
---@return table face
function manifest.show(found, face)
  face.source, face.id, face.version = found.source, found.id, found.version
  face.name, face.description = found.name, found.description
  for _, key in ipairs({ "requires", "optional", "conflicts" }) do
    face[key] = {}
    for i, relation in ipairs(found[key]) do
      face[key][i] = relation.id
    end
  end
  return face
end

---Its id and version, for a message.
---@param found resman.Manifest
---@return string
function manifest.title(found)
  return found.version and found.id .. " " .. found.version or found.id
end

return manifest
