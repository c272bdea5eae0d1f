-- Slime Meadow, the same on both back ends: main.lua runs it in LÖVE, and play.lua in plain Lua.
local new_hero = require("game.hero")
local new_horde = require("game.horde")
local new_hud = require("game.hud")
local new_mod_menu = require("game.mod_menu")

local LONGEST_STEP = 0.1

local function is_behind(a, b)
  return a.y < b.y
end

return function(rm, gfx)
  local game, held_keys, time = {}, {}, 0
  local hud = new_hud(rm, gfx)
  local menu = new_mod_menu(rm, hud)
  local hero, horde, campfire

  -- The group loads all this in the background, and then keeps it.
  local level = rm:group("meadow")
  local map = level:request("meadow/map.tmx")
  local other_map = level:request("map", "meadow/island.ldtk", { level = "Island" })
  local fire = level:request("meadow/campfire.aseprite")
  level:add("sounds/*")
  level:add("music/*")
  level:add("meadow/heart.png")
  level:request("waves.json")

  local function start()
    local failed = level:errors()[1]
    assert(not failed, failed and failed.message)
    hero = new_hero(rm, gfx, function()
      return map:layer("places").objects[1]
    end)
    horde = new_horde(rm, gfx, hero, hud)
    campfire = { y = 216, animator = fire:animator() }
    function campfire.draw()
      gfx.draw(campfire.animator, 264, campfire.y)
    end
    gfx.play("music/meadow.wav", { loop = true, volume = 0.4 })
  end

  function game.keypressed(key)
    held_keys[key] = true
    if not hero then
      return level:progress() == 1 and start()
    elseif menu.is_open then
      menu.keypressed(key)
    elseif key == "return" then
      menu.open()
    elseif key == "tab" then
      hud.toggle_overlay()
    elseif key == "m" then
      menu.toggle("mods/frost")
    elseif key == "l" then
      map, other_map = other_map, map
    elseif key == "space" then
      hero.swing()
    elseif tonumber(key) then
      hero.dye_next(tonumber(key))
    end
  end

  function game.keyreleased(key)
    held_keys[key] = nil
  end

  function game.update(dt)
    rm:update()
    dt = math.min(dt, LONGEST_STEP)
    time = time + dt
    hud.update(dt)
    if hero and not menu.is_open then
      hero.update(dt, held_keys)
      horde.update(dt)
      campfire.animator:update(dt)
    end
  end

  function game.draw()
    if not hero then
      return hud.draw_loading(level:progress())
    end
    gfx.draw_map(map, 0, 0, time)
    gfx.draw_objects(map, "places", 0, 0, time)
    local figures = { hero, campfire }
    for _, monster in ipairs(horde.monsters) do
      figures[#figures + 1] = monster
    end
    table.sort(figures, is_behind)
    for _, figure in ipairs(figures) do
      figure.draw()
    end
    hud.draw(hero.hearts, horde.title())
    if menu.is_open then
      menu.draw()
    end
  end

  return game
end
