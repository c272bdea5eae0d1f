-- The types `imagedata`, `sounddata` and `cursor`. None claims a file: each must be named.
local attempt = require("resman.gfx.attempt")
local check = require("resman.support.check")
local checks = require("resman.gfx.params")
local failure = require("resman.support.failure")
local module = require("resman.love.module")
local sounds = require("resman.gfx.sounds")

local data_types = {}

---@param value any
---@param what string
local function check_place(value, what)
  check.integer(value, what, 0, 2 ^ 16)
end

---@param rm resman.Manager
---@param device resman.LoveDevice
---@param ctx resman.Context
---@param name string
---@param depth? integer
---@return any data an `ImageData`
---@return string signature
local function read_pixels(rm, device, ctx, name, depth)
  local data = device.load_pixels(ctx, name, depth)
  if not data:typeOf("ImageData") then
    failure.raise(name .. ": a compressed texture has no pixels to read", "invalid")
  end
  local checksum = rm._core.checksum(data:getPointer(), data:getSize())
  return data, ("%d %.0f"):format(data:getWidth(), checksum)
end

---@param rm resman.Manager
---@param device resman.LoveDevice
---@return resman.Definition
---@return resman.Kind
function data_types.imagedata(rm, device)
  local kind = { params = { depth = checks.depth }, probe = "getWidth", is_readable = true }

  function kind.read(ctx, name, params)
    return read_pixels(rm, device, ctx, name, params.depth)
  end

  function kind.make(_, _, _, data)
    return data, data:getSize()
  end

  function kind.fits(old, data)
    return old:getFormat() == data:getFormat()
      and old:getWidth() == data:getWidth()
      and old:getHeight() == data:getHeight()
  end

  function kind.refill(old, data)
    old:paste(data, 0, 0, 0, 0, data:getDimensions())
  end

  return { defaults = { depth = 8 } }, kind --[[@as resman.Kind]]
end

---@param rm resman.Manager
---@param device resman.LoveDevice
---@return resman.Definition
---@return resman.Kind
function data_types.sounddata(rm, device)
  local kind = { params = {}, probe = "getSize" }

  function kind.read(ctx, name)
    local bytes = ctx:read(name)
    return bytes, rm._core.checksum(bytes)
  end

  function kind.make(ctx, name, _, bytes)
    return sounds.within_limit(ctx, name, function(most_seconds)
      return device.decode(ctx, "samples", bytes, name, most_seconds)
    end)
  end

  return {}, kind --[[@as resman.Kind]]
end

---@param rm resman.Manager
---@param device resman.LoveDevice
---@return resman.Definition
---@return resman.Kind
function data_types.cursor(rm, device)
  local kind = { params = { hot_x = check_place, hot_y = check_place }, probe = "getType" }

  function kind.read(ctx, name)
    return read_pixels(rm, device, ctx, name)
  end

  local function new_cursor(data, x, y)
    local width, height = data:getDimensions()
    if data:getFormat() ~= "rgba8" then
      error("a cursor must have 8 bits a channel", 0)
    elseif x >= width or y >= height then
      error(("the hot spot %d, %d lies outside its %d x %d"):format(x, y, width, height), 0)
    end
    return module("mouse").newCursor(data, x, y), data:getSize()
  end

  function kind.make(_, name, params, data)
    return attempt(name, "invalid", new_cursor, data, params.hot_x, params.hot_y)
  end

  return { defaults = { hot_x = 0, hot_y = 0 } }, kind --[[@as resman.Kind]]
end

return data_types
