-- What only LÖVE loads. programs_spec.lua runs these inside it.
local rig = require("spec.backends.rig")
local support = require("spec.support")

local love = rig.love
if not love then
  return
end

local function pack(...)
  return love.data.pack("string", ...)
end

local function words(...)
  return pack("<" .. ("I4"):rep(select("#", ...)), ...)
end

local GREEN_BLOCK = pack("<I2I2I4", 0x07e0, 0, 0) -- 4 x 4 pixels of DXT1

local DDS = "DDS "
  .. words(124, 0x81007, 4, 4, 8, 0, 1)
  .. words(0):rep(11)
  .. words(32, 4)
  .. "DXT1"
  .. words(0, 0, 0, 0, 0, 0x1000, 0, 0, 0, 0)
  .. GREEN_BLOCK

local KTX = "\171KTX 11\187\r\n\26\n"
  .. words(0x04030201, 0, 1, 0, 0x83f0, 0x1907, 4, 4, 0, 0, 1, 1, 0, 8)
  .. GREEN_BLOCK

local HDR = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\0\128\0\131" -- green, times 4

--- One pixel of green times 4, in floats.
local function exr()
  local function attribute(name, kind, bytes)
    return name .. "\0" .. kind .. "\0" .. words(#bytes) .. bytes
  end
  local channel = "\0" .. words(2, 0, 1, 1)
  local header = "v/1\1\2\0\0\0"
    .. attribute("channels", "chlist", "B" .. channel .. "G" .. channel .. "R" .. channel .. "\0")
    .. attribute("compression", "compression", "\0")
    .. attribute("dataWindow", "box2i", words(0, 0, 0, 0))
    .. attribute("displayWindow", "box2i", words(0, 0, 0, 0))
    .. attribute("lineOrder", "lineOrder", "\0")
    .. attribute("pixelAspectRatio", "float", pack("<f", 1))
    .. attribute("screenWindowCenter", "v2f", words(0, 0))
    .. attribute("screenWindowWidth", "float", pack("<f", 1))
    .. "\0"
  return header .. words(#header + 8, 0, 0, 12) .. pack("<fff", 0, 4, 0)
end

local DEEP_PNG = support.png(1, 1, { 0x0102, 0xffff, 0, 0xffff }, { depth = 16 })

-- Thirty seconds of white, 16 x 16, from libtheora's example encoder.
local VIDEO = assert(io.open("spec/backends/fixtures/white.ogv", "rb")):read("*a")

describe("a texture that LÖVE decodes #back_end", function()
  for extension, case in pairs {
    dds = { DDS, "DXT1" },
    ktx = { KTX, "DXT1" },
    hdr = { HDR, "rgba32f" },
    exr = { exr(), "rgba32f" },
  } do
    local bytes, format = case[1], case[2]

    it("loads from " .. extension .. " by its stem, by its name, and under a wrong name", function()
      local name = "sky." .. extension
      local _, rm, world = rig.attach { [name] = bytes, ["wrong.png"] = bytes }
      assert.same({ format, "G" }, { rm.assets.sky:getFormat(), world:drawn(1, 1, rm.assets.sky) })
      assert.equal(rm.assets.sky, rm:get(name).value)
      assert.equal(format, rm.assets.wrong:getFormat())
      assert.matches("can be dyed", select(2, rm:get("texture", name .. "|G:#ff0000")))
    end)

    it("fails when its " .. extension .. " file is cut short", function()
      local _, rm, world = rig.attach {}
      for length = 0, #bytes - (extension == "hdr" and 5 or 1) do
        local name = length .. "." .. extension
        world:write(name, bytes:sub(1, length))
        local _, message, code = rm:get("texture", name)
        assert.equal("invalid", code, name)
        assert.matches("^" .. name .. ": ", message)
        assert.is_nil(message:find("%.lua"))
      end
    end)
  end

  it("changes no stem and no glob", function()
    local _, rm = rig.attach {
      ["sky.dds"] = DDS,
      ["sky.png"] = rig.png("R"),
      ["sky.ogv"] = VIDEO,
      ["data.json"] = "[1]",
      ["data.hdr"] = HDR,
    }
    assert.same({ "rgba8", { 1 } }, { rm.assets.sky:getFormat(), rm.assets.data })
    assert.equal("DXT1", rm.assets["sky.dds"]:getFormat())
    assert.equal(1, #rm:group():add("sky.*"))
  end)

  it("goes through a game's own loader for its extension", function()
    local _, rm, world = rig.attach { ["sky.dds"] = DDS }
    rm:register("image", {
      extensions = { "dds" },
      load = function(ctx)
        return ctx:image(1, 1, "\0\0\255\255")
      end,
    })
    assert.equal("B", world:drawn(1, 1, rm.assets.sky))
  end)

  it("keeps 16 bits on request, within the limits", function()
    local huge = support.png(1, 1, { 0, 0, 0, 0 }, { depth = 16, claim = { 60000, 60000 } })
    local _, rm = rig.attach { ["a.png"] = DEEP_PNG, ["b.png"] = rig.png("R"), ["c.png"] = huge }
    assert.equal("rgba8", rm.assets.a:getFormat())
    local deep = rm:get("texture", "a.png", { depth = 16 })
    assert.same({ "rgba16", 8 }, { deep.value:getFormat(), deep.bytes })
    assert.near(
      0x0102,
      rm:get("imagedata", "a.png", { depth = 16 }).value:getPixel(0, 0) * 65535,
      0.1
    )
    assert.equal("rgba8", rm:get("texture", "b.png", { depth = 16 }).value:getFormat())
    assert.equal("limit", select(3, rm:get("texture", "c.png", { depth = 16 })))
  end)
end)

describe("a shader's vertex param #back_end", function()
  it("names a second file, in full or beside the first, and follows it", function()
    local vertex = "vec4 position(mat4 m, vec4 at) { return m * (at + vec4(%d, 0, 0, 0)); }"
    local gfx, rm, world = rig.attach({
      ["tile.png"] = rig.png("R"),
      ["fx/flat.frag"] = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return vec4(1.0); }",
      ["fx/move.vert"] = vertex:format(1),
    }, { watch = true })
    local shader = assert(rm:get("fx/flat.frag", { vertex = "fx/move.vert" }))
    local function paint()
      love.graphics.setShader(shader.value)
      gfx.draw(rm.assets.tile)
    end
    assert.equal(".W.", world:seen(3, 1, paint))
    world:write("fx/move.vert", vertex:format(2))
    world:advance(5)
    rm:update()
    assert.equal("..W", world:seen(3, 1, paint))
    assert(rm:get("fx/flat.frag", { vertex = "move.vert" }))
    assert.equal("not_found", select(3, rm:get("fx/flat.frag", { vertex = "none.vert" })))
  end)
end)

describe("a shader without a function #back_end", function()
  it("fails with that cause alone", function()
    local _, rm = rig.attach { ["a.glsl"] = "junk" }
    assert.matches("^a.glsl: missing 'position' or 'effect'", (select(2, rm:get("a.glsl"))))
  end)
end)

describe("the types that must be named #back_end", function()
  local FILES =
    { ["a.png"] = rig.png("RG"), ["a.wav"] = rig.wav(1), ["a.ogv"] = VIDEO, ["a.dds"] = DDS }

  it("give image data, sound data and a cursor, and upload nothing", function()
    local _, rm = rig.attach(FILES)
    support.collect()
    local images = love.graphics.getStats().images
    assert.same({ 0, 0, 1, 1 }, { rm:get("imagedata", "a.png|G:#0000ff").value:getPixel(1, 0) })
    local samples = rm:get("sounddata", "a.wav")
    assert.same({ 8000, 8000 }, { samples.value:getSampleCount(), samples.bytes })
    love.mouse.setCursor(assert(rm:get("cursor", "a.png", { hot_x = 1, hot_y = 0 })).value)
    love.mouse.setCursor()
    assert.is_true(love.graphics.getStats().images <= images)
  end)

  it("fail with the cause", function()
    local _, rm = rig.attach(FILES)
    for cause, request in pairs {
      ["a.png: the hot spot 2, 0 lies outside"] = { "cursor", "a.png", { hot_x = 2 } },
      ["a.dds: a compressed texture has no pixels"] = { "imagedata", "a.dds" },
      ["a.wav: a video must be Ogg Theora"] = { "video", "a.wav" },
      ["a.png: "] = { "sounddata", "a.png" },
    } do
      local _, message, code = rm:get(unpack(request))
      assert.same({ cause, "invalid" }, { message:sub(1, #cause), code })
    end
  end)

  it("give a video from any mount, which stays while it plays and leaves no trace", function()
    support.skip.without_audio()
    local _, rm, world = rig.attach({}, { support.folder():write("mod.zip", support.zip(FILES)) })
    local handle = assert(rm:get("video", "a.ogv"))
    local video = handle.value
    assert.same({ 16, 16 }, { video:getDimensions() })
    video:play()
    handle:release()
    assert.equal(0, (rm:collect()))
    local start = os.time()
    local function paint()
      love.graphics.draw(video)
    end
    repeat
      local is_white = world:seen(1, 1, paint) == "W"
      assert(os.time() < start + 10, "no frame came")
    until is_white
    video:release()
    while love.filesystem.getInfo(".resman") do
      rm:update()
      assert(os.time() < start + 20, "its file stayed mounted")
    end
  end)

  it("give way to a game's own type of that name, added before or after", function()
    local own = {
      extensions = { "own" },
      load = function()
        return "own"
      end,
    }
    local rm = support.manager(FILES)
    rm:register("cursor", own)
    require("resman.love").attach(rm)
    rm:register("video", own)
    assert.same(
      { "own", "own" },
      { rm:get("cursor", "a.png").value, rm:get("video", "a.ogv").value }
    )
  end)
end)

describe("LÖVE's default filter #back_end", function()
  it("counts as it is when each object is made", function()
    local rm = support.manager { ["a.png"] = rig.png("R"), ["ui.ttf"] = rig.FONT }
    local gfx = require("resman.love").attach(rm)
    love.graphics.setDefaultFilter("linear", "nearest", 2)
    support.defer(function()
      love.graphics.setDefaultFilter("linear")
    end)
    local drawn, draw = nil, love.graphics.draw
    love.graphics.draw = function(texture)
      drawn = texture
    end
    gfx.draw(rm:image("a.png"))
    love.graphics.draw = draw
    local plain = love.graphics.newImage(love.image.newImageData(1, 1))
    for _, object in ipairs { drawn, rm.assets.a, rm.assets.ui } do
      assert.same({ "linear", "nearest" }, { unpack({ object:getFilter() }, 1, 2) })
    end
    assert.same({ plain:getFilter() }, { rm.assets.a:getFilter() })
    assert.truthy(drawn)
  end)
end)
