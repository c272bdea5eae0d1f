-- Winter comes to the meadow. The pictures in this folder replace the game's with no code at all;
-- this script renames the waves and makes the slimes talk. docs/mods.md goes through it.
local mod = ...

-- A type: a text file with one remark on each line.
mod:register("quips", {
  extensions = { "quips" },
  load = function(ctx, name)
    local lines = {}
    for line in ctx:text(name):gmatch("[^\r\n]+") do
      lines[#lines + 1] = line
    end
    return lines
  end,
  methods = {
    line = function(self, number)
      return self.value[number]
    end,
  },
})

-- A sprite tag: <say from="frost/slime.quips" line="1"/> becomes an event that the game shows.
mod:register_tag("say", function(node, b, ctx)
  local words = ctx:get("quips", node.attr.from):line(tonumber(node.attr.line))
  if words then
    b:event("say", words)
  else
    ctx:warn("<say>: the file has no such line", node)
  end
end)

-- A patch of XML: puts that tag at the start of two of the slime's actions.
local LINE_OF_ACTION = { attack = 1, dead = 2 }

mod:patch("slime.xml", function(sprite)
  for _, action in ipairs(sprite) do
    local line = action.tag == "action" and LINE_OF_ACTION[action.attr.name]
    for _, animation in ipairs(line and action or {}) do
      table.insert(
        animation,
        1,
        { tag = "say", attr = { from = "frost/slime.quips", line = line } }
      )
    end
  end
end)

-- A patch of JSON. Unlike a replaced file, it keeps what other mods have changed.
mod:patch("waves.json", function(waves)
  for _, wave in ipairs(waves) do
    wave.name = "Frozen " .. wave.name:lower()
    wave.speed = wave.speed / 2
  end
end)

-- `game` comes from the `env` that the game passes to load_mod, if it passes one.
local game = _G.game
if game then
  game.announce("Winter has come")
end

-- What other mods get from mod:import("frost").
return { ice = { 150, 196, 236 } }
