-- Makes every picture, sound and font of the examples, in the folder given. `make art` runs it.
local audio = require("examples.art.audio")
local campfire = require("examples.art.campfire")
local font = require("examples.art.font")
local hero = require("examples.art.hero")
local icon = require("examples.art.icons")
local island = require("examples.art.island")
local meadow = require("examples.art.meadow")
local slime = require("examples.art.slime")
local zip = require("spec.support.zip")

local folder = assert(arg[1], "usage: make.lua FOLDER")

for name, bytes in pairs {
  ["adopted/art/potion.png"] = icon("potion"),
  ["adopted/art/slime.png"] = slime("snowy"),
  ["adopted/art/ui.ttf"] = font(),
  ["adopted/sounds/catch.wav"] = audio.hit(),
  ["assets/slime.png"] = slime(),
  ["assets/hero/body.png"] = hero("body"),
  ["assets/hero/hair.png"] = hero("hair"),
  ["assets/hero/shirt.png"] = hero("shirt"),
  ["assets/items/icons/sword.png"] = icon("sword"),
  ["assets/items/icons/potion.png"] = icon("potion"),
  ["assets/missing.png"] = icon("missing"),
  ["assets/meadow/campfire.aseprite"] = campfire(),
  ["assets/meadow/heart.png"] = icon("heart"),
  ["assets/meadow/island.ldtk"] = island(),
  ["assets/meadow/map.tmx"] = meadow.map(),
  ["assets/meadow/tiles.png"] = meadow.tiles("summer"),
  ["assets/meadow/trees.png"] = meadow.trees("summer"),
  ["assets/ui.ttf"] = font(),
  ["assets/music/meadow.wav"] = audio.meadow(),
  ["assets/sounds/hit.wav"] = audio.hit(),
  ["assets/sounds/hurt.wav"] = audio.hurt(),
  ["assets/sounds/swing.wav"] = audio.swing(),
  ["assets/sounds/wave.wav"] = audio.wave(),
  ["hello/assets/slime.png"] = slime(),
  ["hello/assets/trees.png"] = meadow.trees("summer"),
  ["hello/assets/ui.ttf"] = font(),
  ["mods/frost/meadow/tiles.png"] = meadow.tiles("winter"),
  ["mods/frost/meadow/trees.png"] = meadow.trees("winter"),
  ["mods/frost/slime.png"] = slime("snowy"),
  ["mods/winter.zip"] = zip { ["slime.png"] = slime("snowy") },
} do
  local file = assert(io.open(folder .. "/" .. name, "wb"))
  assert(file:write(bytes))
  assert(file:close())
end
