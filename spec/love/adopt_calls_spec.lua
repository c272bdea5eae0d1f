-- One script makes every form of every call. It must print the same in plain LÖVE as adopted,
-- wherever its files lie.
local game = require("spec.love.game")
local image_files = require("spec.support.image_files")
local rig = require("spec.backends.rig")
local support = require("spec.support")

local SCRIPT = [[
local graphics, filesystem = love.graphics, love.filesystem

local function digest(data)
  return love.data.encode("string", "hex", love.data.hash("sha256", data))
end

local function drawn(paint)
  local canvas = graphics.newCanvas(80, 80, { dpiscale = 1 })
  graphics.push("all")
  graphics.setCanvas(canvas)
  graphics.setBlendMode("replace", "premultiplied")
  paint()
  graphics.pop()
  return digest(canvas:newImageData())
end

local DESCRIBE = {
  Image = function(image)
    local look = drawn(function() graphics.draw(image) end)
    return look, image:getFormat(), image:getDPIScale(), image:getWidth(), image:getMipmapCount(),
      image:getMipmapFilter() or "none", image:getFilter()
  end,
  ImageData = function(data) return digest(data), data:getFormat(), data:getDimensions() end,
  SoundData = function(data) return digest(data), data:getSampleRate(), data:getBitDepth() end,
  FileData = function(data) return digest(data), data:getFilename() end,
  Source = function(source) return source:getType(), source:getDuration() end,
  Font = function(font)
    local look = drawn(function() graphics.print("ab", font) end)
    return look, font:getHeight(), font:getDPIScale(), font == graphics.getFont(), font:getFilter()
  end,
  Shader = function(shader)
    return drawn(function() graphics.setShader(shader) graphics.rectangle("fill", 0, 0, 4, 4) end)
  end,
}

local function spell(value)
  if type(value) == "userdata" then
    local words = { value:type(), DESCRIBE[value:type()](value) }
    for i, word in ipairs(words) do words[i] = tostring(word) end
    return table.concat(words, " ")
  elseif type(value) == "table" then
    local size = value.type == "file" and value.size
    return ("{%s %s %s}"):format(value.type, size, table.concat(value, " "))
  end
  return ("%q"):format(tostring(value))
end

local function try(code)
  local function show(...)
    local words = { code }
    for i = 1, select("#", ...) do words[i + 1] = spell((select(i, ...))) end
    print(table.concat(words, " -> "))
  end
  local source = "local function id(...) return ... end return id(" .. code .. ")"
  show(pcall(assert(loadstring(source, "=call"))))
end

function lines(name)
  local list = {}
  for line in filesystem.lines(name) do list[#list + 1] = ("%q"):format(line) end
  return list
end

g, fs = graphics, filesystem
for _, name in ipairs(filesystem.getDirectoryItems("art")) do
  try(("g.newImage('art/%s')"):format(name))
  try(("love.image.newImageData('art/%s')"):format(name))
end
for code in CALLS:gmatch("[^\n]+") do try(code) end
love.event.quit()
]]

local CALLS = [[
g.newImage("/art//rgba.png")
g.newImage("art/RGBA.jpg")
g.newImage("./art/rgba.png")
g.newImage("art/../art/rgba.png")
g.newImage("art\\rgba.png")
g.newImage("art/rgba.png|R:#ff0000")
g.newImage()
g.newImage(5)
g.newImage("missing.png")
g.newImage("@top.png")
g.setDefaultFilter("linear", "nearest", 4)
g.setDefaultMipmapFilter("nearest")
g.newImage("art/rgba.png", { mipmaps = true })
g.newImage("art/rgba.png", { dpiscale = 4, linear = true })
g.newImage("art/rgba.png", { mipmap = true })
g.newImage("art/rgba.png", 5)
g.newImage("art/dense@2x.png", { mipmaps = true })
g.newImage("art/dense@2x.png", { dpiscale = 1 })
g.newImage("art/dense@2x.png", { wrong = 1 })
g.newImage(fs.newFileData("art/dense@2x.png"))
g.newImage(love.image.newImageData("art/dense@2x.png"))
love.image.newImageData(2, 3)
love.image.newImageData("missing.png")
g.newFont()
g.newFont(20)
g.newFont("font/ui.ttf")
g.newFont("font/ui.ttf", 16.5)
g.newFont("font/ui.ttf", 16, "mono", 2)
g.newFont("font/ui.ttf", 16, "blurry")
g.newFont("font/ui.ttf", nil)
g.newFont("font/bitmap.fnt")
g.newFont("font/bitmap.fnt", "art/rgb.png")
g.setNewFont("font/ui.ttf", 24)
g.newImageFont("font/strip.png", "ab")
g.newImageFont("font/strip.png", "ab", 2)
g.newImageFont("font/strip.png")
g.newShader("shaders/dim.glsl")
g.newShader("shaders/dim.glsl", "shaders/shift.glsl")
g.newShader(nil, "shaders/dim.glsl")
g.newShader("vec4 effect(vec4 c, Image t, vec2 u, vec2 p) {return c;}", "shaders/shift.glsl")
g.newShader("shaders/missing.glsl")
g.newShader("text.txt")
love.audio.newSource("beep.wav", "static")
love.audio.newSource("beep.wav", "stream")
love.audio.newSource("beep.wav", "queue")
love.audio.newSource("beep.wav")
love.audio.newSource(love.sound.newSoundData("beep.wav"))
love.sound.newSoundData("beep.wav", 512)
love.sound.newSoundData(8)
love.sound.newSoundData("missing.wav")
fs.read("text.txt")
fs.read("text.txt", 3)
fs.read("text.txt", 0)
fs.read("text.txt", 1000)
fs.read("text.txt", -2)
fs.read("text.txt", {})
fs.read("data", "text.txt", 5)
fs.read("string", "text.txt")
fs.read("other", "text.txt")
fs.read("empty.txt")
fs.read("missing.txt")
fs.newFileData("text.txt")
fs.newFileData("empty.txt")
fs.newFileData("missing.txt")
fs.newFileData("text.txt", "named.txt")
lines("text.txt")
lines("empty.txt")
lines("missing.txt")
fs.getInfo("text.txt")
fs.getInfo("text.txt", {})
fs.getInfo("text.txt", "file", { "kept" })
fs.getInfo("text.txt", "directory")
fs.getInfo("text.txt", "wrong")
fs.getInfo("art/")
fs.getInfo("art", "file")
fs.getInfo("missing")
fs.getInfo()
fs.getDirectoryItems("/font/")
fs.getDirectoryItems("missing")
fs.getDirectoryItems("text.txt")
fs.write("text.txt", "saved")
fs.read("text.txt")
fs.getInfo("text.txt")
]]

-- resman decodes only large images itself.
local function picture(channels, options)
  local levels = 2 ^ (options.depth or 8)
  return support.png(options.side or 72, options.side or 72, function(x, y)
    local samples = {}
    for channel = 1, channels do
      samples[channel] = (x * 977 * channel + y * 31) % (options.palette and 3 or levels)
    end
    return samples
  end, options)
end

local function make_files()
  local rgba = picture(4, { side = 370 })
  local palette = { { 1, 2, 3, 0 }, { 200, 100, 50, 128 }, { 9, 9, 9 } }
  return {
    ["@top.png"] = rgba,
    ["art/rgba.png"] = rgba,
    ["art/dense@2x.png"] = rgba,
    ["art/odd@3 x.png"] = rgba,
    ["art/png named.jpg"] = rgba,
    ["art/cut.png"] = rgba:sub(1, 100),
    ["art/middling@2x.png"] = picture(4, {}),
    ["art/small.png"] = rig.png("RG"),
    ["art/rgb.png"] = picture(3, { color = "rgb" }),
    ["art/keyed.png"] = picture(
      3,
      { side = 370, color = "rgb", key = { 31, 31, 31 }, interlace = true }
    ),
    ["art/grey.png"] = picture(1, { color = "grey", depth = 2, key = { 1 } }),
    ["art/laced.png"] = picture(4, { interlace = true }),
    ["art/deep.png"] = support.png(370, 370, { 1, 300, 40000, 65535 }, { depth = 16 })
      .. ("\0"):rep(5000),
    ["art/indexed.png"] = picture(1, { color = "palette", depth = 4, palette = palette }),
    ["art/a.jpg"] = image_files.FILES["a.jpg"],
    ["art/a.tga"] = image_files.FILES["a.tga"],
    ["art/a.webp"] = image_files.FILES["a.webp"],
    ["font/ui.ttf"] = rig.FONT,
    ["font/strip.png"] = rig.png("YRGYBY YRGYBY"),
    ["font/page.png"] = rgba,
    ["font/bitmap.fnt"] = 'info size=8\ncommon lineHeight=9\npage id=0 file="page.png"\n'
      .. "char id=97 x=1 y=1 width=8 height=8 xadvance=8 page=0\n",
    ["shaders/dim.glsl"] = "vec4 effect(vec4 c, Image t, vec2 u, vec2 p) { return c * 0.5; }",
    ["shaders/shift.glsl"] = "vec4 position(mat4 m, vec4 v) { return m * (v + vec4(2, 0, 0, 0)); }",
    ["beep.wav"] = rig.wav(0.1),
    ["text.txt"] = "one\r\n\ntwo\0\rthree\r",
    ["empty.txt"] = "",
  }
end

describe("an adopted game's calls", function()
  local files, expected

  local function run(first_line, own_files, options)
    local all = { ["main.lua"] = ("%s CALLS = %q %s"):format(first_line, CALLS, SCRIPT) }
    for name, bytes in pairs(own_files) do
      all[name] = bytes
    end
    local lines = {}
    for line in game.run(all, options):gmatch("[^\n]+") do
      lines[#lines + 1] = line
    end
    return lines
  end

  -- LÖVE gives no line when one of its functions fails inside another. Adopted, there is one.
  local function assert_as_in_love(actual)
    expected = expected or run("", files)
    assert(#expected > 100)
    for i, line in ipairs(expected) do
      local is_nested = line:find('-> "false" -> "', 1, true) and not line:find('"call:1: ')
      assert.equal(line, is_nested and actual[i]:gsub('"call:1: ', '"') or actual[i])
    end
    assert.equal(#expected, #actual)
  end

  local function adopting(options, more)
    return ('local rm = require("resman.love").adopt { %s } %s'):format(options, more or "")
  end

  before_each(function()
    files = files or make_files()
  end)

  for _, form in ipairs(game.FORMS) do
    game.it("give what LÖVE gives, in a " .. form, function()
      assert_as_in_love(run(adopting("watch = true"), files, { form = form }))
    end)
  end

  game.it("give the same after a preload", function()
    assert_as_in_love(run(adopting('preload = { "**/*.png", "art/*", "beep.wav" }'), files))
  end)

  game.it("give the same from the save folder", function()
    assert_as_in_love(run(adopting(""), {}, { saved = files }))
  end)

  game.it("give the same from a mod", function()
    local beside = { ["mod.zip"] = support.zip(files) }
    local first_line = adopting("", 'assert(rm:load_mod("mod.zip"))')
    assert_as_in_love(run(first_line, {}, { beside = beside }))
  end)

  game.it("give the same from a pack inside a .love file", function()
    local own_files = { ["game.pack"] = game.pack(files) }
    assert_as_in_love(run(adopting('"game.pack"'), own_files, { form = ".love file" }))
  end)
end)
