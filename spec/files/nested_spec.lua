local support = require("spec.support")

local INNER = support.zip { ["a.txt"] = "inner", ["sub/b.txt"] = "deeper" }

local PICTURE = support.png(3, 2, function()
  return { 255, 0, 0, 255 }
end)

local function pack_of(files, key)
  local output = support.folder():file("game.pack")
  local sources = { support.folder(files).path }
  assert(require("resman.pack").write { sources = sources, output = output, key = key })
  local file = assert(io.open(output, "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

--- A manager over a zip of these files.
local function zipped(files, options)
  local rm, world = support.manager({}, options)
  local path = support.folder():write("game.love", support.zip(files))
  assert(rm:mount(path))
  return rm, path, world
end

local function assert_fails(code, words, ok, message, actual_code)
  assert.is_nil(ok)
  assert.equal(code, actual_code)
  assert.matches(words, message, 1, true)
end

describe("a nested mount", function()
  it("shows an archive inside an archive, under its name", function()
    local rm = zipped { ["a.txt"] = "outer", ["data/in.zip"] = INNER }
    local text = assert(rm:get("a.txt"))
    assert(rm:mount("data/in.zip", { nested = true }))
    rm:update()
    assert.equal("inner", text.value)
    assert.equal("data/in.zip", rm:which("sub/b.txt"))
    assert(rm:unmount("data/in.zip"))
    rm:update()
    assert.equal("outer", text.value)
  end)

  it("takes at, root and key", function()
    local key = require("resman.pack").new_key()
    local rm = zipped { ["game.pack"] = pack_of({ ["sub/a.png"] = PICTURE }, key) }
    assert_fails("denied", "cannot mount game.pack", rm:mount("game.pack", { nested = true }))
    assert(rm:mount("game.pack", { nested = true, key = key, root = "sub", at = "art" }))
    assert.same({ 3, 2 }, { rm:image("art/a.png"):size() })
  end)

  it("skips a wrapper folder, and defines its ids", function()
    local rm = zipped {
      ["mod.zip"] = support.zip {
        ["w/mod.json"] = "{}",
        ["w/a.txt"] = "wrapped",
        ["w/resources.json"] = '{ "a": { "name": "a.txt" } }',
      },
    }
    assert(rm:mount("mod.zip", { nested = true }))
    assert.equal("wrapped", rm:read("@a"))
  end)

  it("outlives the mount that it came from", function()
    local rm, outer = zipped { ["in.zip"] = INNER }
    assert(rm:mount("in.zip", { nested = true }))
    assert(rm:unmount(outer))
    assert.equal("inner", rm:read("a.txt"))
  end)

  it("reads one in place that a zip stores, even behind a program", function()
    local rm = support.manager({}, { limits = { file_bytes = 50 } })
    local zip = support.zip { ["a.pack"] = pack_of { ["c.txt"] = "packed" }, ["b.zip"] = INNER }
    assert(rm:mount(support.folder():write("game", ("program"):rep(99) .. zip)))
    assert(rm:mount("a.pack", { nested = true }))
    assert(rm:mount("b.zip", { nested = true }))
    assert.equal("packed inner", rm:read("c.txt") .. " " .. rm:read("a.txt"))
  end)

  it("follows an archive in a folder when it is replaced", function()
    local rm, world = support.manager({ ["in.zip"] = INNER })
    assert(rm:mount("in.zip", { nested = true }))
    world:write("in.zip", support.zip { ["a.txt"] = "replaced" })
    assert.equal("replaced", rm:read("a.txt"))
  end)

  it("names the cause of a failure, and leaves nothing", function()
    local entries = { { "a.txt", "text" }, { "big.zip", INNER, deflate = true } }
    local rm = zipped(entries, { limits = { file_bytes = 50 } })
    local nested = { nested = true }
    assert_fails("not_found", "cannot mount no.zip", rm:mount("no.zip", nested))
    assert_fails("denied", "cannot mount ../a.zip", rm:mount("../a.zip", nested))
    assert_fails("invalid", "cannot mount a.txt: not an archive", rm:mount("a.txt", nested))
    assert_fails("limit", "limits.file_bytes", rm:mount("big.zip", nested))
    assert.same({ "a.txt", "big.zip" }, rm:list("**/*"))
  end)

  it("fails past limits.mount_depth", function()
    local bytes = INNER
    for _ = 1, 12 do
      bytes = support.zip { ["in.zip"] = bytes }
    end
    for most, options in pairs { [8] = {}, [2] = { limits = { mount_depth = 2 } } } do
      local rm = zipped({ ["in.zip"] = bytes }, options)
      for _ = 1, most do
        assert(rm:mount("in.zip", { nested = true }))
      end
      assert_fails("limit", "limits.mount_depth", rm:mount("in.zip", { nested = true }))
    end
  end)
end)

describe("a mount of bytes", function()
  it("reads a zip, a pack and what only PhysFS knows", function()
    local group_file = "KenSilverman\1\0\0\0a.txt\0\0\0\0\0\0\0\5\0\0\0inner"
    for _, bytes in ipairs { INNER, pack_of { ["a.txt"] = "inner" }, group_file } do
      local rm = support.manager({}, { watch = true })
      assert(rm:mount("in memory", { bytes = bytes }))
      assert.equal("inner", rm:get("a.txt").value)
      rm:update()
      assert.equal("in memory", rm:which("a.txt"))
      assert(rm:unmount("in memory"))
      assert.is_false(rm:exists("a.txt"))
    end
  end)

  it("does not take its label for a path", function()
    local rm, world = support.manager({}, { watch = true })
    local path = world:write("a.zip", support.zip { ["a.txt"] = "on disk" })
    assert(rm:mount(path, { bytes = INNER }))
    assert.equal("inner", rm:read("a.txt"))
  end)

  it("serves several workers at once #threads", function()
    local files = {}
    for i = 1, 40 do
      files[i .. ".txt"] = tostring(i):rep(500)
    end
    local rm = support.manager({}, { threads = 3 })
    assert(rm:mount("texts", { bytes = support.zip(files) }))
    local group = rm:group()
    local handles = group:add("*.txt")
    assert(group:wait())
    assert.equal(40, #handles)
    for _, handle in ipairs(handles) do
      assert.equal(files[handle.name], handle.value)
    end
  end)

  it("refuses what is no archive", function()
    local rm = support.manager({})
    assert_fails("invalid", "cannot mount x: the file is empty", rm:mount("x", { bytes = "" }))
    assert_fails(
      "invalid",
      "cannot mount x: the zip is",
      rm:mount("x", { bytes = INNER:sub(1, 40) })
    )
    assert.error_matches(function()
      rm:mount("x", { bytes = INNER, nested = true })
    end, "not both")
  end)

  it("fails cleanly when memory runs out #faults", function()
    local outer = support.zip { ["in.zip"] = INNER }
    support.faults.each("allocation", function(attempt)
      local rm = support.manager({})
      local returned, ok, _, code = attempt(function()
        local mounted, message, why = rm:mount("outer", { bytes = outer })
        if not mounted then
          return nil, message, why
        end
        return rm:mount("in.zip", { nested = true })
      end)
      assert(returned, ok)
      assert.equal(ok == true, rm:exists("a.txt"))
      assert(ok or code == "limit")
      rm:close()
    end)
  end)
end)
