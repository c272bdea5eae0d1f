-- For a loader that copies an image's pixels into an object of the back end.
local attempt = require("resman.gfx.attempt")
local failure = require("resman.support.failure")
local waiting = require("resman.loading.waiting")

-- An image of up to so many pixels takes less memory than the resource around it.
local NOT_WORTH_FREEING = 16 * 16

---Loads the image, and returns what `copy` makes of it. The load then follows the image's files,
---but keeps the image only if somebody else had asked for it.
---@param rm resman.Manager
---@param ctx resman.Context
---@param name string
---@param copy fun(ctx: resman.Context, image: resman.Image): any
---@param params? table the image's
---@return any copied nil if the image fails to load
---@return string? message
---@return string? code
return function(rm, ctx, name, copy, params)
  local image = ctx:request("image", name, params) --[[@as resman.Image]]
  local was_loaded = image.state == "loaded"
  local is_loaded, message, code = waiting.finish(rm._core, image)
  if not is_loaded then
    return nil, message, code
  end
  local copied = attempt(name, "limit", copy, ctx, image)
  local width, height = image:size()
  if not was_loaded and width * height > NOT_WORTH_FREEING then
    failure.unwrap(rm._core.let_go(image))
  end
  return copied
end
