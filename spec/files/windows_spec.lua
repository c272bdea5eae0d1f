-- What only Windows has: its forms of paths, its devices and streams, and its locks on open files.
local lfs = require("lfs")
local native = require("spec.native")
local pack = require("resman.pack")
local resman = require("resman")
local support = require("spec.support")

local PNG = support.png(2, 1, { 255, 0, 0, 255 })

local function it_on_windows(title, body)
  it(title, function()
    support.skip.unless_windows()
    body()
  end)
end

local function manager(...)
  local rm = resman.new { threads = 0, log = type, ... }
  support.defer(function()
    rm:close()
  end)
  return rm
end

local function backslashed(path)
  return (path:gsub("/", "\\"))
end

local function expect(rm, text, value)
  local deadline = native.now() + 10
  repeat
    rm:update()
  until text.value == value or native.now() > deadline
  assert.equal(value, text.value)
end

describe("a path on Windows", function()
  it_on_windows("may be written in any of its forms, which unmount takes for one", function()
    local disk, before = support.folder { ["game/d/a.txt"] = "a" }, lfs.currentdir()
    support.defer(function()
      lfs.chdir(before)
    end)
    assert(lfs.chdir(disk.path))
    local path = disk:file("game")
    for _, form in ipairs {
      path,
      backslashed(path) .. "\\",
      [[\\?\]] .. backslashed(path),
      backslashed(path:sub(3)), -- from the root of the current drive
      path:sub(1, 2) .. "game", -- from that drive's working folder
      [[.\game\d\..]],
    } do
      local rm = manager(form)
      assert.same({ "a", form }, { rm:read("d/a.txt"), (rm:which("d/a.txt")) })
      assert(rm:unmount(path))
    end
  end)

  it_on_windows("may lead to a share", function()
    -- Wine takes a folder of its prefix for a share, as Windows would ask a server.
    local prefix = os.getenv("WINECONFIGDIR") or support.skip.now("only wine can make up a share")
    local disk = support.folder { ["d/a.txt"] = "a", ["b.zip"] = support.zip { b = "b" } }
    local shares = prefix:sub(5) .. "/dosdevices/unc"
    local name = disk.path:match("[^/]*$")
    lfs.mkdir(shares)
    lfs.mkdir(shares .. "/server")
    assert(os.rename(disk.path, shares .. "/server/" .. name))
    support.defer(function()
      os.rename(shares .. "/server/" .. name, disk.path)
    end)
    for _, root in ipairs { [[\\server\]], "//server/", [[\\?\UNC\server\]] } do
      local rm = manager(root .. name, root .. name .. "/b.zip")
      assert.same({ "b", "b.zip", "d/a.txt" }, rm:list("**/*"))
      assert.equal("ab", rm:read("d/a.txt") .. rm:read("b"))
    end
  end)

  it_on_windows("may be far longer than 260 characters", function()
    local disk, way = support.folder(), (("long"):rep(20) .. "/"):rep(6)
    -- The specs' own helpers take no such path, so short names are made long from the inside out.
    disk:mkdir(("a/"):rep(6))
    for depth = 5, 0, -1 do
      local short, long = ("a/"):rep(depth) .. "a", ("a/"):rep(depth) .. ("long"):rep(20)
      disk:rename(short, long)
      support.defer(function()
        disk:rename(long, short)
      end)
    end
    local rm = manager(support.folder({ ["a.png"] = PNG }).path, disk.path)
    assert(rm:image("a.png"):save(disk:file(way .. "b.png")))
    assert(pack.write { sources = { disk:file(way) }, output = disk:file(way .. "c.pack") })
    assert.same({ way .. "b.png", way .. "c.pack" }, rm:list("long*/**/*"))
    assert.equal(2, (manager(disk:file(way .. "c.pack")):image("b.png"):size()))
  end)

  it_on_windows("is UTF-8 in a program whose code page is not", function()
    local disk = support.folder {
      ["größe 猫/да.png"] = PNG,
      ["größe 猫/鍵.key"] = ("k"):rep(32),
      ["main.lua"] = [[
        assert(not io.open("größe 猫/да.png"), "the code page is UTF-8")
        local rm = require("resman").new { "größe 猫" }
        assert(rm:image("да.png"):save("größe 猫/😀.png"))
        print(table.concat(rm:list("*.png"), " "))
        os.exit(require("resman.cli") {
          "pack", "größe 猫", "-o", "é.pack", "--key-file", "größe 猫/鍵.key" })
      ]],
    }
    local home = support.shell.lua:match("^.*\\")
    for name in lfs.dir(home) do
      if name:find("%.exe$") or name:find("%.dll$") then
        disk:copy(home .. name, name) -- without the manifest
      end
    end
    local output = support.shell.check { disk:file("lua.exe"), "main.lua", cwd = disk.path }
    assert.matches("^да.png 😀.png\n", output)
    assert.truthy(lfs.attributes(disk:file("é.pack")))
  end)

  it_on_windows("gives a mod its id, with either slash", function()
    local disk = support.folder { ["mods/winter/a.txt"] = "a" }
    assert.equal("winter", assert(manager():load_mod(backslashed(disk:file("mods/winter")))).id)
  end)
end)

