-- Reads a mod's mod.json, and its script, without mounting anything.
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local names = require("resman.support.names")
local null = require("resman.core").null
local wrapper = require("resman.manager.wrapper")

local unwrap = failure.unwrap

---@class resman.Manifest
---@field source string
---@field id string
---@field version? string
---@field requires string[]
---@field main string
---@field script? string the bytes of `main`
---@field warnings string[]

local manifest = {}

local KEYS = { id = true, version = true, requires = true, main = true }

---The id of a mod that gives none: the name of its folder or archive.
---@param core resman.Core
---@param source string
---@return string
local function default_id(core, source)
  local name = names.with_slashes(source):gsub("[/.]+$", ""):match("[^/]*$")
  name = core.is_archive(source) and name:match("^(.+)%.[^.]*$") or name
  return name ~= "" and name:gsub("[%c%]]", "_") or "mod"
end

---@param value any
---@return boolean
local function is_id(value)
  return type(value) == "string" and value:find("^[^%c%]]+$") ~= nil
end

---@param value any
---@return boolean
local function is_list_of_ids(value)
  for key, id in pairs(type(value) == "table" and value or { false }) do
    if type(key) ~= "number" or not is_id(id) then
      return false
    end
  end
  return true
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

---@param core resman.Core
---@param found resman.Manifest
---@param bytes string
---@return boolean names_main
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
  for key, value in pairs(fields) do
    if value == null then
      fields[key] = nil
    end
    local meant = not KEYS[key] and check.nearest(key, { "id", "version", "requires", "main" })
    if meant and #key >= #meant - 1 and key:sub(1, 1):lower() == meant:sub(1, 1) then
      local format = "%s: unknown key '%s'; did you mean '%s'?"
      table.insert(found.warnings, format:format(place_of(bytes, key), key, meant))
    end
  end
  expect("id", is_id(fields.id), "a string that is not empty and has no ']'")
  found.id = fields.id or found.id
  local version, requires = fields.version, fields.requires
  requires = type(requires) == "string" and { requires } or requires
  if type(version) == "number" and version % 1 == 0 and math.abs(version) < 2 ^ 53 then
    version = ("%d"):format(version) -- but a fraction would turn 1.10 into 1.1
  end
  expect("version", type(version) == "string", 'a string, such as "1.0"')
  expect("requires", is_list_of_ids(requires), 'a list of ids, such as ["base"]')
  expect("main", type(fields.main) == "string", "the name of a script")
  found.version, found.requires = version, requires or {}
  found.main = fields.main and unwrap(core.normalise(fields.main)) or found.main
  return fields.main ~= nil
end

---@param core resman.Core
---@param found resman.Manifest
---@param mount integer
local function read_files(core, found, mount)
  local root = unwrap(wrapper.find(core, mount, found.source, true))
  local function read(name, is_needed)
    local bytes, message, code = core.read_file(root .. "/" .. name, mount)
    if code == "not_found" and is_needed then
      failure.raise(('mod.json: "main" is %s, which the mod does not have'):format(name), code)
    end
    return code ~= "not_found" and unwrap(bytes, message, code) or nil
  end
  local bytes = read("mod.json")
  local names_main = bytes and read_fields(core, found, bytes)
  found.script = read(found.main, names_main)
end

---@param core resman.Core
---@param source string
---@return resman.Manifest found as far as it could be read
---@return string? message if it failed
---@return string? code
function manifest.read(core, source)
  local id = default_id(core, source)
  local found = { source = source, id = id, requires = {}, main = "mod.lua", warnings = {} }
  local mount, message, code = core.open_mount(source, true)
  if not mount then
    return found, message, code
  end
  local ok, problem = pcall(read_files, core, found, mount)
  core.close_mount(mount)
  if not ok then
    return found, failure.parse(problem)
  end
  return found
end

return manifest
