-- LÖVE as a `resman.Device`.
local add_drawing = require("resman.love.drawing")
local add_textures = require("resman.love.textures")
local module = require("resman.love.module")

local love = rawget(_G, "love")

---@param filter string
---@return resman.Device
return function(filter)
  local device = { can_draw = love.graphics ~= nil }
  add_textures(device)
  add_drawing(device)

  function device.new_sound(bytes, file)
    local data = module("sound").newSoundData(love.filesystem.newFileData(bytes, file))
    local source, size = module("audio").newSource(data), data:getSize()
    data:release()
    return source, size
  end

  function device.new_music(bytes, file)
    return module("audio").newSource(love.filesystem.newFileData(bytes, file), "stream")
  end

  function device.new_font(bytes, file, size)
    local font = module("graphics").newFont(love.filesystem.newFileData(bytes, file), size)
    font:setFilter(filter, filter)
    return font
  end

  return device --[[@as resman.Device]]
end
