-- Plays the game through the moments that docs/play.png and docs/mod-menu.png show.
-- `make play-picture` runs it.
require("spec.support.director")(function(player)
  player.wait(0.1)
  player.press("return")
  player.wait(5.6)
  for turn = 1, 14 do
    player.press(turn % 2 == 0 and "left" or "right")
    player.hold("space", 0.25)
  end
  player.wait(2)
  player.press("2")
  player.hold("down", 0.3)
  player.wait(3.3)
  player.press("right")
  player.hold("space", 0.08)
  player.screenshot("../docs/play.png")
  for key in ("tab return space down space down space"):gmatch("%S+") do
    player.press(key)
  end
  player.wait(2.5)
  player.screenshot("../docs/mod-menu.png")
end)
