-- The `font` type. Calling a font gives the same face in another size.
local attempt = require("resman.gfx.attempt")
local check = require("resman.support.check")
local failure = require("resman.support.failure")

---@param size any
---@param what string
local function check_size(size, what)
  check.integer(size, what, 1, 2048)
end

local PARAMS = { size = check_size }

---Fonts share their metatable, with the game's own too, so this one gets a copy.
---@param rm resman.Manager
---@param font userdata
---@param name string
local function make_callable(rm, font, name)
  local meta, by_size = {}, {}
  for key, value in pairs(debug.getmetatable(font)) do
    meta[key] = value
  end
  function meta.__call(_, size)
    if not by_size[size] then
      check_size(size, "a font's size")
      local handle = failure.unwrap(rm:create("font", name, { size = size }))
      by_size[size] = rm._core.borrow(handle)
      handle:release()
    end
    return by_size[size].value
  end
  debug.setmetatable(font, meta)
end

---@param rm resman.Manager
---@param device resman.Device
---@return resman.Definition
return function(rm, device)
  return {
    extensions = { "ttf", "otf", "ttc" },
    defaults = { size = 12 },
    load = function(ctx, name, params)
      attempt(name, "invalid", check.options, params, PARAMS, "params of font")
      local font = attempt(name, "invalid", device.new_font, ctx:read(name), name, params.size)
      make_callable(rm, font, name)
      return font
    end,
  }
end
