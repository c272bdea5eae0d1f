-- The input's first piece says what the second is: an LDtk project, with a level's file as a third
-- piece; a Tiled world; a Lua export; or a regexp, with a name to look in. What loads is drawn.
local compile = require("resman.formats.tiled.regexp")
local picture_of = require("resman.gfx.map_image")
local png = require("spec.support.png")
local rig = require("spec.fuzz.rig")

local MAP = '<map width="1" height="1" tilewidth="8" tileheight="8"/>'

local files = rig.folder {
  ["a.png"] = png(8, 8, { 1, 2, 3, 255 }),
  ["set.png"] = png(14, 8, { 1, 2, 3, 255 }),
  ["m1-2.tmx"] = MAP,
  ["m2-2.tmx"] = MAP,
}

local function draw(rm, ...)
  local map = rig.result(rm:get("map", ...))
  if map then
    rig.result(picture_of(rm, map, 0.1, true))
  end
end

local function draw_levels(rm, name)
  local world = rig.result(rm:get("world", name))
  for i, level in ipairs(world and world:levels() or {}) do
    if i <= 4 then
      draw(rm, name, { level = level.id })
    end
  end
end

local function search(text, name)
  local is_sound, match, count = pcall(compile, text)
  assert(is_sound or not match:find("regexp.lua", 1, true), match)
  local captures = is_sound and match(name:sub(1, 255))
  for i = 1, captures and count or 0 do
    assert(name:find(captures[i], 1, true))
  end
end

local function try(input)
  local kind, text, more = table.unpack(rig.pieces(input))
  if kind == "regexp" then
    return search(text or "", more or "")
  elseif kind == "lua" or kind == "ldtk" or kind == "world" then
    files:write("a." .. kind, text or "")
    files:write("b.ldtkl", more or "")
    rig.with_manager(files, function(rm)
      return (kind == "lua" and draw or draw_levels)(rm, "a." .. kind)
    end)
  end
end

return try, require("spec.fuzz.markup")
