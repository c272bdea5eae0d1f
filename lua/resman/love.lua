-- The back end for LÖVE 11.
local attempt = require("resman.gfx.attempt")
local backend = require("resman.gfx")
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local textures = require("resman.gfx.textures")

---@class resman.LoveOptions
---@field root? string the folder of the game that holds its assets
---@field filter? "linear"|"nearest" by default, LÖVE's own default

local love = rawget(_G, "love")

local OPTIONS = { root = check.string, filter = textures.check_filter }

---One of LÖVE's modules, which conf.lua may have turned off.
---@param name string
---@return table
local function module(name)
  if not love[name] then
    failure.raise(("love.%s is turned off"):format(name), "io")
  end
  return love[name]
end

---@param device table
local function add_textures(device)
  local ffi = require("ffi")

  function device.begin_texture(width, height)
    local most = module("graphics").getSystemLimits().texturesize
    if width > most or height > most then
      error(
        ("%d x %d is too large for a texture; %d a side is the most"):format(width, height, most),
        0
      )
    end
    return module("image").newImageData(width, height)
  end

  function device.write_rows(data, _, address, first, count)
    local pitch = data:getWidth() * 4
    local to, from = ffi.cast("char *", data:getPointer()), ffi.cast("char *", address)
    ffi.copy(to + first * pitch, from + first * pitch, count * pitch)
  end

  function device.finish_texture(data, old, filter, wrap)
    local texture = old or love.graphics.newImage(data)
    if old then
      old:replacePixels(data)
    else
      texture:setFilter(filter, filter)
      texture:setWrap(wrap, wrap)
    end
    data:release()
    return texture
  end

  function device.free_texture(texture)
    texture:release()
  end

  function device.is_texture(value)
    local meta = type(value) == "userdata" and debug.getmetatable(value)
    return meta and meta.typeOf ~= nil and value:typeOf("Texture") or false
  end
end

---The box around the screen's corners, as they lie under the current transform.
---@return number, number, number, number
local function visible()
  local graphics = love.graphics
  local x, y, width, height = graphics.getScissor()
  if not x then
    local canvas = graphics.getCanvas()
    canvas = type(canvas) == "table" and canvas[1][1] or canvas
    x, y, width, height = 0, 0, graphics.getDimensions()
    if canvas then
      width, height = canvas:getDimensions()
    end
  end
  local x1, y1 = graphics.inverseTransformPoint(x, y)
  local x2, y2 = graphics.inverseTransformPoint(x + width, y)
  local x3, y3 = graphics.inverseTransformPoint(x, y + height)
  local x4, y4 = graphics.inverseTransformPoint(x + width, y + height)
  local min, max = math.min, math.max
  return min(x1, x2, x3, x4), min(y1, y2, y3, y4), max(x1, x2, x3, x4), max(y1, y2, y3, y4)
end

---@param device table
local function add_drawing(device)
  local graphics = love.graphics
  local red, green, blue, alpha -- the game's own colour, during a tint

  function device.new_quad()
    return graphics and graphics.newQuad(0, 0, 1, 1, 1, 1)
  end

  function device.tint(r, g, b, a)
    if r and not red then
      red, green, blue, alpha = graphics.getColor()
    end
    if r then
      graphics.setColor(red * r, green * g, blue * b, alpha * (a or 1))
    elseif red then
      graphics.setColor(red, green, blue, alpha)
      red = nil
    end
  end

  function device.text(font, text, x, y, r, g, b, a)
    if r then
      text = { { r, g or 1, b or 1, a or 1 }, text }
    end
    graphics.print(text, font, math.floor(x or 0), math.floor(y or 0))
  end

  device.visible = visible
  device.draw = graphics and graphics.draw
  device.set_quad = graphics and device.new_quad().setViewport
end

---@param filter string
---@return resman.Device
local function new_device(filter)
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

local SHADER = {
  extensions = { "glsl", "frag", "vert" },
  load = function(ctx, name)
    local code = ctx:text(name)
    return (
      attempt(name, "invalid", function()
        return module("graphics").newShader(love.filesystem.newFileData(code, name))
      end)
    )
  end,
}

---The save folder goes on top, as in LÖVE. It is made now, so that what is saved later is found.
---@param rm resman.Manager
---@param root string
local function mount_game(rm, root)
  local filesystem = love.filesystem
  local ok, message = rm:mount(filesystem.getSource(), { root = root })
  if not ok then
    check.misuse("%s", message)
  end
  if filesystem.createDirectory(root) then
    ok, message = rm:mount(filesystem.getSaveDirectory(), { root = root })
    if not ok then
      rm:_log("warning", message --[[@as string]])
    end
  end
end

---Mounts the game's files and its save folder, and adds LÖVE's objects as types.
---@param rm resman.Manager
---@param options? resman.LoveOptions
---@return resman.Gfx
local function attach(rm, options)
  if not love then
    check.misuse("resman.love works only inside LÖVE; plain Lua has resman.sdl")
  end
  backend.check_manager(rm)
  options = options == nil and {} or options --[[@as resman.LoveOptions]]
  check.options(options, OPTIONS, "attach options")
  mount_game(rm, options.root or "")
  local filter = options.filter or love.graphics and love.graphics.getDefaultFilter() or "linear"
  local gfx = backend.attach(rm, new_device(filter), filter)
  rm:register("shader", SHADER)
  return gfx
end

return { attach = attach }
