-- A pack's resman.json: reading a base's, and putting a new one together.
local json = require("resman.offline.json")
local sorted_keys = require("resman.support.sorted_keys")

---@class resman.PackedFile
---@field size integer
---@field sha256 string
---@field needs? string[]
---@field atlases? integer[][]
---@field source? false the pack has it only in compiled form
---@field in_base? true

---@class resman.Manifest
---@field files table<string, resman.PackedFile>
---@field ids table<string, resman.IdDefinition>
---@field aliases? string[]
---@field sha256 string of its text

local manifests = {}

local GRID_NUMBERS = 4

---@param list any
---@param is_item fun(item: any): boolean
---@return boolean
local function is_table_of(list, is_item)
  for _, item in pairs(type(list) == "table" and list or {}) do
    if not is_item(item) then
      return false
    end
  end
  return type(list) == "table"
end

---@param value any
---@return boolean
local function is_number(value)
  return type(value) == "number"
end

---@param value any
---@return boolean
local function is_string(value)
  return type(value) == "string"
end

---@param grid any
---@return boolean
local function is_grid(grid)
  return is_table_of(grid, is_number)
end

---@param file any
---@return boolean
local function is_file(file)
  return type(file) == "table"
    and type(file.sha256) == "string"
    and is_table_of(file.atlases or {}, is_grid)
end

---@param value any
---@return boolean
local function is_object(value)
  return type(value) == "table" and value[1] == nil
end

---@param core resman.Core
---@param mount integer
---@param path string for messages
---@return resman.Manifest? manifest
---@return string? message
---@return string? code
function manifests.of_mount(core, mount, path)
  local text, message, code = core.read_pack_entry(mount, "resman.json")
  local manifest
  if text then
    manifest, message, code = core.parse_json(text, "resman.json")
  end
  if not (text and manifest) then
    return nil, ("%s: %s"):format(path, message), code
  elseif
    not (is_object(manifest.ids) and is_object(manifest.files))
    or not is_table_of(manifest.files, is_file)
    or not is_table_of(manifest.aliases or {}, is_string)
  then
    return nil, path .. ": resman.json does not list the pack's files and ids", "invalid"
  end
  manifest.sha256 = core.sha256(text)
  return manifest
end

---@param core resman.Core
---@param path string
---@param key string?
---@return resman.Manifest? manifest
---@return string? message
---@return string? code
function manifests.read(core, path, key)
  local mount, message, code = core.open_mount(path, false, key)
  if not mount then
    return nil, message, code
  end
  local manifest
  if core.is_pack(mount) then
    manifest, message, code = manifests.of_mount(core, mount, path)
  else
    message, code = path .. ": the base of a patch must be a pack", "invalid"
  end
  core.close_mount(mount)
  return manifest, message, code
end

---@class resman.ManifestDraft
---@field counts resman.PackResult
---@field package files table<string, resman.PackedFile>
---@field package ids table<string, resman.IdDefinition>
---@field package needs table<string, string[]>
---@field package aliases string[]
---@field package base resman.Manifest?
local Draft = {}

---@param ids table<string, resman.IdDefinition>
---@param needs table<string, string[]> by file
---@param aliases string[]
---@param base resman.Manifest?
---@return resman.ManifestDraft
function manifests.draft(ids, needs, aliases, base)
  local counts = { files = 0, images = 0, atlases = 0, unchanged = 0, removed = 0 }
  local draft =
    { counts = counts, files = {}, ids = ids, needs = needs, aliases = aliases, base = base }
  return setmetatable(draft, { __index = Draft })
end

---@param numbers integer[]
---@return integer[][]
local function split_grids(numbers)
  local grids = {}
  for i = 1, #numbers, GRID_NUMBERS do
    grids[#grids + 1] = { numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3] }
  end
  return grids
end

---@param order resman.PackOrder
---@param size integer
---@param sha256 string
---@param has_source? boolean
---@param has_sheet? boolean
---@param has_atlases? boolean
function Draft:add(order, size, sha256, has_source, has_sheet, has_atlases)
  local counts, needs = self.counts, self.needs[order.name]
  local file = { size = size, sha256 = sha256, needs = needs[1] and needs }
  self.files[order.name] = file
  if sha256 == order.known then
    local old = self.base.files[order.name]
    file.in_base, file.atlases, file.source = true, old.atlases, old.source
    counts.unchanged = counts.unchanged + 1
    return
  end
  if not has_source then
    local original = order.original or file
    file.source, file.size, file.sha256 = false, original.size, original.sha256
  end
  if has_atlases then
    file.atlases = split_grids(order.grids)
    counts.atlases = counts.atlases + #file.atlases
  end
  counts.files = counts.files + 1
  counts.images = counts.images + ((has_sheet or has_atlases) and 1 or 0)
end

---@param listing { files: table<string, any>, aliases: string[]? }
---@return table<string, any> names
local function names_in(listing)
  local names = {}
  for name in pairs(listing.files) do
    names[name] = true
  end
  for _, name in ipairs(listing.aliases or {}) do
    names[name] = true
  end
  return names
end

---@param old table<string, any>
---@param new table<string, any>
---@return string[] keys sorted
local function dropped(old, new)
  local keys = {}
  for _, key in ipairs(sorted_keys(old)) do
    if new[key] == nil then
      keys[#keys + 1] = key
    end
  end
  return keys
end

---@return string manifest
---@return string ids those that a mount defines, and takes away
---@return string[] removed
---@return string[] aliases
function Draft:finish()
  local base = self.base
  local removed = base and dropped(names_in(base), names_in(self)) or {}
  self.counts.removed = #removed
  local fields = json.encode({
    files = json.object(self.files),
    ids = json.object(self.ids),
    aliases = self.aliases[1] and self.aliases,
    base = base and base.sha256,
    removed = base and removed,
  })
  local ids = json.object({})
  for id in pairs(base and base.ids or {}) do
    ids[id] = false
  end
  for id, definition in pairs(self.ids) do
    ids[id] = definition
  end
  -- A mount that finds this start need not parse the rest.
  return '{"format":2,' .. fields:sub(2), json.encode(ids), removed, self.aliases
end

return manifests
