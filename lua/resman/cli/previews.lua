-- How the viewer shows a loaded resource. A preview is good for one version of it.
local contact = require("resman.cli.contact")
local grids = require("resman.gfx.map_grid")
local names = require("resman.support.names")

---@class resman.Preview
---@field lines string[] about it
---@field width? number of what `draw` covers
---@field height? number
---@field zoom? number the only one that it can be drawn at
---@field draw? fun(x: number, y: number, zoom: number, dt: number) from the top-left corner
---@field play? fun()
---@field stop? fun()

local SPACING, MOST_LINES = 8, 80

---@type table<string, fun(rm: resman.Manager, gfx: any, handle: any, n: integer): resman.Preview>
local previews = {}

function previews.image(_, gfx, image)
  local width, height = image:size()
  return {
    lines = { ("%d x %d"):format(width, height) },
    width = width,
    height = height,
    draw = function(x, y, zoom)
      gfx.draw(image, x, y, 0, zoom)
    end,
  }
end

function previews.atlas(rm, gfx, atlas)
  return previews.image(rm, gfx, contact.render(rm, atlas), 0)
end

---@param actions string[]
---@param choice integer how many actions on from `stand`
---@return integer
local function chosen_action(actions, choice)
  local first = 1
  for i, action in ipairs(actions) do
    first = action == "stand" and i or first
  end
  return (first - 1 + choice) % #actions + 1
end

---One action, in all its directions side by side.
function previews.sprite(_, gfx, sprite, choice)
  local actions = sprite:actions()
  if not actions[1] then
    return { lines = { "no actions" } }
  end
  local number = chosen_action(actions, choice)
  local action, animators, box = actions[number], {}, nil
  local directions = sprite:directions(action)
  for i, direction in ipairs(directions) do
    animators[i] = sprite:animator()
    animators[i]:play(action, direction)
    box = contact.enclose(sprite:steps(action, direction), box)
  end
  box = box or { left = 0, top = 0, right = 1, bottom = 1 }
  local pitch = box.right - box.left + SPACING
  local title = "%s (%d of %d): %s"
  local preview = {
    lines = { title:format(action, number, #actions, table.concat(directions, ", ")) },
    width = math.max(#directions * pitch - SPACING, 1),
    height = box.bottom - box.top,
  }
  function preview.draw(x, y, zoom, dt)
    for i, animator in ipairs(animators) do
      animator:update(dt)
      if animator.finished then
        animator:play(action) -- one that has gone on to `stand` starts again
      end
      gfx.draw(animator, x + ((i - 1) * pitch - box.left) * zoom, y - box.top * zoom, 0, zoom)
    end
  end
  function preview.play()
    for _, animator in ipairs(animators) do
      animator:play(action)
      animator:reset()
    end
  end
  function preview.stop()
    for _, animator in ipairs(animators) do
      animator:release()
    end
  end
  return preview
end

function previews.map(_, gfx, map)
  local value, time = map.value, 0
  local cells = { left = 0, top = 0, right = value.width - 1, bottom = value.height - 1 }
  local left, top, right, bottom = grids[value.orientation].bounds(value, cells)
  return {
    lines = { ("%d x %d tiles, %s"):format(value.width, value.height, value.orientation) },
    width = right - left,
    height = bottom - top,
    zoom = 1,
    draw = function(x, y, _, dt)
      time = time + dt
      gfx.draw_map(map, x - left, y - top, time)
    end,
  }
end

---One of its levels.
function previews.world(rm, gfx, world, choice)
  local levels = getmetatable(world.value) == "a world" and world.value:levels() or {}
  if not levels[1] then
    return { lines = { "no levels" } }
  end
  local number = choice % #levels + 1
  local map, message = rm:get("map", names.literal(world.name), { level = levels[number].id })
  local preview = map and previews.map(rm, gfx, map, 0) or { lines = { message } }
  table.insert(preview.lines, 1, ("%s (%d of %d)"):format(levels[number].name, number, #levels))
  function preview.stop()
    if map then
      map:release()
    end
  end
  return preview
end

function previews.sound(_, gfx, sound)
  local preview, voice = { lines = { "Return plays it" } }, nil
  function preview.stop()
    if voice then
      voice:stop()
    end
  end
  function preview.play()
    preview.stop()
    voice = gfx.play(sound)
  end
  return preview
end
previews.music = previews.sound

function previews.font(_, gfx, font)
  local sample = "The quick brown fox jumps over the lazy dog. 0123456789"
  return {
    lines = {},
    width = font.value:getWidth(sample),
    height = font.value:getHeight(),
    zoom = 1,
    draw = function(x, y)
      gfx.text(font, sample, x, y)
    end,
  }
end

---The top of its file, if that is text.
---@param rm resman.Manager
---@param handle resman.Handle
---@return resman.Preview
local function as_text(rm, handle)
  local head, lines = rm._core.head(handle.name, 8192) or "", {}
  if head:find("\0", 1, true) then
    return { lines = { "not text" } }
  end
  for line in head:gsub("\r", ""):gsub("\t", "  "):gmatch("[^\n]+") do
    lines[#lines + 1] = #lines < MOST_LINES and line or nil
  end
  return { lines = lines }
end

---@param rm resman.Manager
---@param gfx any
---@param handle resman.Handle
---@param choice integer which action of a sprite, or level of a world
---@return resman.Preview
return function(rm, gfx, handle, choice)
  local make = previews[handle.type]
  return make and make(rm, gfx, handle, choice) or as_text(rm, handle)
end
