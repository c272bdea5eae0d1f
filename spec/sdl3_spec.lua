-- LÖVE 12 brings SDL3 into the process, and many of its functions have the names of SDL2's.
local lfs = require("lfs")
local support = require("spec.support")

local shell = support.shell
local SDL3 = shell.build .. "/../sdl3/lib/libSDL3.so.0"

local function bitmap(bits, pixels, palette)
  local function u32(n)
    return string.char(n, 0, 0, 0)
  end
  local head = "BM" .. u32(0) .. u32(0) .. u32(54 + #palette) .. u32(40) .. u32(1) .. u32(1)
  return head
    .. string.char(1, 0, bits, 0)
    .. u32(0):rep(4)
    .. u32(#palette / 4):rep(2)
    .. palette
    .. pixels
end

-- Each is one red pixel.
local FILES = {
  ppm = "P6 1 1 255\n\255\0\0",
  bmp = bitmap(8, "\0\0\0\0", "\0\0\255\0"),
  tga = "\0\0\2" .. ("\0"):rep(9) .. "\1\0\1\0\24\0\0\0\255",
  xpm = '/* XPM */\nstatic char *a[] = {\n"1 1 2 1",\n"r c #ff0000",\n"n c None",\n"r"};\n',
  png = support.png(1, 1, { 255, 0, 0, 255 }),
}

local SCRIPT = [[
  assert(package.loadlib(arg[1], "*"))
  for _ = 1, 8 do
    local rm = require("resman").new { ".", threads = 4 }
    local level = rm:group("level")
    for _, name in ipairs(rm:list("*/*")) do
      level:request("image", name)
    end
    level:wait()
    for _, name in ipairs(rm:list("good/*")) do
      assert(table.concat({ assert(rm:image(name)):pixel(0, 0) }, " ") == "255 0 0 255", name)
    end
    io.write(#level:errors(), " ", rm:get("json", "a.json").value, " ")
    rm:close()
  end
]]

describe("beside SDL3", function()
  it("workers decode images and text, and are joined #plain", function()
    if os.getenv("RESMAN_PLATFORM") or not lfs.attributes(SDL3) then
      support.skip.now("SDL3 is not installed for this platform: see make setup-dev")
    end
    local files = { ["main.lua"] = SCRIPT, ["a.json"] = '\255\254"\0\233\0"\0' }
    for extension, bytes in pairs(FILES) do
      files["good/a." .. extension], files["cut/a." .. extension] = bytes, bytes:sub(1, 12)
    end
    local output = shell.check { shell.lua, "main.lua", SDL3, cwd = support.folder(files).path }
    assert.equal(("5 é "):rep(8), output)
  end)
end)
