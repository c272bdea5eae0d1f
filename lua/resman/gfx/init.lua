-- All that is alike in the back ends. What differs is a `resman.Device`.
local audio = require("resman.gfx.audio")
local check = require("resman.support.check")
local drawing = require("resman.gfx.draw")
local fonts = require("resman.gfx.fonts")
local new_kept = require("resman.gfx.kept")
local own_source = require("resman.support.own_source")
local sounds = require("resman.gfx.sounds")
local textures = require("resman.gfx.textures")
local uploads = require("resman.gfx.uploads")

local backend = {}

---@param rm any
function backend.check_manager(rm)
  if type(rm) ~= "table" or not rm._core then
    check.misuse("attach takes a manager first, as in attach(resman.new(), options)")
  end
  rm:_check_open()
  if rm._backend then
    check.misuse("this manager has a back end already")
  end
end

---@param gfx resman.Gfx
---@param painter resman.Painter
local function add_maps(gfx, painter)
  local maps
  for _, name in ipairs({ "draw_map", "draw_layer", "draw_objects" }) do
    gfx[name] = function(...)
      maps = maps or require("resman.gfx.map")(painter)
      local ok, problem = pcall(maps[name], ...)
      painter.tint()
      if not ok then
        own_source.raise(problem)
      end
    end
  end
end

---@param rm resman.Manager
---@param type_name string
local function unload_all(rm, type_name)
  for _, handle in ipairs(rm._core.handles_of_type(type_name)) do
    rm:unload(handle)
  end
end

---@param rm resman.Manager
---@param device resman.Device
---@param filter? string|string[]
---@return resman.Gfx gfx
---@return resman.Kept kept for the types that only this back end has
---@return fun() detach
function backend.attach(rm, device, filter)
  local images, player = uploads(rm, device, filter), audio(rm)
  local draw, painter, quad = drawing(rm, device, images.uploaded)
  local gfx = { draw = draw, quad = quad, play = player.play }
  add_maps(gfx, painter)

  function gfx.text(font, ...)
    if not painter.is_loading(font) then
      local ok, problem = pcall(device.text, rm._core.is_handle(font) and font.value or font, ...)
      if not ok then
        own_source.raise(problem)
      end
    end
  end

  local kept, types = new_kept(rm), {}

  local function add_type(type_name, definition, kind)
    local undo = rm:register(type_name, kept.define(type_name, definition, kind))
    types[#types + 1] = { type_name, undo = undo }
  end

  add_type("texture", textures(device, filter))
  add_type("sound", sounds.sound(rm, device, player))
  add_type("music", sounds.music(rm, device, player)) -- after sound, so that it is asked first
  add_type("font", fonts(rm, device))

  local function update()
    if device.update then
      device.update()
    end
    kept.update()
    player.update()
  end
  rm._backend = {
    update = update,
    device = device,
    never_drawn = images.never_drawn,
    asset_types = { image = "texture" },
    unclaimed_types = { fnt = "font" },
  }

  local function detach()
    player.stop_all()
    rm._backend = nil
    if not rm._is_closed then
      images.stop()
      for _, entry in ipairs(types) do
        unload_all(rm, entry[1])
        entry.undo()
      end
    end
  end
  return gfx, kept, detach
end

return backend
