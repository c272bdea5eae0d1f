-- Writes each target's first inputs into $SEEDS, and a dictionary of the words in them.
local aseprite = require("spec.support.aseprite")
local exports = require("spec.support.exports")
local ldtk = require("spec.maps.ldtk")
local lfs = require("lfs")
local native = require("spec.native")
local png = require("spec.support.png")
local rig = require("spec.fuzz.rig")
local samples = require("spec.support.image_files")

local function read(path)
  local file = assert(io.open(path, "rb"))
  return file:read("a"), file:close()
end

local function joined(...)
  return table.concat({ ... }, rig.BREAK)
end

local function numbers(...)
  return string.pack("<" .. ("I4"):rep(select("#", ...)), ...)
end

local function grey(x, y)
  return (x + y) % 2
end

local function colour(x, y)
  return x * 9 % 256, y * 9 % 256, 7, x % 2 * 255
end

local seeds = {}

seeds.names = {
  joined("./b/..//a.png|W:#ff0000", '{"width":2,"height":3,"margin":1,"spacing":0,"trim":true}'),
  joined("a\\B.TXT", '{"width":2,"height":1,"color":[1,2,3,4],"end":[1.5e300,-0.0,"\\"},\\n"]}'),
  joined("a.png", '{"width":1,"height":1,"origin":[0,1],"actions":{"stand":{"cells":[1,2]}}}'),
  joined("b/e\204\129.txt", '{"variant":1}'),
  "**/*a*b*.txt",
  "/b/**",
  "@id",
}

seeds.dyes = {
  "a.png|W:#ff0000,00ff00;R:#123456;G:#abcdef;Y;B:#1",
  "a.png|S:#ff0000,00ff00, 000000,ffffff",
  "a.png|A:@Red,+80,Dark Blue,11223344\nGIMP Palette\nName: x\nColumns: 2\nChannels: RGBA\n"
    .. "# note\n255 0 0 9 Red\n0 0 90 255\tDark Blue\n",
}

local steps = [[<sprite variants="2" variant_offset="1">
<imageset name="s" src="a.png|W;R" width="4" height="3" offsetX="1" offsetY="-2"/>
<action name="stand" imageset="s" hp="50"><animation direction="up"><label name="l"/>
<frame index="1" delay="9" rand="50"><sound file="x"/></frame><pause delay="5"/>
<sequence value="0,4-2,p" repeat="2" delay="7"/><goto label="l" rand="30"/>
<jump action="dead"/></animation></action><include file="b.xml"/></sprite>]]
local included = [[<sprite><action name="dead" imageset="s"><animation>
<sequence start="3" end="0" delay="1"/><end/></animation></action></sprite>]]
seeds.sprites = {
  joined(steps, included, "#ff0000;#00ff00"),
  joined(steps, (included:gsub("<end/>", ""):gsub("dead", "attack_stab"))),
  (read("examples/assets/slime.xml"):gsub("slime.png", "a.png"):gsub('"32"', '"1"')),
  '\n<!-- c --><?xml version="1.0" encoding="KOI8-R"?>\r\n<sprite a="\193"><![CDATA[x]]></sprite>',
  '\239\187\191<!DOCTYPE sprite [<!ENTITY e "1"><!ATTLIST sprite v CDATA "2">]>'
    .. "<sprite>&e;</sprite>",
  "\255\254" .. included:gsub(".", "%0\0"),
  "\0\0\254\255" .. ("<sprite/>"):gsub(".", "\0\0\0%0"),
}

seeds.aseprite = { aseprite.sample(8), aseprite.sample(16), aseprite.sample(32) }

local tagged = [["image":"sheet.png","size":{"w":32,"h":16},"related_multi_packs":["b.json"],
"frameTags":[{"name":"t","from":0,"to":1,"direction":"pingpong","repeat":"2"}] ]]
local textures = [[{"textures":[{"image":"sheet.png","frames":[{"filename":"a","rotated":true,
"frame":{"x":0.5,"y":1,"w":2,"h":3},"pivot":{"x":0.5,"y":1}}]}]}]]
seeds.exports = {
  textures,
  joined(exports.json("hash", exports.cells(2), tagged), textures),
  (exports.json("array", exports.cells(2), tagged):gsub('"a ', '"a (l) #t ')),
  (exports.json("hash", exports.cells(3), tagged):gsub('"a 2', '"b 0')),
}

