-- Lets love.filesystem see mods and packs. A call goes to LÖVE unless one of those has a say in it.
local intercept = require("resman.love.intercept")
local names = require("resman.support.names")
local save_folder = require("resman.love.save_folder")

local filesystem = rawget(_G, "love").filesystem
local call, new_file_data = intercept.call, filesystem.newFileData

---`read` may be given a container first, which LÖVE tells by a string in second place.
---@return any container
---@return any path
---@return any size
local function read_arguments(first, second, third)
  if type(second) == "string" then
    return first, second, third
  end
  return "string", first, second
end

---@param origin resman.Origin
local function replace_reading(origin)
  local function is_added(path)
    return origin:find_added(path)
  end

  intercept.replace(filesystem, "read", function(...)
    local container, path, size = read_arguments(...)
    local is_valid = (container == "string" or container == "data") and tonumber(size or -1)
    return is_valid and is_added(path)
  end, function(_, ...)
    local container, path, size = read_arguments(...)
    size = math.modf(tonumber(size or -1) --[[@as number]])
    if size < -1 then
      return nil, "Invalid read size."
    end
    local bytes, message = origin:read(assert(is_added(path)))
    if not bytes then
      return nil, message
    end
    bytes = size >= 0 and size < #bytes and bytes:sub(1, size) or bytes
    return container == "data" and new_file_data(bytes, path) or bytes, #bytes
  end)

  intercept.replace(filesystem, "newFileData", function(...)
    return select("#", ...) == 1 and is_added(...)
  end, function(_, path)
    local data, message = origin:read_data(assert(is_added(path)))
    if not data then
      return nil, message
    end
    return data
  end)

  intercept.replace(filesystem, "lines", is_added, function(_, path)
    local bytes, message = origin:read(assert(is_added(path)))
    if not bytes then
      error(message, 0)
    end
    local at = 1
    return function()
      if at <= #bytes then
        local line, after = bytes:match("^([^\n]*)\n?()", at)
        at = after
        return line:sub(-1) == "\r" and line:sub(1, -2) or line
      end
    end
  end)
end

---The names that mods and packs add to a folder.
---@param rm resman.Manager
---@param origin resman.Origin
---@param path string
---@param is_listed table<string, true> the folded names that LÖVE has there
---@return string[]
local function added_items(rm, origin, path, is_listed)
  local name, way = origin:name_of(path), origin:way_to_root(path)
  ---@type table?, any
  local files, folders = {}, way and { [way] = true } or {}
  if name then
    files, folders = rm._core.entries(name)
  end
  local items = {}
  for find, entries in pairs(files and { find_added = files, is_added_folder = folders } or {}) do
    for item in pairs(entries) do
      local is_new = not (is_listed[rm._core.fold(item)] or names.is_hidden(item))
      items[#items + 1] = is_new and origin[find](origin, path .. "/" .. item) and item or nil
    end
  end
  return items
end

---Measuring a file in a pack means unpacking it, and most calls only ask whether it is there.
---@param origin resman.Origin
---@param file resman.AdoptedFile
---@return table metatable
local function size_on_demand(origin, file)
  return {
    __index = function(info, key)
      if key == "size" then
        info.size = #(origin:read(file) or "")
        return info.size
      end
    end,
  }
end

---@param rm resman.Manager
---@param origin resman.Origin
local function replace_listing(rm, origin)
  local function has_additions(path)
    return type(path) == "string" and origin:has_additions()
  end

  intercept.replace(filesystem, "getInfo", has_additions, function(get_info, path, ...)
    local own, file = call(get_info, path, ...), origin:find_added(path)
    local kind = file and "file"
      or not get_info(path) and origin:is_added_folder(path) and "directory"
    if not kind then
      return own
    end
    local wanted, info = ...
    if type(wanted) ~= "string" then
      wanted, info = kind, wanted
    end
    if wanted ~= kind then
      return nil
    elseif type(info) ~= "table" then
      info = setmetatable({}, file and not file.size and size_on_demand(origin, file) or nil)
    elseif file and not file.size then
      file.size = #(origin:read(file) or "")
    end
    info.type, info.size, info.modtime = kind, 0, 0
    if file then
      info.size, info.modtime = file.size, file.seconds
    end
    return info
  end)

  -- LÖVE 11 still has these forerunners of getInfo, and games ask them about what they have listed.
  for name, kind in pairs({ exists = false, isFile = "file", isDirectory = "directory" }) do
    intercept.replace(filesystem, name, has_additions, function(ask, path)
      return call(ask, path) or filesystem.getInfo(path, kind or nil) ~= nil
    end)
  end

  intercept.replace(filesystem, "getDirectoryItems", has_additions, function(get_items, path)
    local items, is_listed = call(get_items, path), {}
    for _, item in ipairs(items) do
      is_listed[rm._core.fold(item) or item] = true
    end
    for _, item in ipairs(added_items(rm, origin, path, is_listed)) do
      items[#items + 1] = item
    end
    table.sort(items)
    return items
  end)
end

---@param rm resman.Manager
---@param origin resman.Origin
return function(rm, origin)
  replace_reading(origin)
  replace_listing(rm, origin)

  -- LÖVE creates the save folder at the first write, and only then can it be mounted.
  for _, name in ipairs({ "write", "append" }) do
    intercept.after(filesystem, name, function()
      save_folder.refresh(rm)
    end, function()
      return rm._save_folder.key == nil
    end)
  end
end
