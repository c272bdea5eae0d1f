-- What a program loads, and when. Each spec needs a process of its own.
local support = require("spec.support")

local shell = support.shell

local FILES = {
  ["a.png"] = support.png(3, 2, { 0, 255, 0, 255 }),
  ["a.json"] = "[1]",
  ["a.zip"] = support.zip { ["zipped.txt"] = "text" },
}
for i = 1, 8 do
  FILES[i .. ".ppm"] = "P6 2 1 255\nabcdef"
end

local PROLOGUE = [[
local function has(library)
  local file = assert(io.open("/proc/self/maps"))
  local maps = file:read("*a")
  file:close()
  return maps:find("/" .. library, 1, true) ~= nil
end
local rm = require("resman").new { ".", threads = 4 }
]]

local function run(script, disk, env)
  disk = disk or support.folder(FILES)
  return shell.check { shell.lua, "-e", PROLOGUE .. script, cwd = disk.path, env = env }
end

describe("a late module", function()
  it("is compiled on first use, also after a try that was cut short", function()
    local output = run([[
      assert(rm:image("a.png"))
      for _, name in ipairs { "compound", "loading.builder", "manager.group", "manager.why" } do
        assert(not package.loaded["resman." .. name], name)
      end
      package.preload["resman.manager.group"] = function()
        error("cut short")
      end
      print((pcall(rm.group, rm)))
      package.preload["resman.manager.group"] = nil
      print(rm:group("level").name)
    ]])
    assert.equal("false\nlevel\n", output)
  end)
end)

describe("a late library", function()
  it("is loaded only by what needs it #plain", function()
    support.skip.if_self_contained("it has no late libraries")
    local output = run([[
      assert(rm:image("a.png"):save("saved.png") and rm:get("a.json") and rm:mount("a.zip"))
      print(has("libSDL2"), has("liblzma"))
      assert(rm:image("1.ppm"))
      print(has("libSDL2_image"), has("libSDL2_mixer"), has("libSDL2_ttf"))
    ]])
    assert.equal("false\tfalse\ntrue\tfalse\tfalse\n", output)
  end)

  it("is loaded by several workers at once #threads", function()
    local output = run([[
      local images = {}
      for i = 1, 8 do
        images[i] = rm:request("image", i .. ".ppm")
      end
      for _, image in ipairs(images) do
        io.write((assert(image:wait()):size()))
      end
      rm:close()
    ]])
    assert.equal("22222222", output)
  end)

  it("is named if it cannot be loaded, and all else works #plain", function()
    support.skip.if_self_contained("it has no late libraries")
    local disk = support.folder(FILES)
    for path in io.lines(shell.build .. "/late-libraries") do
      disk:write("lib/" .. path:match("[^/]*$"), "not a library")
    end
    local script = [[
      print(rm:image("1.ppm"))
      print(rm:image("a.png"):size())
    ]]
    local output = run(script, disk, { LD_LIBRARY_PATH = disk:file("lib") })
    local cause = ", which cannot be loaded %([^\n]*%.so[^\n]*%)"
    assert.matches("1.ppm: this needs libSDL2_image" .. cause .. "\n[^\n]*\tio\n", output)
    assert.matches("\n3\t2\n$", output)
  end)
end)
