-- The `texture` type: an image as the back end's own object.
--
-- A script may keep that object, so it is only ever dropped. For as long as it lives, every load of
-- the same name and size fills it again instead of making another.
local Transfer = require("resman.gfx.transfer")
local attempt = require("resman.gfx.attempt")
local check = require("resman.support.check")
local failure = require("resman.support.failure")

local textures = {}

local FILTERS = { "linear", "nearest" }
local WRAPS = { "clamp", "clampzero", "mirroredrepeat", "repeat" }

---@param words string[]
---@return fun(value: any, what: string)
local function one_of(words)
  return function(value, what)
    for _, word in ipairs(words) do
      if value == word then
        return
      end
    end
    check.misuse("%s must be %s, got '%s'", what, table.concat(words, " or "), tostring(value))
  end
end

textures.check_filter = one_of(FILTERS)

local PARAMS = { filter = textures.check_filter, wrap = one_of(WRAPS) }

---@class resman.TextureSource
---@field image resman.Image
---@field params table
---@field width integer
---@field height integer
---@field version? integer of the image that the texture shows
---@field loads integer that have the texture as their value; two during a reload

---@param rm resman.Manager
---@param device resman.Device
---@param filter string
---@return resman.Definition
function textures.definition(rm, device, filter)
  local core = rm._core
  local by_key = setmetatable({}, { __mode = "v" })
  ---@type table<any, resman.TextureSource>
  local sources = setmetatable({}, { __mode = "k" })

  ---@param source resman.TextureSource
  ---@param old any
  ---@param ctx? resman.Context to take several frames
  ---@return any texture
  local function fill(source, old, ctx)
    local file, is_complete = source.image.name, false
    local transfer = attempt(file, "limit", Transfer.new, device, source.width, source.height, old)
    while not is_complete do
      if ctx then
        ctx:yield()
      end
      core.visit_pixels(source.image, function(_, loan, address)
        is_complete = transfer:send(loan, address, ctx and core.should_pause)
      end)
    end
    source.version = source.image.version
    return attempt(
      file,
      "limit",
      transfer.finish,
      transfer,
      source.params.filter,
      source.params.wrap
    )
  end

  local function load(ctx, name, params)
    attempt(name, "invalid", check.options, params, PARAMS, "params of texture")
    if not device.can_draw then
      failure.raise(name .. ": a texture needs a window, and there is none", "io")
    end
    local image = ctx:get("image", name) --[[@as resman.Image]]
    local width, height = image:size()
    local key = ("%d %d %s %s %s"):format(width, height, params.filter, params.wrap, name)
    local texture = by_key[key]
    if texture and not pcall(texture.getWidth, texture) then
      texture = nil -- a script has released it
    end
    local source = texture and sources[texture]
      or { image = image, params = params, width = width, height = height, loads = 0 }
    if source.loads == 0 then
      texture = fill(source, texture, ctx)
    end
    by_key[key], sources[texture], source.loads = texture, source, source.loads + 1
    ctx:size(width * height * 4)
    return texture
  end

  -- A reload may still be undone after its load, so the pixels change only once one side has lost.
  local function unload(texture)
    local source = sources[texture]
    if not source then -- it came from `rm:put`
      return
    end
    source.loads = source.loads - 1
    local image = source.image
    if source.loads > 0 and not rm._is_closed and image.state == "loaded" then
      local width, height = image:size()
      if image.version ~= source.version and width == source.width and height == source.height then
        fill(source, texture)
      end
    end
  end

  return {
    defaults = { filter = filter, wrap = "clamp" },
    load = load,
    unload = unload,
  }
end

return textures
