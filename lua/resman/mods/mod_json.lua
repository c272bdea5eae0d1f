-- Reads the text of a mod.json into a resman.Manifest.
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local null = require("resman.core").null
local set_of = require("resman.support.set_of")
local sorted_keys = require("resman.support.sorted_keys")
local version = require("resman.mods.version")

local unwrap = failure.unwrap

-- A mod may have keys of its own, and a released one may have these among them, meaning anything.
-- So nothing under these keys, and no slip for one of them, keeps a mod from loading.
local LENIENT_KEYS = { "name", "description", "optional", "conflicts", "settings" }
local STRICT_KEYS = { "id", "version", "requires", "main" }

local IS_KEY = set_of(table.concat(LENIENT_KEYS, " ") .. " " .. table.concat(STRICT_KEYS, " "))

local RELATIONS = 'a list of ids, such as ["base"], or an object of version ranges,'
  .. ' such as { "base": ">=1.2 <2" }'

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

---Fills in `found` as far as it gets, and raises what keeps the mod from loading.
---@param core resman.Core
---@param found resman.Manifest
---@param bytes string
return function(core, found, bytes)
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
  if type(number) == "number" and number % 1 == 0 and math.abs(number + 0.0) < 2 ^ 53 then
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
