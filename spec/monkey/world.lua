-- The files that the monkey plays with: the examples, a pack of them, and a few more.
local exports = require("spec.support.exports")
local lfs = require("lfs")
local shell = require("spec.support.shell")

local FILES = {
  ["game/a.thing"] = "a",
  ["game/b.thing"] = "b",
  ["game/export.json"] = exports.json("hash", exports.cells(2), '"image": "slime.png"'),
  ["game/effect.xml"] = [[<effect><particle><animation imageset="slime.png" width="8" height="8">
    <frame index="1"/></animation></particle></effect>]],
  ["game/tagged.xml"] = [[<sprite><say/><imageset name="base" src="slime.png" width="8" height="8"/>
    <action name="stand" imageset="base"><sound/><animation>
      <frame index="0" delay="10"/><say/><frame index="1" delay="10"/>
    </animation></action></sprite>]],
  ["mods/wild/b.thing"] = "wild",
  ["mods/wild/mod.lua"] = [[
    local mod, act = ..., ground or type
    mod:register("thing", { load = function(ctx) act(ctx) return ctx:next() end, unload = act })
    mod:register_tag("say", act)
    mod:patch("waves.json", act)
    act(mod)]],
}

local world = {}

--- Fills a scratch folder, and makes a folder inside it the working directory.
function world.enter(folder)
  local home = folder:mkdir("home")
  folder:copy(shell.root .. "/examples/assets", "home/game")
  folder:copy(shell.root .. "/examples/mods", "home/mods")
  for name, bytes in pairs(FILES) do
    folder:write("home/" .. name, bytes)
  end
  assert(lfs.chdir(home))
  assert(require("resman.pack").write { sources = { "game" }, output = "game.pack" })
end

--- Changes a file that resources are made of, or changes it back.
function world.edit(folder, is_broken)
  local name = "home/game/tagged.xml"
  folder:write(name, is_broken and "<sprite" or FILES["game/tagged.xml"])
end

return world
