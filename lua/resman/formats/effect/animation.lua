-- An effect's <animation> or <rotation>, as a grid sprite with the one action `stand`.
local attributes = require("resman.formats.effect.attributes")
local fields = require("resman.formats.fields")

local LONGEST_DELAY = 100000

---The cells of a <frame> or <sequence>, from 1, without those that the imageset lacks.
---@param ctx resman.Context
---@param node resman.Node
---@param count integer
---@return string?
local function read_cells(ctx, node, count)
  local is_frame = node.tag == "frame"
  local first = attributes.integer(ctx, node, is_frame and "index" or "start")
  local last = is_frame and first or not is_frame and attributes.integer(ctx, node, "end")
  if not (first and last) or first < 0 or last < 0 then
    local needs = is_frame and "an index" or "a start and an end"
    return ctx:warn(("<%s> needs %s of 0 or more"):format(node.tag, needs), node)
  elseif math.max(first, last) >= count then
    local format = "<%s>: index %d is outside the imageset, which has %d cells"
    ctx:warn(format:format(node.tag, math.max(first, last), count), node)
  end
  if math.min(first, last) < count then
    return ("%d-%d"):format(math.min(first + 1, count), math.min(last + 1, count))
  end
end

---@param ctx resman.Context
---@param node resman.Node
---@param count integer
---@return table? animation as a grid sprite's params have it
local function read_steps(ctx, node, count)
  local parts, after = {}, nil
  for _, step in ipairs(node) do
    if step.tag == "end" then
      after = "stand"
      break
    elseif step.tag == "frame" or step.tag == "sequence" then
      local cells = read_cells(ctx, step, count)
      local delay = attributes.integer(ctx, step, "delay") or 0
      parts[#parts + 1] = cells
        and {
          cells = cells,
          duration = math.max(0, math.min(delay, LONGEST_DELAY)) / 1000,
          ox = attributes.integer(ctx, step, "offsetX"),
          oy = attributes.integer(ctx, step, "offsetY"),
        }
    else
      ctx:warn(("<%s> has no meaning inside <%s>"):format(step.tag, node.tag), step)
    end
    ctx:yield()
  end
  if #parts == 0 then
    return ctx:warn(("<%s> has no frames, and is left out"):format(node.tag), node)
  end
  return { cells = parts, after = after }
end

---Starts to load the imageset, and returns a function that waits for it and gives the sprite.
---@param ctx resman.Context
---@param node resman.Node
---@return (fun(): resman.Sprite?)?
return function(ctx, node)
  local name = attributes.image_name(ctx, node, node.attr.imageset)
  if not name then
    return nil
  end
  local where = ("%s:%d: <%s>: "):format(node.file, node.line, node.tag)
  local width = fields.integer(attributes.integer(ctx, node, "width"), where .. "width", 1)
  local height = fields.integer(attributes.integer(ctx, node, "height"), where .. "height", 1)
  local grid = { width = width, height = height, trim = true }
  ctx:request("imageset", name, grid)
  return function()
    local stand = read_steps(ctx, node, #ctx:get("imageset", name, grid))
    return stand
      and ctx:request(
        "sprite",
        name,
        { width = width, height = height, actions = { stand = stand } }
      )
  end
end
