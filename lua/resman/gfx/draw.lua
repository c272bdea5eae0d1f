-- `gfx.draw` and `gfx.quad`. Nothing here allocates from frame to frame. The way to the device is
-- by tail calls, so that its errors name the game's line.
local check = require("resman.support.check")
local compiled = require("resman.gfx.compiled")
local new_painter = require("resman.gfx.painter")

---A frame, ready to draw.
---@class resman.Piece
---@field record resman.ImageRecord
---@field quad any nil for an empty frame
---@field ox number
---@field oy number

local abs, type = math.abs, type

---@param value any
---@param what string
local function check_number(value, what)
  if type(value) ~= "number" then
    check.number(value, what)
  end
end

---Those that are computed with here. The device checks the rest.
local function check_placement(x, y, sx, ox, oy)
  check_number(x or 0, "x")
  check_number(y or 0, "y")
  check_number(sx or 1, "sx")
  check_number(ox or 0, "ox")
  check_number(oy or 0, "oy")
end

---@param thing any
---@return boolean
local function is_frame(thing)
  return type(thing) == "table" and rawget(thing, "image") and rawget(thing, "ox")
end

---@param thing any
---@return boolean also for a step that shows nothing
local function is_step(thing)
  return type(thing) == "table" and rawget(thing, "kind") and rawget(thing, "chance")
end

---A script may make frames of its own.
---@param core resman.Core
---@param frame table
local function check_frame(core, frame)
  if not (core.is_handle(frame.image) and frame.image.type == "image") then
    check.misuse("a frame's image must be a handle of an image")
  end
  check_number(frame.x, "a frame's x")
  check_number(frame.y, "a frame's y")
  check_number(frame.w, "a frame's w")
  check_number(frame.h, "a frame's h")
  check_number(frame.ox, "a frame's ox")
  check_number(frame.oy, "a frame's oy")
end

local HINTS_BY_TYPE = { sprite = "; draw its :animator()", map = "; use gfx.draw_map" }

---@param core resman.Core
---@param thing any
---@param rule string
local function refuse(core, thing, rule)
  local what = core.is_handle(thing) and thing.id or type(thing)
  local hint = core.is_handle(thing) and HINTS_BY_TYPE[thing.type] or ""
  check.misuse("%s, got %s%s", rule, what, hint)
end

local DRAW_TAKES = "gfx.draw takes an image, texture, frame, animator or compound"
local QUAD_TAKES = "gfx.quad takes a frame or an animator"