describe("on Windows, a name", function()
  local DEVICES = { "CON", "nul", "Aux.txt", "d/NUL", "COM1", "lpt¹.png", "prn .txt", "CONIN$" }

  it_on_windows("never leads to a device or a stream, or out of its folder", function()
    local disk = support.folder { ["mod/d/a.txt"] = "a", ["secret.txt"] = "secret" }
    local names = { "d/a.txt::$DATA", "d:$I30:$INDEX_ALLOCATION/a.txt", "d/a.txt.", "d /a.txt" }
    for _, name in ipairs { ".. /secret.txt", ".../secret.txt", disk:file("secret.txt"), "d/*" } do
      names[#names + 1] = name
    end
    for _, contained in ipairs { false, true } do
      local rm = manager()
      assert(rm:_mount(disk:file("mod"), { contained = contained }))
      for _, list in ipairs { DEVICES, names } do
        for _, name in ipairs(list) do
          assert.equal("not_found", select(3, rm:read(name)), name)
        end
      end
    end
  end)

  it_on_windows("may merely begin like a device", function()
    local rm = support.manager { ["console.txt"] = "a", ["com10"] = "b", ["null/x.con"] = "c" }
    assert.same({ "com10", "console.txt", "null/x.con" }, rm:list("**/*"))
  end)

  it_on_windows("of a device is only a name inside an archive", function()
    local disk = support.folder { ["a.zip"] = support.zip { CON = "con", ["a:b"] = "ab" } }
    assert(pack.write { sources = { disk:file("a.zip") }, output = disk:file("a.pack") })
    for _, archive in ipairs { "a.zip", "a.pack" } do
      local rm = manager(disk:file(archive))
      assert.equal("conab", rm:read("CON") .. rm:read("a:b"))
    end
  end)

  it_on_windows("of a device or a stream is neither written nor mounted", function()
    local rm, world = support.manager { ["a.png"] = PNG, ["d/b.txt"] = "" }
    local paths = { [[\\.\NUL]], [[\\?\NUL]], "NUL", world:file("a.png:stream") }
    for _, device in ipairs(DEVICES) do
      paths[#paths + 1] = world:file(device)
    end
    for _, path in ipairs(paths) do
      local expected = path .. ": cannot be written: Windows allows no file of that name"
      assert.same({ nil, expected, "io" }, { rm:image("a.png"):save(path) })
      assert.equal(expected, select(2, pack.write { sources = { world.path }, output = path }))
      assert.matches("Windows allows no file", select(2, rm:mount(path)))
    end
    assert.same({ "a.png", "d/b.txt" }, rm:list("**/*"))
  end)

  it_on_windows("is spelled as on the disk, with the warning that other systems give", function()
    local rm, world = support.manager { ["Art/Hero.txt"] = "a" }
    assert.equal("a", assert(rm:get("art/hero.txt")).value)
    assert.truthy(world:logged("Art/Hero.txt"))
  end)
end)

describe("an editor on Windows", function()
  for kind, wrap in pairs {
    file = function(text)
      return text
    end,
    zip = function(text)
      return support.zip { file = text }
    end,
  } do
    it_on_windows(("can save, replace and delete a %s that is in use"):format(kind), function()
      local disk = support.folder { ["game/" .. kind] = wrap("one") }
      local rm = manager(disk:file(kind == "zip" and "game/zip" or "game"))
      rm:configure { watch = true }
      local text = assert(rm:get("text", "file"))
      native.save_exclusively(disk:file("game/" .. kind), wrap("saved"))
      expect(rm, text, "saved")
      disk:write("game/new", wrap("replaced"))
      disk:rename("game/new", "game/" .. kind)
      expect(rm, text, "replaced")
      assert(os.remove(disk:file("game/" .. kind)))
      assert(lfs.rmdir(disk:file("game")))
      rm:update()
      disk:write("game/" .. kind, wrap("made again"))
      expect(rm, text, "made again")
    end)
  end

  it_on_windows("is waited for while it lets nobody read", function()
    local rm, world = support.manager({ ["a.txt"] = "one" }, { watch = true })
    local text = assert(rm:get("a.txt"))
    native.save_exclusively(world:file("a.txt"), "saved", function()
      local deadline = native.now() + 0.2 -- well past the quiet time
      repeat
        rm:update()
      until native.now() > deadline
    end)
    expect(rm, text, "saved")
    assert.same({}, world.log)
  end)

  it_on_windows("has files that it saved together reloaded together", function()
    local files = {}
    for i = 1, 60 do
      files[i .. ".txt"] = "old"
    end
    local rm, world = support.manager(files, { watch = true, frame_time = 60 })
    local texts = rm:group("texts"):add("*.txt")
    assert(rm:wait())
    for name in pairs(files) do
      world:write(name, "new")
    end
    rm:update()
    for _, text in ipairs(texts) do
      assert.equal("new", text.value)
    end
  end)

  it_on_windows("is heard before polling comes round to its file", function()
    local files = {}
    for i = 1, 1000 do
      files[i .. ".txt"] = "old"
    end
    local rm, world = support.manager(files, { watch = true })
    local texts = rm:group("texts"):add("*.txt")
    assert(rm:wait())
    rm:update()
    local last = texts[#texts]
    world:write(last.name, "new")
    -- These updates poll 480 of the files at most.
    for _ = 1, 30 do
      native.sleep(last.value == "new" and 0 or 0.05)
      rm:update()
    end
    assert.equal("new", last.value)
  end)
end)
