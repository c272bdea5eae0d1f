-- The player: three sprites played as one, each in a dye of its own.
local resman = require("resman")

local SPEED, HEARTS, SWING_TIME, SAFE_TIME, REACH = 84, 5, 0.22, 1, 24

-- From back to front. Keys 1, 2 and 3 go through a layer's dyes.
local LAYERS = {
  { name = "body", "#5a2f2a,ffd8b0", "#2e1a18,b87850", "#1e1210,7c4c34" },
  { name = "shirt", "#1c2450,6cb0f0", "#401828,f0c050", "#400c20,f05870", "#281848,b890f8" },
  { name = "hair", "#3a1a1c,f09040", "#181428,8068b8", "#4a3010,ffe890", "#30384c,ffffff" },
}

local DIRECTIONS = {
  { key = "left", x = -1, y = 0, angle = math.pi },
  { key = "right", x = 1, y = 0, angle = 0 },
  { key = "up", x = 0, y = -1, angle = -math.pi / 2 },
  { key = "down", x = 0, y = 1, angle = math.pi / 2 },
}

local function clamp(value, from, size)
  return math.max(from, math.min(from + size, value))
end

--- `find_field` gives the rectangle that the hero may walk in.
return function(rm, gfx, find_field)
  local hero = { x = 240, y = 150, hearts = HEARTS }
  local figure, dyes, facing = resman.compound(), {}, DIRECTIONS[4]
  local swinging, safe = 0, 0

  -- A frame turns about its position, so these offsets put the hilt a little way out from there.
  local blade = assert(rm:image("items/icons/sword.png"))
  local sword = { image = blade, x = 0, y = 0, w = 16, h = 16, ox = 6, oy = -22 }

  -- The compound retains the new sprite, and lets go of the old one, which becomes an orphan.
  function hero.dye_next(index)
    local layer = LAYERS[index]
    if layer then
      dyes[index] = (dyes[index] or 0) % #layer + 1
      local sprite = assert(rm:sprite(("hero/%s.xml|%s"):format(layer.name, layer[dyes[index]])))
      figure:set(layer.name, sprite)
      sprite:release()
    end
  end

  function hero.swing()
    if swinging <= 0 then
      swinging = SWING_TIME
      gfx.play("sounds/swing.wav")
    end
  end

  function hero.hits(x, y)
    x, y = x - hero.x - facing.x * 14, y - hero.y - facing.y * 14
    return swinging > 0 and x * x + y * y < REACH * REACH
  end

  function hero.hurt()
    if safe <= 0 then
      hero.hearts, safe = hero.hearts - 1, SAFE_TIME
      gfx.play("sounds/hurt.wav")
    end
  end

  function hero.heal()
    hero.hearts = HEARTS
  end

  function hero.update(dt, held_keys)
    local x, y = 0, 0
    for _, direction in ipairs(DIRECTIONS) do
      if held_keys[direction.key] then
        x, y, facing = x + direction.x, y + direction.y, direction
      end
    end
    local length = math.sqrt(x * x + y * y)
    if length > 0 then
      local field = find_field()
      hero.x = clamp(hero.x + x / length * SPEED * dt, field.x, field.w)
      hero.y = clamp(hero.y + y / length * SPEED * dt, field.y, field.h)
    end
    figure:play(length > 0 and "walk" or "stand", facing.key)
    figure:update(dt)
    swinging, safe = swinging - dt, safe - dt
  end

  function hero.draw()
    local x, y = math.floor(hero.x), math.floor(hero.y)
    if safe <= 0 or safe % 0.2 < 0.12 then
      gfx.draw(figure, x, y)
    end
    if swinging > 0 then
      gfx.draw(sword, x, y - 12, facing.angle + 2 - 2.4 * swinging / SWING_TIME)
    end
  end

  for index in ipairs(LAYERS) do
    hero.dye_next(index)
  end
  return hero
end