---@param rm resman.Manager
---@param device resman.Device
---@param upload fun(image: any): resman.ImageRecord?
---@return function draw
---@return resman.Painter
---@return function quad
return function(rm, device, upload)
  local core = rm._core
  local peek_image, shown_frame, is_handle = core.peek_image, core.shown_frame, core.is_handle
  local draw_quad, set_quad, quad = device.draw, device.set_quad, nil

  ---The quad that all draws share. LÖVE cannot make it before there is a window.
  local function shared_quad()
    quad = quad or device.new_quad()
    return quad
  end

  ---@type table<resman.Frame, resman.Piece>
  local pieces = setmetatable({}, { __mode = "k" })

  ---@return resman.ImageRecord?
  local function texture_of(image)
    local record = peek_image(image)
    return record and record.is_uploaded and record or upload(image)
  end

  ---A mirrored frame gets a mirrored quad, and is then drawn like any other.
  ---@param frame resman.Frame
  ---@param record resman.ImageRecord
  local function aim(target, frame, record)
    local x, w, width = frame.x, frame.w, record.width
    if frame.flip_x then
      x, width = -x - w, -width
    end
    set_quad(target, x, frame.y, w, frame.h, width, record.height)
    return target
  end

  ---@param frame resman.Frame
  ---@param record resman.ImageRecord
  ---@return resman.Piece
  local function prepare(frame, record)
    local piece = pieces[frame] or {}
    local is_empty = frame.w <= 0 or frame.h <= 0
    piece.quad = not is_empty and aim(piece.quad or device.new_quad(), frame, record) or nil
    piece.record, piece.ox, piece.oy = record, frame.ox, frame.oy
    pieces[frame] = piece
    return piece
  end

  ---An animator's frames never change, and it holds their images, so they need no second look.
  ---@param frame resman.Frame
  ---@return resman.Piece
  local function piece_of(frame)
    local piece = pieces[frame]
    if piece and piece.record.is_uploaded then
      return piece
    end
    return prepare(frame, (assert(texture_of(frame.image))))
  end

  ---`left` and `top` lead from the thing's position to the part's corner.
  local function draw_part(texture, part, left, top, x, y, r, sx, sy, ox, oy, kx, ky)
    sy = sy or abs(sx or 1)
    return draw_quad(texture, part, x, y, r, sx, sy, (ox or 0) - left, (oy or 0) - top, kx, ky)
  end

  local function draw_piece(piece, x, y, r, sx, sy, ox, oy, kx, ky)
    local texture, part = piece.record.texture, piece.quad
    if not part then
      return
    elseif r or sx or sy or ox or oy or kx or ky then
      return draw_part(texture, part, piece.ox, piece.oy, x, y, r, sx, sy, ox, oy, kx, ky)
    end
    return draw_quad(texture, part, x + piece.ox, y + piece.oy)
  end

  local function draw_frame(frame, ...)
    local record = texture_of(frame.image)
    if record and frame.w > 0 and frame.h > 0 then
      return draw_part(record.texture, aim(shared_quad(), frame, record), frame.ox, frame.oy, ...)
    end
  end

  local function draw_whole(texture, width, height, ...)
    set_quad(shared_quad(), 0, 0, width, height, width, height)
    return draw_part(texture, quad, 0, 0, ...)
  end

  local function draw_texture(texture, ...)
    local is_alive, width, height = pcall(texture.getDimensions, texture)
    if not is_alive then
      check.misuse("%s", width)
    end
    return draw_whole(texture, width, height, ...)
  end

  local function is_loading(thing)
    return thing == nil or is_handle(thing) and thing.state == "loading"
  end

  local function draw_handle(handle, ...)
    local record = peek_image(handle)
    if not record and is_loading(handle) then
      return
    elseif record or handle.type == "image" then
      record = record and record.is_uploaded and record or assert(upload(handle))
      return draw_whole(record.texture, record.width, record.height, ...)
    elseif handle.type ~= "texture" then
      refuse(core, handle, DRAW_TAKES)
    elseif device.is_texture(handle.value) then
      return draw_texture(handle.value, ...)
    else
      check.misuse("the value of %s is a %s, not a texture", handle.id, type(handle.value))
    end
  end

  local function draw_other(thing, ...)
    local meta = type(thing) == "table" and getmetatable(thing)
    if meta and meta.__name == "resman.Compound" then
      local frames = thing:frames()
      for i = 1, #frames do
        draw_piece(piece_of(frames[i]), ...)
      end
    elseif is_frame(thing) then
      check_frame(core, thing)
      return draw_frame(thing, ...)
    elseif is_handle(thing) then
      return draw_handle(thing, ...)
    elseif device.is_texture(thing) then
      return draw_texture(thing, ...)
    elseif thing ~= nil and not is_step(thing) then
      refuse(core, thing, DRAW_TAKES)
    end
  end

  local function draw(thing, x, y, r, sx, sy, ox, oy, kx, ky)
    if sx or ox or oy or type(x) ~= "number" or type(y) ~= "number" then
      check_placement(x, y, sx, ox, oy)
    end
    local frame = shown_frame(thing)
    if frame then
      return draw_piece(piece_of(frame), x or 0, y or 0, r, sx, sy, ox, oy, kx, ky)
    elseif frame == false then
      return draw_other(thing, x or 0, y or 0, r, sx, sy, ox, oy, kx, ky)
    end
  end

  local shown_key, by_key = compiled(core), setmetatable({}, { __mode = "v" })

  ---@cast shown_key -nil

  ---The same, but what an animator has shown before is found without a call into Lua's C API.
  local function draw_compiled(thing, x, y, r, sx, sy, ox, oy, kx, ky)
    local key = shown_key(thing)
    local piece = by_key[key]
    if piece and piece.record.is_uploaded then
      check_placement(x, y, sx, ox, oy)
      return draw_piece(piece, x or 0, y or 0, r, sx, sy, ox, oy, kx, ky)
    end
    local frame = key > 0 and shown_frame(thing)
    if frame then
      by_key[key] = piece_of(frame)
    end
    return draw(thing, x, y, r, sx, sy, ox, oy, kx, ky)
  end

  ---@param thing any
  ---@return resman.Piece?
  local function find_piece(thing)
    local frame = shown_frame(thing)
    if frame ~= false then
      return frame and piece_of(frame)
    elseif is_frame(thing) then
      check_frame(core, thing)
      local record = texture_of(thing.image)
      return record and prepare(thing, record)
    elseif thing ~= nil and not is_step(thing) then
      refuse(core, thing, QUAD_TAKES)
    end
  end

  local function give_quad(thing)
    local piece = find_piece(thing)
    if not (piece and piece.quad) then
      return nil
    end
    piece.record.is_given = true
    return piece.record.texture, piece.quad, piece.ox, piece.oy
  end

  return shown_key and draw_compiled or draw, new_painter(device, texture_of, is_loading), give_quad
end
