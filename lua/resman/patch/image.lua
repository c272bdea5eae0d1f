-- The load of an image that has patches. They draw on *canvases*, blank images that only this load
-- knows, so no pixel can outlast the patch that drew it. The dye and the grid come afterwards.
local apply = require("resman.patch.apply")
local builtin = require("resman.loading.builtin")
local check = require("resman.support.check")
local driver = require("resman.loading.driver")
local failure = require("resman.support.failure")
local made_images = require("resman.loading.made_images")
local waiting = require("resman.loading.waiting")

local unwrap = failure.unwrap

---@class resman.Manager
---@field package _canvases? integer how many have been made

---@param record resman.Record
---@param params table
---@return resman.Image
local function load_image(record, params)
  local core = record.core
  local spelled = unwrap(core.spell_params(params))
  local image = unwrap(core.create("image", record.candidate.path, spelled))
  core.start(image, nil, true)
  return unwrap(waiting.finish(core, image)) --[[@as resman.Image]]
end

---@param rm resman.Manager
---@param record resman.Record
---@param original resman.Image
---@param canvases table<string, resman.Image> by id; gets each that is made
---@return resman.Patching
local function new_patching(rm, record, original, canvases)
  local patching = { as = "image", file = record.candidate.path, methods = {} }

  local function new_canvas(params)
    check.options(params, rm._loaders.image[1].checks, "params of image")
    rm._canvases = (rm._canvases or 0) + 1
    local canvas = load_image(record, {
      width = params.width,
      height = params.height,
      color = params.color,
      [driver.NATIVE] = rm._canvases,
    })
    canvases[canvas.id] = canvas
    return canvas
  end

  function patching.accept(image)
    if not (record.core.is_handle(image) and image.type == "image") then
      local message = "a patch of an image must return one or nothing, not a " .. type(image)
      failure.raise(message, "invalid")
    elseif canvases[image.id] then
      return image
    end
    local width, height = image:size()
    local canvas = new_canvas({ width = width, height = height })
    unwrap(canvas:paste(image, 0, 0))
    return canvas
  end

  function patching.fresh()
    return patching.accept(original)
  end

  function patching.methods.image(_, width, height, rgba)
    if rgba ~= nil then
      local pixels = record.ctx:image(width, height, rgba)
      return patching.accept(unwrap(made_images.add(rm, record, pixels)))
    end
    check.number(width, "the width")
    check.number(height, "the height")
    return new_canvas({ width = width, height = height })
  end

  -- A blank image that is shared by its name would keep what was drawn on it the last time.
  function patching.methods.get(_, ...)
    local type_name, _, params = ...
    local is_blank = type_name == "image"
      and type(params) == "table"
      and builtin.traits("image").is_blank(params)
    return is_blank and new_canvas(params) or record.ctx:get(...)
  end

  return patching
end

---@param rm resman.Manager
---@param record resman.Record
return function(rm, record)
  local core, canvases = rm._core, {}
  local params = core.read_params(record.spelled_params)
  params.grid, params[driver.UNPATCHED] = nil, true
  local patching = new_patching(rm, record, load_image(record, params), canvases)
  local result = apply.all(rm, rm:_patches_of(patching.file, "image"), patching)
  local width, height = result:size()
  local pixels = unwrap(core.new_pixels(width, height, result:pixels()))
  for _, canvas in pairs(canvases) do
    unwrap(core.let_go(canvas))
  end
  made_images.let_go(record)
  unwrap(core.finish_image(pixels))
end
