-- The game's ground: two sheets of tiles, in summer or winter, and the Tiled map that uses them.
local Canvas = require("examples.art.canvas")

local oval = Canvas.oval

local function colors(hex)
  local list = {}
  for r, g, b in hex:gmatch("(%x%x)(%x%x)(%x%x)") do
    list[#list + 1] = { tonumber(r, 16), tonumber(g, 16), tonumber(b, 16), 255 }
  end
  return list
end

-- Each list runs from dark to light.
local SEASONS = {
  summer = {
    grass = colors("4f8a4c 66a155 79b35e 94c86c"),
    path = colors("a98a5c c8a870 d9bd84 e8d29c"),
    water = colors("6b5240 3a6fa8 4a8cc4 bfe6f2"),
    leaves = colors("1c3a34 28583e 357446 4c9450 74b85c"),
    petals = colors("f6f0e0 f8d050 f08ca0"),
  },
  winter = {
    grass = colors("9db4d0 c8d8ea dce8f4 f4f9ff"),
    path = colors("8e98b0 a8b2c6 bac4d6 ccd6e4"),
    water = colors("6c7898 7cb0d8 9ccbe8 f4f9ff"),
    leaves = colors("24384c 34586a 7fa4bc cfe0f0 f4f9ff"),
    petals = colors("b0c4dc c8d8ea d04858"),
  },
}
local BARK, STONE = colors("2e2020 4e3428 684630 80583a 946a44"), Canvas.shades(176, 180, 196)

-- The first tile of each row of the sheet, counted from 1 as in the map.
local GRASS, FLOWERS, PATH, WATER, RIPPLES, TREE = 1, 9, 17, 33, 49, 65
local COLUMNS, ROWS = 30, 17

--- A number from 0 to 99 that looks random and depends only on the arguments.
local function chance(x, y, salt)
  local n = (x * 7349 + y * 9151 + salt * 3571) % 10007
  return math.floor(n * n % 10007 * n % 10007 % 100)
end

local function each_pixel(canvas, color_at)
  for y = 0, 15 do
    for x = 0, 15 do
      canvas:dot(x, y, color_at(x, y))
    end
  end
end

local function grass(canvas, season, variant)
  local ink = { d = season.grass[2], l = season.grass[4] }
  each_pixel(canvas, function()
    return season.grass[3]
  end)
  for tuft = 1, variant % 4 do
    local shape = ({ { "d d", " d" }, { "l", "l l" }, { "d   d", " d d" } })[tuft]
    canvas:stamp(chance(variant, tuft, 1) % 11, chance(variant, tuft, 2) % 14, shape, ink)
  end
end

local function flowers(canvas, season, kind, sway)
  local ink = { p = season.petals[kind], o = season.petals[kind % 3 + 1], s = season.grass[1] }
  for _, at in ipairs { { 2, 1 + kind }, { 10, 10 - kind } } do
    canvas:stamp(at[1], at[2] + 3, { " s", "ss" }, ink)
    canvas:stamp(at[1] + sway, at[2], { " p", "pop", " p" }, ink)
  end
end

--- How far inside a patch a pixel is, given which corners of its tile are: the four bits of `mask`.
local function depth(mask, x, y)
  local u, v, sum = (x + 0.5) / 16, (y + 0.5) / 16, 0
  for bit, weight in ipairs { (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v } do
    sum = sum + weight * (math.floor(mask / 2 ^ (bit - 1)) % 2)
  end
  return sum - 0.5 + 0.05 * math.sin(u * 4 * math.pi) + 0.05 * math.sin(v * 2 * math.pi)
end

local function path(canvas, season, mask)
  each_pixel(canvas, function(x, y)
    local inside, grit = depth(mask, x, y), chance(x, y, mask)
    if inside > 0 then
      return season.path[depth(mask, x, y - 1) <= 0 and 1 or grit < 3 and 2 or grit < 6 and 4 or 3]
    end
    return inside > -0.07 and season.grass[2] or nil
  end)
end

local function water(canvas, season, mask, phase)
  each_pixel(canvas, function(x, y)
    local inside = depth(mask, x, y)
    local glint = y % 8 == 5 and (x + y + phase * 2) % 16 < 3
    if inside > 0.2 then
      return season.water[(glint or inside < 0.25 + phase * 0.04) and 4 or inside < 0.4 and 2 or 3]
    end
    return inside > 0 and season.water[1] or inside > -0.08 and season.grass[1] or nil
  end)
end

local meadow = {}

function meadow.tiles(name)
  local canvas, season = Canvas.new(16, 16, 16, 4), SEASONS[name]
  for i = 0, 7 do
    grass(canvas:cell(i, 0), season, i)
  end
  for i = 0, 5 do
    flowers(canvas:cell(FLOWERS - 1 + i, 0), season, i % 3 + 1, math.floor(i / 3))
  end
  for mask = 0, 15 do
    path(canvas:cell(mask, 1), season, mask)
    water(canvas:cell(mask, 2), season, mask, 0)
    water(canvas:cell(mask, 3), season, mask, 1)
  end
  return canvas:png()
end

--- A tree, a bush and a stone.
function meadow.trees(name)
  local canvas, leaves = Canvas.new(48, 64, 3, 1), SEASONS[name].leaves
  local function clumps(list)
    for _, clump in ipairs(list) do
      canvas:solid(leaves, oval(clump[1], clump[2], clump[3], clump[3] * 0.85))
    end
  end
  canvas:shadow(24, 61, 17)
  canvas:solid(BARK, oval(24, 51, 4.5, 11, 6))
  clumps { { 24, 17, 13 }, { 13, 29, 12 }, { 35, 29, 12 }, { 16, 40, 10 }, { 32, 40, 10 } }
  clumps { { 24, 30, 11 } }
  canvas:cell(1, 0):shadow(24, 61, 14)
  clumps { { 24, 51, 8 }, { 17, 56, 7 }, { 31, 56, 7 } }
  canvas:cell(2, 0):shadow(24, 61, 11)
  canvas:solid(STONE, oval(22, 56, 8, 6.5, 2.4))
  canvas:solid(STONE, oval(30, 60, 4, 3))
  return canvas:png()
end

--- The tile of a row of 16 whose corners match `covers(x, y)`.
local function patch(first, covers)
  return function(x, y)
    local mask = 0
    for corner = 3, 0, -1 do
      mask = mask * 2 + (covers(x + corner % 2, y + math.floor(corner / 2)) and 1 or 0)
    end
    return mask > 0 and first + mask or 0
  end
end

--- For other maps on the same sheet: each gives a tile, counted from 1, or 0.
function meadow.grass_at(x, y)
  return GRASS + chance(x, y, 3) % 8
end

function meadow.water_where(covers)
  return patch(WATER, covers)
end

local path_at = patch(PATH, function(x, y)
  return math.abs(y - 9 - 1.6 * math.sin(x / 4.2)) < 1.05 or oval(15, 9, 3.6, 2.7)(x, y)
end)

local water_at = patch(WATER, function(x, y)
  return y > 15.1 + 0.9 * math.sin(x / 3 + 2.5)
end)

local function cover_at(x, y)
  local tile, luck = math.max(path_at(x, y), water_at(x, y)), chance(x, y, 5)
  return tile == 0 and luck < 10 and FLOWERS + luck % 3 or tile
end

local function tree_at(x, y)
  local luck = chance(x, y, 9)
  if y < 4 and (x + y) % 2 == 0 and (y < 3 or luck < 45) then
    return TREE
  end
  return y == 4 and luck < 55 and x % 3 == 1 and TREE + 1 + luck % 2 or 0
end

local function layer(name, tile_at)
  local rows = {}
  for y = 1, ROWS do
    local row = {}
    for x = 1, COLUMNS do
      row[x] = tile_at(x - 1, y - 1)
    end
    rows[y] = table.concat(row, ",")
  end
  local xml = ' <layer name="%s" width="%d" height="%d">\n  <data encoding="csv">\n%s\n</data>\n'
  return xml:format(name, COLUMNS, ROWS, table.concat(rows, ",\n")) .. " </layer>\n"
end

local function animations(first, second, count)
  local frame, xml = '<frame tileid="%d" duration="600"/>', ""
  for i = -1, count - 2 do
    local frames = frame:format(first + i) .. frame:format(second + i)
    xml = xml .. ('  <tile id="%d"><animation>%s</animation></tile>\n'):format(first + i, frames)
  end
  return xml
end

local MAP = [[
<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" width="%d" height="%d" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="64" columns="16">
  <image source="tiles.png" width="256" height="64"/>
%s </tileset>
 <tileset firstgid="65" name="trees" tilewidth="48" tileheight="64" tilecount="3" columns="3">
  <tileoffset x="-16" y="0"/>
  <image source="trees.png" width="144" height="64"/>
 </tileset>
%s <objectgroup name="places">
  <object id="1" name="field" x="12" y="88" width="456" height="132"/>
 </objectgroup>
</map>
]]

function meadow.map()
  local ground = layer("grass", meadow.grass_at)
  local moving = animations(FLOWERS, FLOWERS + 3, 3) .. animations(WATER, RIPPLES, 16)
  local layers = ground .. layer("cover", cover_at) .. layer("trees", tree_at)
  return MAP:format(COLUMNS, ROWS, moving, layers)
end

return meadow
