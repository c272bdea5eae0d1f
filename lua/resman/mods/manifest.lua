-- Opens a mod and reads its mod.json and its script, without mounting or running anything.
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local names = require("resman.support.names")
local null = require("resman.core").null
local sorted_keys = require("resman.support.sorted_keys")
local version = require("resman.mods.version")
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
---@field warnings string[] which fail the mod under `strict`
---@field remarks string[] warnings that never do
---@field problem? string why it cannot be loaded
---@field code? resman.Code

local manifest = {}

-- A mod may have keys of its own, and a released one may have these among them, meaning anything.
-- So nothing under these keys, and no slip for one of them, keeps a mod from loading.
local LENIENT_KEYS = { "name", "description", "optional", "conflicts", "settings" }
local STRICT_KEYS = { "id", "version", "requires", "main" }

local IS_KEY = {}
for _, keys in ipairs({ LENIENT_KEYS, STRICT_KEYS }) do
  for _, key in ipairs(keys) do
    IS_KEY[key] = true
  end
end

local RELATIONS = 'a list of ids, such as ["base"], or an object of version ranges,'
  .. ' such as { "base": ">=1.2 <2" }'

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

---@param value any
---@return boolean
local function is_id(value)
  return type(value) == "string" and value:find("^[^%c%]]+$") ~= nil
end

---@param value any
---@return resman.Relation[] relations those that make sense
---@return string? flaw what the value must be, if it is not
local function read_relations(value)
  local entries = type(value) == "table" and value or { value }
  local relations, flaw = {}, nil
  for _, key in ipairs(sorted_keys(entries)) do
    local entry, is_listed = entries[key], type(key) == "number"
    if not is_id(is_listed and entry or key) or type(entry) ~= "string" then
      flaw = RELATIONS
    elseif is_listed or version.is_in(entry) ~= nil then
      relations[#relations + 1] = is_listed and { id = entry } or { id = key, range = entry }
    else
      local format =
        'an object of version ranges, such as ">=1.2 <2", "=1" or "1.x", but %s has "%s"'
      flaw = format:format(key, entry)
    end
  end
  return relations, flaw
end

---The parser keeps no lines, so this looks for the key.
---@param bytes string
---@param key string
---@return string
local function place_of(bytes, key)
  local text = bytes:gsub("%z", "")
  local at = text:find('"' .. key:gsub("%W", "%%%0") .. '"%s*:') or 1
  return "mod.json:" .. select(2, text:sub(1, at):gsub("\n", "")) + 1
end

---@param key string
---@param keys string[]
---@return string?
local function find_meant(key, keys)
  for _, meant in ipairs(keys) do
    local is_alike = #key >= #meant - 1 and key:sub(1, 1):lower() == meant:sub(1, 1)
    if is_alike and check.nearest(key, { meant }) then
      return meant
    end
  end
end

---@param found resman.Manifest
---@param bytes string
local function note_slips(found, bytes)
  for _, key in ipairs(sorted_keys(found.fields)) do
    local strict = not IS_KEY[key] and find_meant(key, STRICT_KEYS)
    local meant = strict or not IS_KEY[key] and find_meant(key, LENIENT_KEYS)
    if meant then
      local message = ("%s: unknown key '%s'; did you mean '%s'?"):format(
        place_of(bytes, key),
        key,
        meant
      )
      table.insert(strict and found.warnings or found.remarks, message)
    end
  end
end

---@param found resman.Manifest
---@param bytes string
local function read_lenient_fields(found, bytes)
  local fields = found.fields
  local function remark(key, wanted)
    local format = '%s: "%s" should be %s; what is not is ignored'
    table.insert(found.remarks, format:format(place_of(bytes, key), key, wanted))
  end
  for _, key in ipairs(LENIENT_KEYS) do
    local value = fields[key]
    local flaw
    if value == nil then
      flaw = false
    elseif key == "optional" or key == "conflicts" then
      found[key], flaw = read_relations(value)
    elseif key == "settings" then
      flaw = (type(value) ~= "table" or value[1] ~= nil) and "an object"
      found.settings = not flaw and value or found.settings
    else
      flaw = type(value) ~= "string" and "a string"
      found[key] = not flaw and value or nil
    end
    if flaw then
      remark(key, flaw)
    end
  end
end

---@param core resman.Core
---@param found resman.Manifest
---@param bytes string
local function read_fields(core, found, bytes)
  local fields = unwrap(core.parse_json(bytes, "mod.json"))
  if type(fields) ~= "table" or fields[1] ~= nil then
    failure.raise('mod.json:1: expected an object, such as { "id": "winter" }', "invalid")
  end
  local function expect(key, holds, wanted)
    if fields[key] ~= nil and not holds then
      failure.raise(('%s: "%s" must be %s'):format(place_of(bytes, key), key, wanted), "invalid")
    end
  end
  found.fields = fields
  note_slips(found, bytes)
  for key, value in pairs(fields) do
    if value == null then
      fields[key] = nil
    end
  end
  read_lenient_fields(found, bytes)
  expect("id", is_id(fields.id), "a string that is not empty and has no ']'")
  found.id = fields.id or found.id
  local number = fields.version
  if type(number) == "number" and number % 1 == 0 and math.abs(number) < 2 ^ 53 then
    fields.version = ("%d"):format(number) -- but a fraction would turn 1.10 into 1.1
  end
  expect("version", type(fields.version) == "string", 'a string, such as "1.0"')
  found.version = fields.version
  local requires, flaw = read_relations(fields.requires)
  expect("requires", not flaw, flaw)
  expect("main", type(fields.main) == "string", "the name of a script")
  found.requires = requires
  found.main = fields.main and unwrap(core.normalise(fields.main)) or found.main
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
  found.levels = unwrap(wrapper.survey(core, found.mount, true))
  local level = found.levels[#found.levels]
  local function read(name, may_be_there)
    local bytes, message, code = nil, nil, "not_found"
    if may_be_there then
      bytes, message, code = core.read_file(level.path .. "/" .. name, found.mount)
    end
    found.sums[name] = manifest.sum(core, bytes)
    return code ~= "not_found" and unwrap(bytes, message, code) or nil
  end
  local bytes = read("mod.json", level.marks["mod.json"])
  if bytes then
    read_fields(core, found, bytes)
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
