-- Builds on Frost: it draws on Frost's tiles, and adds to the waves that Frost has renamed.
local mod = ...
local ice = mod:import("frost").ice

mod:patch("meadow/tiles.png", function(tiles)
  local width, height = tiles:size()
  for y = 0, height - 1, 2 do
    for x = y * 5 % 16, width - 1, 16 do
      tiles:set_pixel(x, y, ice[1], ice[2], ice[3], select(4, tiles:pixel(x, y)))
    end
  end
end, { as = "image" })

mod:patch("waves.json", function(waves)
  for _, wave in ipairs(waves) do
    wave.count = wave.count * mod.settings.crowd
  end
end)
