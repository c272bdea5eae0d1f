-- Dries out the meadow without a picture of its own: one patch recolours all that is green.
local mod = ...

mod:patch("meadow/*.png", function(image)
  local width, height = image:size()
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      local red, green, blue, alpha = image:pixel(x, y)
      if green > red and green > blue then
        image:set_pixel(x, y, math.min(green + 35, 255), green, blue, alpha)
      end
    end
  end
end, { as = "image" })

mod:patch("waves.json", function(waves)
  for _, wave in ipairs(waves) do
    wave.name = "Hasty " .. wave.name:lower()
    wave.speed = wave.speed * mod.settings.haste
  end
end)
