-- `gfx.draw`, and the painter that maps are drawn with. Nothing here allocates from frame to frame.
local check = require("resman.support.check")
local compiled = require("resman.gfx.compiled")

---What is kept for each frame that an animator has shown.
---@class resman.Piece
---@field record resman.ImageRecord
---@field quad any nil for an empty frame
---@field ox number
---@field oy number
---@field flip_x boolean
---@field origin_x number

local abs, type = math.abs, type

local QUARTER_TURN = math.pi / 2

---@param frame resman.Frame
---@return number
local function origin_x(frame)
  return frame.flip_x and frame.ox + frame.w or -frame.ox
end

---@param value any
---@param what string
local function check_number(value, what)
  if type(value) ~= "number" then
    check.number(value, what)
  end
end

---Those that are computed with here. The device checks the rest.
local function check_placement(x, y, sx)
  check_number(x or 0, "x")
  check_number(y or 0, "y")
  check_number(sx or 1, "sx")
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

---@param core resman.Core
---@param thing any
local function refuse(core, thing)
  local what = core.is_handle(thing) and thing.id or type(thing)
  local hint = core.is_handle(thing) and thing.type == "sprite" and "; draw its :animator()" or ""
  check.misuse(
    "gfx.draw takes an image, texture, frame, animator or compound, got %s%s",
    what,
    hint
  )
end

---@param rm resman.Manager
---@param device resman.Device
---@param upload fun(image: any): resman.ImageRecord?
---@return function draw
---@return resman.Painter
return function(rm, device, upload)
  local core = rm._core
  local peek_image, shown_frame, is_handle = core.peek_image, core.shown_frame, core.is_handle
  local draw_quad, set_quad, quad = device.draw, device.set_quad, nil

  ---Sets the quad that all draws share. LÖVE cannot make it before there is a window.
  local function set_shared_quad(x, y, w, h, width, height)
    quad = quad or device.new_quad()
    set_quad(quad, x, y, w, h, width, height)
  end

  ---@type table<resman.Frame, resman.Piece>
  local pieces = setmetatable({}, { __mode = "k" })

  ---@return resman.ImageRecord?
  local function texture_of(image)
    local record = peek_image(image)
    return record and record.is_uploaded and record or upload(image)
  end

  ---@param frame resman.Frame
  ---@return resman.Piece
  local function prepare(frame)
    local record = assert(texture_of(frame.image))
    local piece = pieces[frame]
      or {
        quad = frame.w > 0 and frame.h > 0 and device.new_quad() or nil,
        ox = frame.ox,
        oy = frame.oy,
        flip_x = frame.flip_x,
        origin_x = origin_x(frame),
      }
    if piece.quad then
      set_quad(piece.quad, frame.x, frame.y, frame.w, frame.h, record.width, record.height)
    end
    pieces[frame], piece.record = piece, record
    return piece
  end

  ---An animator's frames never change, and it holds their images, so they need no second look.
  ---@param frame resman.Frame
  ---@return resman.Piece
  local function piece_of(frame)
    local piece = pieces[frame]
    return piece and piece.record.is_uploaded and piece or prepare(frame)
  end

  local function draw_piece(piece, x, y, r, sx, sy)
    local texture = piece.record.texture
    if not piece.quad then
      return
    elseif r or sx or sy or piece.flip_x then
      sx = sx or 1
      local across = piece.flip_x and -sx or sx
      draw_quad(texture, piece.quad, x, y, r, across, sy or abs(sx), piece.origin_x, -piece.oy)
    else
      draw_quad(texture, piece.quad, x + piece.ox, y + piece.oy)
    end
  end

  local function draw_frame(frame, x, y, r, sx, sy)
    local record = texture_of(frame.image)
    if record and frame.w > 0 and frame.h > 0 then
      sx = sx or 1
      local across = frame.flip_x and -sx or sx
      set_shared_quad(frame.x, frame.y, frame.w, frame.h, record.width, record.height)
      draw_quad(record.texture, quad, x, y, r, across, sy or abs(sx), origin_x(frame), -frame.oy)
    end
  end

  local function draw_whole(texture, width, height, x, y, r, sx, sy)
    set_shared_quad(0, 0, width, height, width, height)
    draw_quad(texture, quad, x, y, r, sx, sy or abs(sx or 1))
  end

  local function draw_texture(texture, ...)
    draw_whole(texture, texture:getWidth(), texture:getHeight(), ...)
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
      draw_whole(record.texture, record.width, record.height, ...)
    elseif handle.type ~= "texture" then
      refuse(core, handle)
    elseif device.is_texture(handle.value) then
      draw_texture(handle.value, ...)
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
    elseif type(thing) == "table" and rawget(thing, "image") and rawget(thing, "ox") then
      check_frame(core, thing)
      draw_frame(thing, ...)
    elseif type(thing) == "table" and rawget(thing, "kind") and rawget(thing, "chance") then
      return -- a step that shows nothing
    elseif is_handle(thing) then
      draw_handle(thing, ...)
    elseif device.is_texture(thing) then
      draw_texture(thing, ...)
    elseif thing ~= nil then
      refuse(core, thing)
    end
  end

  local function draw(thing, x, y, r, sx, sy)
    if sx or type(x) ~= "number" or type(y) ~= "number" then
      check_placement(x, y, sx)
    end
    local frame = shown_frame(thing)
    if frame then
      draw_piece(piece_of(frame), x or 0, y or 0, r, sx, sy)
    elseif frame == false then
      draw_other(thing, x or 0, y or 0, r, sx, sy)
    end
  end

  local shown_key, by_key = compiled(core), setmetatable({}, { __mode = "v" })

  ---@cast shown_key -nil

  ---The same, but what an animator has shown before is found without a call into Lua's C API.
  local function draw_compiled(thing, x, y, r, sx, sy)
    local key = shown_key(thing)
    local piece = by_key[key]
    if piece and piece.record.is_uploaded then
      check_placement(x, y, sx)
      return draw_piece(piece, x or 0, y or 0, r, sx, sy)
    end
    local frame = key > 0 and shown_frame(thing)
    if frame then
      by_key[key] = piece_of(frame)
    end
    return draw(thing, x, y, r, sx, sy)
  end

  ---Swapping the axes is a mirroring followed by a quarter turn, which also swaps the two flips.
  local function paint_quad(record, u, v, uw, vh, x, y, w, h, flip_h, flip_v, flip_d, r)
    set_shared_quad(u, v, uw, vh, record.width, record.height)
    if not (flip_h or flip_v or flip_d or r) then
      draw_quad(record.texture, quad, x, y, 0, w / uw, h / vh)
      return
    end
    local sx, sy = flip_h and -w or w, flip_v and -h or h
    if flip_d then
      sx, sy, r = sy, -sx, (r or 0) + QUARTER_TURN
    end
    draw_quad(record.texture, quad, x + w / 2, y + h / 2, r, sx / uw, sy / vh, uw / 2, vh / 2)
  end

  return shown_key and draw_compiled or draw,
    {
      visible = device.visible,
      tint = device.tint,
      texture = texture_of,
      quad = paint_quad,
      is_loading = is_loading,
    }
end
