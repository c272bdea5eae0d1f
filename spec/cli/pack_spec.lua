local command = require("spec.support.command")
local lfs = require("lfs")
local support = require("spec.support")

local function game()
  return support.folder {
    ["types.lua"] = command.ITEM_TYPE,
    ["game/a.png"] = support.png(4, 4, { 255, 0, 0, 255 }),
    ["game/a.xml"] = command.sprite("a.png"),
    ["game/a.item"] = '{ "icon": "a.png" }',
    ["mod/b.txt"] = "from the mod",
  }
end

describe("resman keygen", function()
  it("writes 32 random bytes that only their owner can read", function()
    local folder = support.folder()
    assert.equal(0, select(2, command.run(folder, "keygen", "a.key")))
    command.run(folder, "keygen", "b.key")
    assert.equal(32, #folder:read("a.key"))
    assert.not_equal(folder:read("a.key"), folder:read("b.key"))
    support.skip.on_windows("it has no permission bits")
    assert.equal("rw-------", lfs.attributes(folder:file("a.key"), "permissions"))
  end)

  it("never overwrites, nor writes through a link", function()
    local folder = support.folder { ["a.key"] = "precious" }
    folder:link("link.key", folder:file("target"))
    for _, name in ipairs { "a.key", "link.key" } do
      local output, status = command.run(folder, "keygen", name)
      assert.matches("^resman: .*" .. name, output)
      assert.equal(1, status)
    end
    assert.equal("precious", folder:read("a.key"))
    assert.is_nil(lfs.attributes(folder:file("target")))
  end)
end)

describe("resman pack", function()
  it("packs several sources into one that the other commands take", function()
    local folder = game()
    local result, status =
      command.json(folder, "pack", "game", "mod", "-o", "a.pack", "--require", "types.lua")
    assert.same({ 0, 4, #folder:read("a.pack") }, { status, result.files, result.bytes })
    local loose = command.run(folder, "check", "game", "mod", "--require", "types.lua", "--unused")
    assert.equal(
      loose,
      (command.run(folder, "check", "a.pack", "--require", "types.lua", "--unused"))
    )
  end)

  it("encrypts with a key file", function()
    local folder = game()
    command.run(folder, "keygen", "a.key")
    local output = command.run(folder, "pack", "game", "-o", "a.pack", "--key-file", "a.key")
    assert.matches("^a.pack: 3 files, 1 compiled image, %d+ bytes\n$", output)
    assert.equal(1, select(2, command.run(folder, "check", "a.pack")))
    assert.equal(0, select(2, command.run(folder, "check", "a.pack", "--key-file", "a.key")))
  end)

  it("never replaces its key or a script", function()
    local folder = game()
    folder:write("a.key", ("k"):rep(32))
    for _, name in ipairs { "./a.key", "game/../types.lua" } do
      local before = folder:read(name)
      local output, status =
        command.run(folder, "pack", "game", "-o", name, "--key-file=a.key", "--require=types.lua")
      assert.matches(name .. ": the output would replace ", output, 1, true)
      assert.same({ 1, before }, { status, folder:read(name) })
    end
  end)

  it("writes a patch against a base, and keeps sources on request", function()
    local folder = game()
    command.run(folder, "pack", "game", "-o", "a.pack", "--keep-sources")
    local rm = support.manager({}, { folder:file("a.pack") })
    assert.equal(folder:read("game/a.png"), rm:read("a.png"))
    local output = command.run(folder, "pack", "game", "mod", "-o", "b.pack", "--base", "a.pack")
    assert.matches("^b.pack: 1 file, .*3 unchanged, 0 removed\n$", output)
  end)

  it("writes a patch that passes the check without the id that it drops", function()
    local folder = game()
    folder:write("game/resources.json", '{ "gone": { "name": "a.xml" } }')
    command.run(folder, "pack", "game", "-o", "a.pack")
    folder:write("game/resources.json", "{}")
    command.run(folder, "pack", "game", "-o", "b.pack", "--base", "a.pack")
    local loose = command.run(folder, "check", "game")
    assert.same({ loose, 0 }, { command.run(folder, "check", "a.pack", "b.pack") })
  end)

  it("leaves the old pack whole if the disk fills up, or it is killed while writing", function()
    local folder = game()
    folder:write("a.pack", "old")
    local output, status = command.run_cramped(folder, false, "pack", "game", "-o", "a.pack")
    assert.matches("^resman: .*a.pack", output)
    assert.equal(1, status)
    assert.is_true(
      select(2, command.run_cramped(folder, true, "pack", "game", "-o", "a.pack")) > 128
    )
    assert.equal("old", folder:read("a.pack"))
  end)
end)
