-- All that is text: the loading screen, the wave, and an overlay of what the manager holds.
local WIDTH, HEIGHT, LINE = 480, 270, 10
local WHITE, GOLD, GREY = { 1, 0.98, 0.94 }, { 1, 0.82, 0.33 }, { 0.66, 0.71, 0.8 }
local KEYS =
  "Arrows: walk   Space: swing   1 2 3: dyes   L: level   Enter: mods   M: winter   Tab: resources"

return function(rm, gfx)
  local hud, shows_overlay, banner, banner_time = {}, true, "", 0

  -- A rectangle is an image of one pixel, stretched.
  local function paint(name, color)
    local pixel = assert(rm:image(name, { width = 1, height = 1, color = color }))
    return function(x, y, width, height)
      gfx.draw(pixel, x, y, 0, width, height)
    end
  end
  local night, shade = paint("night", { 24, 22, 44 }), paint("shade", { 24, 22, 44, 216 })
  local slate, green = paint("slate", { 70, 72, 104 }), paint("green", { 121, 199, 94 })

  --- `align` is 0 for text that starts at `x`, 0.5 for centred and 1 for text that ends there.
  local function write(text, x, y, color, align, size)
    local font, drop = rm.assets.ui(size or 8), (size or 8) / 8
    x = math.floor(x - font:getWidth(text) * (align or 0))
    gfx.text(font, text, x + drop, y + drop, 0.09, 0.09, 0.17)
    gfx.text(font, text, x, y, color[1], color[2], color[3])
  end

  hud.write, hud.shade = write, shade

  local function sprite_rows()
    local rows = {}
    for _, resource in ipairs(rm:resources()) do
      rows[#rows + 1] = resource.type == "sprite" and resource.state == "loaded" and resource or nil
    end
    table.sort(rows, function(a, b)
      return a.name < b.name
    end)
    return rows
  end

  local function draw_overlay(left, top, right)
    local stats, rows = rm:stats(), sprite_rows()
    shade(left - 5, top - 3, right - left + 10, (#rows + 1) * LINE + 11)
    write(("%d live"):format(stats.live), left, top, WHITE)
    write(("%d orphaned"):format(stats.orphans), (left + right) / 2 - 3, top, GOLD, 0.5)
    write(("%d KB"):format(math.ceil(stats.bytes / 1024)), right, top, WHITE, 1)
    slate(left, top + LINE + 2, right - left, 1)
    for i, row in ipairs(rows) do
      local y, is_held = top + 5 + i * LINE, row.refcount > 0
      local note = is_held and "held by " .. row.refcount
        or ("idle %d s"):format(math.floor(row.idle))
      write(row.name:match("[^,]*"), left, y, is_held and GREY or GOLD)
      write(note, right, y, is_held and GREY or GOLD, 1)
    end
  end

  function hud.toggle_overlay()
    shows_overlay = not shows_overlay
  end

  function hud.announce(text)
    banner, banner_time = tostring(text):match("[^\n]*"), 2
  end

  function hud.label(text, x, y, size)
    local width = rm.assets.ui(size):getWidth(text)
    shade(x - math.ceil(width / 2) - 3, y - 2, width + 6, size * 1.25 + 3)
    write(text, x, y, WHITE, 0.5, size)
  end

  function hud.update(dt)
    banner_time = banner_time - dt
  end

  function hud.draw_loading(fraction, finished, total)
    night(0, 0, WIDTH, HEIGHT)
    write("Slime Meadow", WIDTH / 2, 90, GOLD, 0.5, 24)
    slate(140, 140, 200, 8)
    green(141, 141, math.floor(198 * fraction), 6)
    local note = fraction < 1 and "Loading %d of %d" or "Loaded %d of %d. Press a key!"
    write(note:format(finished, total), WIDTH / 2, 156, GREY, 0.5)
  end

  function hud.draw(hearts, title)
    shade(4, 4, math.max(rm.assets.ui(8):getWidth(title), 54) + 10, 28)
    write(title, 9, 7, WHITE)
    for i = 1, hearts do
      gfx.draw(rm.assets.meadow.heart, 11 * i - 2, 20)
    end
    shade(0, HEIGHT - 14, WIDTH, 14)
    write(KEYS, WIDTH / 2, HEIGHT - 12, GREY, 0.5)
    if banner_time > 0 then
      hud.label(banner, WIDTH / 2, 200, #banner < 40 and 16 or 8)
    end
    if shows_overlay then
      draw_overlay(WIDTH - 165, 7, WIDTH - 9)
    end
  end

  return hud
end
