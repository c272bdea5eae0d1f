-- The folder of `make dist`, copied into games. `make test-dist` runs this.
local rig = require("spec.dist.rig")
local samples = require("spec.support.image_files")
local support = require("spec.support")

local MAIN = [[
local rm = require(%q).new()
require(%q).attach(rm, { root = "assets" })
print("size", assert(rm:request("image", "a.png"):wait()):size())
os.exit(0)
]]

local function files_with(main, at)
  local files =
    { ["conf.lua"] = rig.CONF, ["main.lua"] = main or MAIN:format("lib.resman", "lib.resman.love") }
  files["assets/a.png"] = support.png(3, 2, { 0, 255, 0, 255 })
  return rig.files_of(rig.FOLDER, at or "lib/resman/", files)
end

local function assert_ran(output, status)
  assert.same({ "size\t3\t2\n", 0 }, { output, status })
end

local function only_saved_file(game)
  local saved = game:saved()
  local name, bytes = next(saved)
  assert.is_nil(next(saved, assert(name, "nothing was saved")))
  return game.home.path .. "/" .. name, bytes
end

rig.each_platform(function(platform, module)
  it("loads its module where it lies in a game's folder", function()
    local game = rig.game(platform, "folder", files_with())
    assert_ran(game:run())
    assert.same({}, game:saved())
  end)

  for _, form in ipairs { ".love file", "fused game" } do
    it("writes its module once, under its hash, from a " .. form, function()
      local files = files_with()
      local game = rig.game(platform, form, files)
      assert_ran(game:run())
      local path, bytes = only_saved_file(game)
      assert.is_true(bytes == files["lib/resman/" .. module])
      assert.equal(
        support.shell.check({ "sha256sum", path }):match("%x+"),
        path:match("(%x+)%.%a+$")
      )

      local lfs = require("lfs")
      assert(lfs.touch(path, 1e9, 1e9))
      assert_ran(game:run())
      assert.equal(1e9, lfs.attributes(only_saved_file(game), "modification"))
    end)
  end

  it("replaces a copy of its module that is damaged", function()
    local game = rig.game(platform, ".love file", files_with())
    assert_ran(game:run())
    local path, bytes = only_saved_file(game)
    game.disk:write(path:sub(#game.disk.path + 2), bytes:sub(1, 50000))
    assert_ran(game:run())
    assert.equal(#bytes, #select(2, only_saved_file(game)))
  end)

  it("lets several copies of a game start together", function()
    local wait = [[
      io.open("ready-" .. arg[#arg], "w"):close()
      while not io.open("go") do love.timer.sleep(0.001) end
    ]]
    local game = rig.game(
      platform,
      "fused game",
      files_with(wait .. MAIN:format("lib.resman", "lib.resman.love"))
    )
    local pipes = { game:start { "1" }, game:start { "2" }, game:start { "3" } }
    for i = 1, #pipes do
      while not require("lfs").attributes(game.disk:file(game.place .. "ready-" .. i)) do
        require("spec.native").sleep(0.01)
      end
    end
    game.disk:write(game.place .. "go", "")
    for _, pipe in ipairs(pipes) do
      assert_ran(rig.finish(pipe))
    end
    only_saved_file(game)
  end)

  it("says so if the save folder cannot be written", function()
    local game = rig.game(platform, ".love file", files_with())
    game.home.path = game.disk:write("a-file", "")
    local output, status = game:run()
    assert.equal(1, status)
    assert.matches("resman cannot load its module for " .. platform, output, 1, true)
    assert.matches("it cannot be copied to", output, 1, true)
  end)

  it("names the system and the folder if it has no module", function()
    local files = files_with()
    files["lib/resman/" .. module] = nil
    local output, status = rig.game(platform, "folder", files):run()
    assert.equal(1, status)
    local message = "resman has no module for %s: looked in lib/resman/native/%s for"
    assert.matches(message:format(platform, platform), output, 1, true)
  end)

  for at, name in pairs { ["resman/"] = "resman", ["a/b-c/rm/"] = "a/b-c/rm" } do
    it("works as " .. name, function()
      local main = ("require(%q)\n"):format(name .. ".pack") .. MAIN:format(name, name .. ".love")
      assert_ran(rig.game(platform, ".love file", files_with(main, at)):run())
    end)
  end

  it("can be adopted in a line, and outlasts the game's search paths", function()
    local main = [[
      local rm = require("lib.resman.love").adopt()
      love.filesystem.setRequirePath("nowhere/?.lua")
      assert(rm:group("level")):add("assets/*")
      print("size", love.image.newImageData("assets/a.png"):getDimensions())
      os.exit(0)]]
    assert_ran(rig.game(platform, "fused game", files_with(main)):run())
  end)

  it("reads the common image formats, and says which are only for a system build", function()
    local files = files_with([[
      local rm = require("lib.resman").new({ love.filesystem.getSource() })
      for _, name in ipairs(love.filesystem.getDirectoryItems("images")) do
        local image, message = rm:image("images/" .. name)
        print(name, image and table.concat({ image:pixel(1, 1) }, " ") or message)
      end
      os.exit(0)]])
    local readable = { "a.jpg", "a.gif", "a.bmp", "a.tga", "a.qoi", "a.webp" }
    for _, name in ipairs(readable) do
      files["images/" .. name] = assert(samples.FILES[name], name)
    end
    local others =
      { TIFF = samples.FILES["a.tif"], AVIF = "\0\0\0\28ftypavif", ["JPEG XL"] = "\255\10" }
    for format, bytes in pairs(others) do
      files["images/" .. format] = bytes
    end
    local output = rig.game(platform, "folder", files):run()
    for _, name in ipairs(readable) do
      assert.matches(name .. "\t200 100 50 255\n", output, 1, true)
    end
    for format in pairs(others) do
      assert.matches("cannot read " .. format .. "; only a system build can", output, 1, true)
    end
  end)

  it("is the command, when LÖVE runs it", function()
    local command = rig.game(platform, "folder", rig.files_of(rig.FOLDER, ""))
    command.disk:copy(support.shell.root .. "/examples/assets", command.place .. "données")
    local output, status = command:run { "check", "données" }
    assert.equal(0, status, output)
    assert.matches("checked, 0 errors, 0 warnings", output, 1, true)

    assert.equal(0, select(2, command:run { "pack", "données", "-o", "é.pack" }))
    local rm = support.manager({}, { command.disk:file(command.place .. "é.pack") })
    assert(rm:sprite("slime.xml"))

    command.disk:write(command.place .. "données/broken.png", "no image")
    output, status = command:run { "check", "données" }
    assert.equal(1, status)
    assert.matches("broken.png", output, 1, true)
    assert.equal(2, select(2, command:run { "check" }))

    output, status = command:run { "view", "données" }
    assert.equal(1, status)
    assert.matches("view needs a system build", output, 1, true)
  end)

  if platform == "linux-x64" then
    it("brings no library into the process but itself and glibc's", function()
      local files = files_with([[
        local function libraries()
          local found = {}
          for line in io.lines("/proc/self/maps") do
            found[line:match("/([^/]*%.so[^/]*)$") or ""] = true
          end
          return found
        end
        local before = libraries()
        local rm = require("lib.resman").new({ "game", "game/a.zip", "game/a.7z" })
        for _, name in ipairs({ "assets/a.png", "a.jpg", "a.webp" }) do
          assert(rm:request("image", name):wait())
        end
        assert(rm:read("d/b.txt"))
        for name in pairs(libraries()) do
          io.write(before[name] and "" or name .. "\n")
        end
        os.exit(0)]])
      files["a.zip"] = support.zip { ["a.jpg"] = samples.FILES["a.jpg"] }
      files["a.7z"] = rig.files_of(support.shell.root .. "/spec/fuzz", "")["seed.7z"]
      files["a.webp"] = samples.FILES["a.webp"]
      local output, status = rig.game(platform, "folder", files):run()
      output = output:gsub("libpthread%.so%.0\n", ""):gsub("libdl%.so%.2\n", "")
      assert.same({ "resman_core.so\n", 0 }, { output, status })
    end)
  end
end)

describe("the folder", function()
  it("has the notice and the version of each library, and none is the GPL", function()
    local notices = rig.files_of(rig.FOLDER .. "/licenses", "")
    local index = notices["index.txt"]
    notices["index.txt"], notices["resman.txt"] = nil, nil
    assert.truthy(notices["SDL2.txt"] and notices["zstd.txt"] and notices["physfs.txt"])
    for name, text in pairs(notices) do
      assert.matches("\n" .. name:sub(1, -5):gsub("%p", "%%%0") .. " [^\n]*%d%.%d", "\n" .. index)
      assert.is_true(#text > 200, name)
      assert.is_nil(text:find("GPL") or text:find("General Public"), name)
    end
  end)
end)
