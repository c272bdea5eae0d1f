-- Animated sprites in LÖVE: animators and gfx.draw, against a loop over prepared quads.
local examples = require("spec.support.examples")
local measure = require("bench.measure")

return {
  title = "2,000 animated sprites in LÖVE, against a hand-written loop",
  run = function()
    local game = examples.copy()
    local result = measure.love(game, "drawing_game")
    game:remove()
    assert(result.garbage == 0, ("%s bytes of garbage"):format(result.garbage))
    return {
      { "update and draw calls, CPU per frame", result.ours, result.plain, at_most = 1.5 },
      { "with the batch sent to OpenGL", result.ours_sent, result.plain_sent, at_most = 1.5 },
    }
  end,
}
