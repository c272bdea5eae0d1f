-- What goes into a pack.
local inputs = require("resman.offline.inputs")
local sorted_keys = require("resman.support.sorted_keys")
local system = require("resman.core").system

local plan = {}

local MARKER, MARKER_AT = ".resman/pack", 30

---Goes by the name of the first entry, which needs no key and outlasts most damage.
---@param path string
---@return boolean
local function is_pack(path)
  return (system.read_file(path, MARKER_AT + #MARKER) or ""):sub(MARKER_AT + 1) == MARKER
end

---The name of a file that lies in a source folder, even if listings pass over it.
---@param core resman.Core
---@param path string
---@param sources string[]
---@return string?
local function name_by_path(core, path, sources)
  path = core.real_path(path)
  for _, source in ipairs(core.file_identity(path) and sources or {}) do
    local folder = core.real_path(source):gsub("/?$", "/", 1)
    if path:sub(1, #folder) == folder then
      return path:sub(#folder + 1)
    end
  end
end

---The names that the output and the base have among the sources, if they lie in one. Fails if the
---output is a source, or any file in one but an earlier pack.
---@param core resman.Core
---@param options resman.PackOptions
---@param all string[]
---@return table<string, true>? names
---@return string? message
---@return string? code
local function own_names(core, options, all)
  local output, sources, found = options.output, options.sources, {}
  local source = inputs.find(core, output, sources)
  if source then
    return inputs.refuse(output, source)
  end
  local names = inputs.names_of(core, output, sources, all)
  local name = names[1] or name_by_path(core, output, sources)
  if name and not is_pack(output) then
    return inputs.refuse(output, name)
  end
  local of_base = options.base and inputs.names_of(core, options.base, sources, all)
  for _, list in ipairs({ names, of_base }) do
    for _, own in ipairs(list) do
      found[own] = true
    end
  end
  return found
end

---The sorted names of the files to pack.
---@param rm resman.Manager with the sources mounted
---@param options resman.PackOptions
---@return string[]? names
---@return string? message
---@return string? code
function plan.files(rm, options)
  local all, message, code = rm:list("**/*")
  if not all then
    return nil, message, code
  end
  local own
  own, message, code = own_names(rm._core, options, all)
  if not own then
    return nil, message, code
  end
  local files = {}
  for _, name in ipairs(all) do
    if not own[name] and not name:find("[|\\]") then -- no name leads to such a file
      files[#files + 1] = name
    end
  end
  return files
end

---@class resman.PackContents
---@field files string[]
---@field aliases string[] names whose file a later source replaces with one in another case

---@param core resman.Core
---@param names string[]
---@param excluded table<string, true>
---@return resman.PackContents? contents
---@return string? message
---@return string? code
function plan.contents(core, names, excluded)
  local contents = { files = {}, aliases = {} }
  for _, name in ipairs(names) do
    local mount, spelling, code = core.find_file(name)
    if not (mount or excluded[name]) then
      return nil, spelling, code
    elseif not (excluded[name] or excluded[spelling]) then
      table.insert(spelling == name and contents.files or contents.aliases, name)
    end
  end
  return contents
end

---Whether the base holds a file in every form that is wanted now.
---@param file resman.PackedFile
---@param grids table<string, true>
---@param keep_sources boolean?
---@return boolean
local function suffices(file, grids, keep_sources)
  local has = {}
  for _, grid in ipairs(file.atlases or {}) do
    has[table.concat(grid, ",")] = true
  end
  for grid in pairs(grids) do
    if not has[grid] then
      return false
    end
  end
  return not keep_sources or file.source ~= false
end

---@param grids table<string, true>
---@return integer[]
local function flatten(grids)
  local numbers = {}
  for number in table.concat(sorted_keys(grids), ","):gmatch("%d+") do
    numbers[#numbers + 1] = tonumber(number)
  end
  return numbers
end

---The names, here or in the base, that differ from another only in case or accents. A patch has to
---hold every such file, since a mount's near match wins over an exact one below it.
---@param core resman.Core
---@param contents resman.PackContents
---@param base resman.Manifest?
---@return table<string, true>? twins
---@return string? message
---@return string? code
local function find_twins(core, contents, base)
  if not base then
    return {}
  end
  local twins, by_folded = {}, {}
  for _, list in ipairs({ contents.files, contents.aliases, sorted_keys(base.files) }) do
    for _, name in ipairs(list) do
      local folded, message, code = core.fold(name)
      if not folded then
        return nil, message, code
      end
      local first = by_folded[folded] or name
      if first ~= name then
        twins[first], twins[name] = true, true
      end
      by_folded[folded] = first
    end
  end
  return twins
end

---@param core resman.Core
---@param contents resman.PackContents
---@param grids table<string, table<string, true>> by file
---@param base resman.Manifest?
---@param keep_sources boolean?
---@return resman.PackOrder[]? orders
---@return string? message
---@return string? code
function plan.orders(core, contents, grids, base, keep_sources)
  local twins, message, code = find_twins(core, contents, base)
  if not twins then
    return nil, message, code
  end
  local orders = {}
  for i, name in ipairs(contents.files) do
    local wanted, old = grids[name] or {}, base and not twins[name] and base.files[name]
    local known = old and suffices(old, wanted, keep_sources) and old.sha256 or nil
    orders[i] = { name = name, grids = flatten(wanted), known = known }
  end
  return orders
end

return plan
