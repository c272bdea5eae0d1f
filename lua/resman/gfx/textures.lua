-- The `texture` type: an image as the back end's own object.
local attempt = require("resman.gfx.attempt")
local builtin = require("resman.loading.builtin")
local check = require("resman.support.check")
local checks = require("resman.gfx.params")
local failure = require("resman.support.failure")
local names = require("resman.support.names")

---@class resman.TextureOptions
---@field filter? string|string[] without it, the device's default at that moment
---@field wrap? string|string[]
---@field mipmaps? boolean
---@field linear? boolean
---@field dpiscale? number

local LEAST_SCALE, MOST_SCALE = 1 / 64, 64

local PARAMS = {
  filter = checks.filter,
  wrap = checks.wrap,
  mipmaps = check.boolean,
  linear = check.boolean,
  depth = checks.depth,
  frame = function(frame, what)
    check.integer(frame, what, 1, 2 ^ 31 - 1)
  end,
  layers = builtin.check_layers,
  dpiscale = function(scale, what)
    local is_number = type(scale) == "number" and scale >= LEAST_SCALE and scale <= MOST_SCALE
    if not is_number and scale ~= "auto" then
      check.misuse("%s must be 'auto' or a number from 1/64 to 64, got '%s'", what, tostring(scale))
    end
  end,
}

---@param name string
---@return number 2 for "hero@2x.png"
local function scale_in(name)
  local scale = tonumber(names.path(name):match("@([%d.]+)[xX]%.[^./]*$") or "")
  return scale and scale >= LEAST_SCALE and scale <= MOST_SCALE and scale or 1
end

---@param device resman.Device
---@param filter? string|string[]
---@return resman.Definition
---@return resman.Kind
return function(device, filter)
  local kind = {
    params = PARAMS,
    fits = device.fits,
    refill = device.refill,
    has_default_filter = true,
    probe = "getWidth",
    setters = { getFilter = "setFilter", getWrap = "setWrap", getMipmapFilter = "setMipmapFilter" },
  }

  function kind.read(ctx, name, params)
    if not device.can_draw() then
      failure.raise(name .. ": a texture needs a window, and there is none", "io")
    end
    local of_image = { frame = params.frame, layers = params.layers }
    local draft = device.load_draft(ctx, name, params.depth, next(of_image) and of_image)
    ctx:yield()
    return draft
  end

  function kind.make(_, name, params, draft)
    return attempt(name, "limit", device.new_texture, draft, {
      filter = params.filter,
      wrap = params.wrap,
      mipmaps = params.mipmaps,
      linear = params.linear,
      dpiscale = params.dpiscale == "auto" and scale_in(name) or params.dpiscale,
    })
  end

  local defaults =
    { filter = filter, wrap = "clamp", mipmaps = false, linear = false, dpiscale = 1, depth = 8 }
  return { defaults = defaults }, kind --[[@as resman.Kind]]
end
