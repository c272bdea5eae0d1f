-- The mod menu. It keeps nothing but the player's list; set_mods works out the rest, and no other
-- part of the game knows of mods at all.
local LEFT, TOP, WIDTH, ROW = 70, 48, 340, 26
local WHITE, GOLD, GREY = { 1, 0.98, 0.94 }, { 1, 0.82, 0.33 }, { 0.66, 0.71, 0.8 }
local GREEN, RED = { 0.55, 0.85, 0.42 }, { 1, 0.55, 0.5 }

return function(rm, hud)
  local menu = { is_open = false }
  local options = { env = { game = { announce = hud.announce } }, watch = true }
  local found, cursor = {}, 1
  local chosen, is_loaded, problems = {}, {}, {} -- sources, in the order they were switched on

  local function place_of(source)
    for place, other in ipairs(chosen) do
      if other == source then
        return place
      end
    end
  end

  function menu.toggle(source)
    if place_of(source) then
      table.remove(chosen, place_of(source))
    else
      chosen[#chosen + 1] = source
    end
    local loaded, failures = rm:set_mods(chosen, options)
    is_loaded, problems = {}, {}
    for _, mod in ipairs(loaded) do
      is_loaded[mod.source] = true
    end
    for _, failure in ipairs(failures) do
      problems[failure.source] = failure.message:match("%): ([^\n]*)"):gsub("^mod%.json: ", "")
      if failure.source == source and not menu.is_open then
        hud.announce(problems[source])
      end
    end
  end

  function menu.open()
    found, cursor, menu.is_open = rm:find_mods("mods") or {}, 1, true
  end

  function menu.keypressed(key)
    if key == "return" then
      menu.is_open = false
    elseif found[1] and key == "space" then
      menu.toggle(found[cursor].source)
    elseif found[1] and (key == "up" or key == "down") then
      cursor = (cursor - (key == "up" and 2 or 0)) % #found + 1
    end
  end

  local function draw_row(entry, y, is_under_cursor)
    local problem = entry.problem or problems[entry.source]
    local state, color = "off", GREY
    if place_of(entry.source) then
      state = is_loaded[entry.source] and "on" or "skipped"
      color = is_loaded[entry.source] and GREEN or RED
    end
    local title = (entry.name or entry.id) .. " " .. (entry.version or "")
    hud.write(is_under_cursor and ">" or "", LEFT + 8, y, GOLD)
    hud.write(title, LEFT + 18, y, is_under_cursor and GOLD or WHITE)
    hud.write(state, LEFT + WIDTH - 10, y, color, 1)
    hud.write(
      problem or entry.description or entry.source,
      LEFT + 18,
      y + 10,
      problem and RED or GREY
    )
  end

  function menu.draw()
    local middle, bottom = LEFT + WIDTH / 2, TOP + 34 + #found * ROW
    hud.shade(LEFT, TOP, WIDTH, bottom - TOP + 18)
    hud.write("Mods", middle, TOP + 6, GOLD, 0.5, 16)
    for i, entry in ipairs(found) do
      draw_row(entry, TOP + 32 + (i - 1) * ROW, i == cursor)
    end
    hud.write(
      "Up, Down: choose     Space: on or off     Enter: back",
      middle,
      bottom + 3,
      WHITE,
      0.5
    )
  end

  return menu
end