local header = png(4, 2, colour):sub(1, 33)
local own = joined('resman.json\n{"format":2,"ids":{}}', ".resman/ids.json\n{}")
local function compiled(picture)
  local cells = numbers(0, 0, 2, 2, 0, 0, 1, 1, 1, 1, 1, 0)
  local sheet = numbers(4, 2, 2, 2, 0, 0, #header) .. header .. numbers(0, 4, 2, 1) .. "rgba"
  return joined(
    own,
    ".resman/atlas-2x2-0-0/a.png\n" .. numbers(4, 2) .. "<<" .. cells .. ">>" .. picture,
    ".resman/sheet/a.png\n" .. sheet .. "<<" .. ("\0"):rep(8) .. ">>"
  )
end
seeds.packs = {
  compiled(numbers(2, 2, 0) .. "<<" .. ("\9"):rep(16) .. ">>"),
  compiled(numbers(2, 2, 2) .. "rgbaRGBA<<\0\1\1\0>>"),
  compiled(numbers(2, 2, 257) .. ("rgba"):rep(257) .. "<<\0\1\2\3\1\0\0\0>>"),
  compiled(numbers(0, 2, 2, 2) .. "<<rRgGbBaA>><<\0\1\1\0>>"),
  compiled(numbers(0, 2, 2, 257) .. "<<" .. ("rgba"):rep(257) .. ">><<\0\1\2\3>><<\1\0\0\0>>"),
  joined(own, "d/a\nx", "d/b\ny", ".resman/index\n" .. string.pack("<BI4I8z", 1, 0, 0, "d/a")),
  joined(
    'resman.json\n{"ids":{"id":"t"},"format":1,"files":{"t":{"sha256":"0","atlases":[[2,2,0,0]]}}}',
    '.resman/ids.json\n{"id":{"type":"text","name":"t","params":{}},"gone":false}',
    "t\ntext"
  ),
  read("spec/packs/fixtures/format-1-patch.pack"),
  read("spec/packs/fixtures/format-1-alias.pack"),
  read("spec/packs/fixtures/format-2.pack"),
  (read("spec/packs/fixtures/format-1-encrypted.pack")),
}

local cells = numbers(1, 2, 0, 0x80000003)
local zlib = native.compress(cells)
seeds.tiles = {
  "distinct:aaaabbbbaaaa\0\0\0\0",
  "csv:1,2,\r\n 4294967295,0\n",
  "base64:AQAAAAIAAAAAAAAAAwAAgA==\n",
  "zlib:" .. zlib,
  "gzip:\31\139\8\0\0\0\0\0\0\3" .. zlib:sub(3, -5) .. numbers(native.crc32(cells), #cells),
  "zstd:" .. string.pack("<I4BBI3", 0xFD2FB528, 0, 0, #cells * 8 + 1) .. cells,
  read("spec/fuzz/seed.tmx"),
  (read("spec/fuzz/seed.tmj")),
}

local project = ldtk.project { ldtk.full_level("A"), ldtk.external(ldtk.level("B"), "b.ldtkl") }
seeds.worlds = {
  joined("ldtk", ldtk.text(project), ldtk.text(ldtk.level("B", { ldtk.int_grid { 1, 0, 2, 0 } }))),
  joined(
    "world",
    '{"maps":[{"fileName":"m1-2.tmx","x":-8,"y":0,"width":8,"height":8}],"type":"world",'
      .. '"patterns":[{"regexp":"m([0-9])-(\\\\d+)","multiplierX":8,"offsetY":1,"mapWidth":9}]}'
  ),
  joined("regexp", "^m0*(-?\\d{1,3})[^0-9a-z](?<y>\\w+?)\\.(?:tmx|tmj)$", "m01-2.tmx"),
  joined("lua", (read("spec/fuzz/seed.lua.txt"))),
}

seeds.solid = { (read("spec/fuzz/seed.7z")) }

seeds.images = {
  png(5, 3, colour),
  png(5, 3, colour, { interlace = true, depth = 16 }),
  png(9, 2, grey, { color = "grey", depth = 1, key = { 1 } }),
  png(3, 2, grey, { color = "palette", palette = { { 1, 2, 3, 4 }, { 5, 6, 7 } } }),
  png(130, 70, colour),
  png(130, 70, grey, { color = "palette", depth = 2, palette = { { 1, 2, 3, 0 }, { 5, 6, 7 } } }),
  "rows\16\6\3" .. ("\0\1\2\3\4"):gsub(".", "%0" .. ("\0"):rep(68)),
  "rows\67\0\3" .. ("\0\1\2\3\4"):gsub(".", "%0" .. ("\0"):rep(68)),
  "zlib" .. native.compress(read("spec/fuzz/seed.tmx")):sub(3),
  "zlib" .. native.compress(("abc"):rep(100000)):sub(3),
  samples.lbm(1, samples.PALETTE),
  samples.lbm(24, "CAMG\0\0\0\4\0\0\0\0"),
  "P7 332\n#END_OF_COMMENTS\n2 2 255\nabcd",
  "gimp xcf file\0\0\0\0\2\0\0\0\2",
}
for _, bytes in pairs(samples.FILES) do
  table.insert(seeds.images, bytes)
end

local function write(path, bytes)
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  assert(file:close())
end

for target, inputs in pairs(seeds) do
  local folder = os.getenv("SEEDS") .. "/" .. target
  local words, seen = { '"2147483647"', '"4294967296"', '"-1"', '"1e999"' }, {}
  assert(lfs.mkdir(folder))
  table.sort(inputs)
  for i, input in ipairs(inputs) do
    write(folder .. "/" .. i, input)
    for word in input:gmatch("%a[%a_][%a_]+") do
      words[#words + 1] = not seen[word] and #word < 20 and '"' .. word .. '"' or nil
      seen[word] = true
    end
  end
  write(folder .. ".words", table.concat(words, "\n"))
end
os.exit(true)
