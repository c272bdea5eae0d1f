local lfs = require("lfs")
local resman = require("resman")
local rig = require("spec.core.rig")
local support = require("spec.support")

describe("mounts", function()
  it("lets the latest win, and gives way when unmounted", function()
    local rm, world = support.manager { ["a.txt"] = "base", ["b.txt"] = "base" }
    local mod = support.folder { ["a.txt"] = "mod" }
    assert.is_true(rm:mount(mod.path))
    assert.same({ "mod", "base" }, { rm:read("a.txt"), (rm:read("b.txt")) })
    assert.same({ mod.path, world.path }, { rm:which("a.txt"), (rm:which("b.txt")) })
    assert.is_true(rm:unmount(mod.path .. "/."))
    assert.equal("base", rm:read("a.txt"))
    rig.fails("not_found", "not mounted", rm:unmount(mod.path))
  end)

  it("finds a file made after mounting, even over a lower mount's", function()
    local rm = support.manager { ["d/a.txt"] = "base" }
    local mod = support.folder()
    assert(rm:mount(mod.path))
    assert.equal("base", rm:read("d/a.txt"))
    assert.is_false(rm:exists("d/new.txt"))
    mod:write("d/a.txt", "mod")
    mod:write("d/NEW.txt", "new")
    assert.equal("mod", rm:read("d/a.txt"))
    assert.equal("new", rm:read("d/new.txt"))
    mod:remove("d")
    assert.equal("base", rm:read("d/a.txt"))
  end)

  it("shows the folder `root` at the folder `at`", function()
    local rm = support.manager()
    local files = { ["data/v1/d/a.txt"] = "a", ["other.txt"] = "" }
    local zip = support.folder():write("a.zip", support.zip(files))
    for i, source in ipairs { support.folder(files).path, zip } do
      assert(rm:mount(source, { at = "/mods\\" .. i .. "/", root = "./data/v1" }))
      assert.equal("a", rm:read("mods/" .. i .. "/d/a.txt"))
      rig.fails("not_found", "no folder 'v2'", rm:mount(source, { root = "v2" }))
    end
    assert.same({ "mods/1/d/a.txt", "mods/2/d/a.txt" }, rm:list("**/*"))
    assert.is_false(rm:exists("d/a.txt"))
    assert.is_false(rm:exists("mods/1d/a.txt"))
    rig.fails("not_found", "/a.zip/data/v1'", rm:read("data/v1/d/a.txt"))
    rig.fails("denied", "outside", rm:mount(zip, { root = ".." }))
  end)

  it("takes one archive in two managers, and at two points", function()
    local zip = support.folder():write("a.zip", support.zip { ["a.txt"] = "a" })
    local one, two = support.manager(), support.manager()
    assert(one:mount(zip, { at = "x" }))
    assert(one:mount(zip, { at = "y" }))
    assert(two:mount(zip))
    assert.same({ "x/a.txt", "y/a.txt" }, one:list("**/*"))
    assert(one:unmount(zip))
    assert.same({}, one:list("**/*"))
    assert.equal("a", two:read("a.txt"))
  end)

  it("stays where it is when the working directory changes", function()
    local rm = support.manager()
    local folder, start = support.folder { ["d/a.txt"] = "a" }, lfs.currentdir()
    lfs.chdir(folder.path)
    local mounted = rm:mount("d")
    lfs.chdir(start)
    assert.is_true(mounted)
    assert.equal("a", rm:read("a.txt"))
    assert.is_true(rm:unmount("d"))
  end)

  it("says why a source cannot be mounted", function()
    local rm, world = support.manager()
    local whole = support.zip { ["a.txt"] = ("a"):rep(100) }
    local pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    rig.fails("not_found", "nowhere", rm:mount(world:file("nowhere")))
    rig.fails("not_found", "cannot mount", rm:mount(""))
    rig.fails("invalid", "NUL", rm:mount(world.path .. "\0x"))
    rig.fails("invalid", "empty", rm:mount(world:write("a.zip", "")))
    rig.fails("invalid", "cut off", rm:mount(world:write("a.zip", whole:sub(1, -30))))
    rig.fails("invalid", "Git LFS", rm:mount(world:write("a.zip", pointer)))
    rig.fails("invalid", "not an archive", rm:mount(world:write("a.zip", "hello")))
  end)

  it("raises on misuse", function()
    local rm, world = support.manager()
    for _, method in ipairs { "mount", "unmount", "read", "exists", "list", "which" } do
      local ok, message = pcall(function()
        rm[method](rm, {})
      end)
      assert.is_false(ok)
      assert.matches("mount_spec.lua:%d+: .* must be a string", message)
    end
    for _, options in ipairs { "x", { at = 1 }, { rot = "x" }, { contained = true } } do
      assert.has_error(function()
        rm:mount(world.path, options)
      end)
    end
  end)

  describe("with a resources.json", function()
    local IDS = '{ "greeting": { "type": "text", "name": "a.txt" } }'

    it("defines its ids until it is unmounted", function()
      local rm = support.manager()
      local mod = support.folder { ["in/resources.json"] = IDS, ["in/a.txt"] = "hello" }
      assert(rm:mount(mod.path, { root = "in", at = "mod" }))
      assert.equal("hello", rm:read("@greeting"))
      assert.equal(mod.path, rm:which("@greeting"))
      assert.is_true(rm:exists("@greeting"))
      assert(rm:unmount(mod.path))
      assert.is_false(rm:exists("@greeting"))
      rig.fails("not_found", "greeting", rm:read("@greeting"))
    end)

    it("leaves nothing behind if that is broken", function()
      local rm = support.manager { ["a.txt"] = "base" }
      local text = assert(rm:get("text", "a.txt"))
      local version = text.version
      for _, broken in ipairs { "{", "3", '{ "x": 1 }' } do
        local mod = support.folder { ["resources.json"] = broken, ["a.txt"] = "mod" }
        rig.fails("invalid", "resources.json", rm:mount(mod.path))
        rm:update()
        assert.equal("base", rm:read("a.txt"))
        assert.equal(version, text.version)
        assert.is_nil((rm:unmount(mod.path)))
      end
    end)
  end)

  describe("with a wrapper folder", function()
    local function names(files, options)
      local rm = support.manager { ["graphics/hero.png"] = "" }
      local zip = support.folder():write("winter.zip", support.zip(files))
      options.at = "m"
      assert(rm:_mount(zip, options))
      return table.concat(rm:list("m/**/*.png"), " ")
    end

    it("skips it if a mod.json shows what it is", function()
      local files = { ["w/mod.json"] = "{}", ["w/a.png"] = "", ["__MACOSX/w/._a.png"] = "" }
      assert.equal("m/a.png", names(files, {}))
      assert.equal("m/w/a.png", names(files, { root = "" }))
      assert.equal("m/winter/a.png", names({ ["winter/a.png"] = "" }, {}))
    end)

    it("tells it from a folder of the game's, for a mod", function()
      for path, expected in pairs {
        ["winter/a.png"] = "m/a.png",
        ["winter-1.2/graphics/a.png"] = "m/graphics/a.png",
        ["winter/winter/graphics/a.png"] = "m/graphics/a.png",
        ["graphics/a.png"] = "m/graphics/a.png",
        ["hats/a.png"] = "m/hats/a.png",
      } do
        assert.equal(expected, names({ [path] = "", ["README.md"] = "" }, { unwrap = true }))
      end
    end)
  end)

  it("survives each allocation failing #faults", function()
    local folder = support.folder { ["d/Caf\195\169.txt"] = "folder" }
    local zip = support.folder():write("a.zip", support.zip { ["d/Caf\195\169.txt"] = "zip" })
    local count = support.faults.each("allocation", function(attempt)
      local rm = resman.new { threads = 0, log = function() end }
      local ok, result, message, code = attempt(function()
        for _, source in ipairs { folder.path, zip } do
          local mounted, why, kind = rm:mount(source, { at = "m" })
          if not mounted then
            return nil, why, kind
          end
        end
        local listed, why, kind = rm:list("**/*")
        if not listed then
          return nil, why, kind
        end
        assert.same({ "m/d/Caf\195\169.txt" }, listed)
        return rm:read("M/D/CAF\195\137.txt")
      end)
      assert(ok, result)
      assert(result == "zip" or code == "limit", message or result)
      rm:close()
    end)
    assert.is_true(count > 30)
  end)
end)
