-- LÖVE's calls that make an object from a file's name.
--
-- LÖVE's own function makes every object, so all its arguments and defaults apply. Only the name is
-- swapped: for data that the manager has decoded, or for the bytes of a mod's or a pack's file.
local intercept = require("resman.love.intercept")
local page_names = require("resman.adopt.font_pages")

---@class resman.AdoptedCall
---@field [integer] any the arguments that LÖVE will get
---@field count integer of the arguments
---@field files resman.AdoptedFile[] that the object is made from
---@field lent userdata[] made for the arguments, and released after the call
---@field result? any if the data is itself what the game asked for

---@alias resman.Preparer fun(adopted: resman.Adopted, call: resman.AdoptedCall)

---@class resman.Adopted
---@field rm resman.Manager
---@field origin resman.Origin
---@field decoding resman.Decoding
---@field following resman.Following
---@field filter? string|string[]

local love = rawget(_G, "love")

---@param call resman.AdoptedCall
---@param data any? nil with a message if its file could not be read
---@param message? string
---@return any data
local function lend(call, data, message)
  call.lent[#call.lent + 1] = data or error(message, 0)
  return data
end

---Notes the file that an argument names, and swaps the name if the manager has better.
---@param adopted resman.Adopted
---@param call resman.AdoptedCall
---@param index integer
---@param as? resman.Decoded a form that LÖVE takes there too
---@return resman.AdoptedFile? file
---@return any? decoded
local function swap(adopted, call, index, as)
  local file = adopted.origin:find(call[index])
  if not file then
    return nil
  end
  call.files[#call.files + 1] = file
  local decoded = adopted.decoding:take(file, as)
  if decoded then
    call[index] = lend(call, decoded)
  elseif file.is_added then
    call[index] = lend(call, adopted.origin:read_data(file))
  end
  return file, decoded
end

---LÖVE reads the density from a name such as hero@2x.png, but decoded data has no name.
---@param path string
---@param settings any
---@return any settings
local function with_density(path, settings)
  local stem = path:match("^(.*)%.") or path
  local density = stem:find("[xX]$") and tonumber(stem:match("@%s*%+?(%d+)[^@]*$") or 0) or 0
  if
    density == 0 or settings ~= nil and (type(settings) ~= "table" or tonumber(settings.dpiscale))
  then
    return settings
  end
  local copy = setmetatable({}, { __index = settings })
  for key, value in pairs(settings or {}) do
    copy[key] = value
  end
  copy.dpiscale = density
  return copy
end

---@type resman.Preparer
local function prepare_image(adopted, call)
  local file, decoded = swap(adopted, call, 1, "pixels")
  if file and decoded then
    call[2], call.count = with_density(file.path, call[2]), math.max(call.count, 2)
  end
end

---LÖVE reads the pages of a BMFont by itself, unless it is given them.
---@type resman.Preparer
local function prepare_font(adopted, call)
  local origin, file = adopted.origin, swap(adopted, call, 1)
  local pages, has_added = file and page_names(origin, file, call[2]) or {}, file and file.is_added
  for _, page in ipairs(pages) do
    local page_file = origin:find(page)
    call.files[#call.files + 1] = page_file
    has_added = has_added or page_file and page_file.is_added
  end
  if file and has_added and pages[1] then
    call[1] = file.is_added and call[1] or lend(call, origin:read_data(file))
    for i, page in ipairs(pages) do
      pages[i] = type(page) == "string"
          and lend(call, intercept.call(love.image.newImageData, page))
        or page
    end
    call[3] = call[2] and call[3]
    call[2], call.count = pages, 3
  end
end

---@param as resman.Decoded
---@param type_name string
---@return resman.Preparer
local function prepare_data(as, type_name)
  return function(adopted, call)
    local _, decoded = swap(adopted, call, 1, as)
    if decoded and decoded:type() == type_name then
      call.result = table.remove(call.lent)
    end
  end
end

---@type table<string, table<string, resman.Preparer>> by module and function
local CONSTRUCTORS = {
  graphics = {
    newImage = prepare_image,
    newFont = prepare_font,
    setNewFont = prepare_font,
    newImageFont = function(adopted, call)
      swap(adopted, call, 1, "pixels")
    end,
    newShader = function(adopted, call)
      swap(adopted, call, 1)
      swap(adopted, call, 2)
    end,
  },
  image = { newImageData = prepare_data("pixels", "ImageData") },
  sound = { newSoundData = prepare_data("samples", "SoundData") },
  audio = {
    newSource = function(adopted, call)
      swap(adopted, call, 1, call[2] == "static" and "samples" or nil)
    end,
  },
}

---@param adopted resman.Adopted
---@param prepare resman.Preparer
---@param original function
---@param call resman.AdoptedCall
---@return any object
local function make(adopted, prepare, original, call)
  prepare(adopted, call)
  return call.result or intercept.call(original, unpack(call, 1, call.count))
end

---A broken file in a mod must not end the game, if the game has its own.
---@param adopted resman.Adopted
---@param call resman.AdoptedCall that has failed
---@param problem any
---@param original function
---@param ... any the arguments as the game gave them
---@return any object
local function make_without_manager(adopted, call, problem, original, ...)
  local is_made, result = pcall(original, ...)
  for _, file in ipairs(call.files) do
    if file.is_added then
      if not is_made then
        error(problem, 0)
      end
      local message = "%s from %s is left out: %s"
      adopted.rm:_log("warning", message:format(file.path, adopted.rm:which(file.name), problem))
      break
    end
  end
  return is_made and result or error(result, 0)
end

---@param adopted resman.Adopted
return function(adopted)
  -- LÖVE's constructors call each other. What they make for their own use must never change.
  local depth = 0

  local function construct(prepare, original, ...)
    local call = { count = select("#", ...), files = {}, lent = {}, ... }
    depth = depth + 1
    local ok, result = pcall(make, adopted, prepare, original, call)
    if not ok and call.files[1] then
      ok, result = pcall(make_without_manager, adopted, call, result, original, ...)
    end
    depth = depth - 1
    for _, data in ipairs(call.lent) do
      data:release()
    end
    if not ok then
      error(result, 0)
    end
    for _, file in ipairs(depth == 0 and call.files or {}) do
      adopted.following:add(result, file)
    end
    if adopted.filter and result.setFilter and not result:typeOf("Source") then
      local device = adopted.rm._backend.device --[[@as resman.LoveDevice]]
      device.set_filter(result, adopted.filter)
    end
    return result
  end

  for module_name, constructors in pairs(CONSTRUCTORS) do
    intercept.when_loaded(module_name, function(module)
      for name, prepare in pairs(constructors) do
        intercept.replace(module, name, function(first, second)
          return adopted.origin:name_of(first)
            or name == "newShader" and adopted.origin:name_of(second)
        end, function(original, ...)
          return construct(prepare, original, ...)
        end)
      end
    end)
  end
end
