local support = require("spec.support")

local TEXT = ("some text that deflates "):rep(200)

local function mounted(bytes, options)
  options = options or {}
  options[1] = support.folder():write("game", bytes)
  return (support.manager({}, options)), options[1]
end

--- An archive of the Build engine, the simplest that only PhysFS reads.
local function group_file(name, bytes)
  local padded = name .. ("\0"):rep(12 - #name)
  return "KenSilverman\1\0\0\0" .. padded .. string.char(#bytes, 0, 0, 0) .. bytes
end

describe("a zip", function()
  it("reads alike however its entries are spelled", function()
    local rm = mounted(support.zip {
      { "/d/a", "a" },
      { "./d/b", "b", deflate = true },
      { "d\\c", "old" },
      { "d/c", "c" },
      { "d/" },
      { "empty\\" },
      { "__MACOSX/d/._a", "" },
      { "d/.DS_Store", "" },
    })
    assert.same({ "d/a", "d/b", "d/c" }, rm:list("**/*"))
    assert.equal("abc", rm:read("d/a") .. rm:read("d/b") .. rm:read("d/c"))
  end)

  it("decodes names in the DOS code page", function()
    assert.same({ "caf\195\169" }, mounted(support.zip { ["caf\130"] = "" }):list("*"))
  end)

  it("leaves out entries that climb out of it", function()
    local rm, world = support.manager()
    local zip = support.zip { { "../a", "" }, { "d/../../b", "" }, { "..\\c", "" }, { "ok", "" } }
    assert(rm:mount(world:write("a.zip", zip), { at = "m" }))
    assert.same({ "a.zip", "m/ok" }, rm:list("**/*"))
  end)

  it("may be empty", function()
    assert.same({}, mounted(support.zip {}):list("**/*"))
  end)

  it("mounts behind a program, and is still checked", function()
    local zip = support.zip { { "a", TEXT, deflate = true }, { "bad", TEXT, crc = 1 } }
    local rm = mounted("\127ELF" .. ("program "):rep(20000) .. zip)
    assert.equal(TEXT, rm:read("a"))
    assert.matches("CRC", select(2, rm:read("bad")))
  end)

  it("fails a damaged entry alone, naming the cause", function()
    local cases = {
      { "crc", TEXT, crc = 1, says = "CRC" },
      { "deflated crc", TEXT, crc = 1, deflate = true, says = "CRC" },
      { "smaller", TEXT, size = 10, deflate = true, says = "damaged" },
      { "none", TEXT, size = 0, deflate = true, says = "damaged" },
      { "larger", TEXT, size = #TEXT + 1, deflate = true, says = "damaged" },
      { "huge", TEXT, size = 400e6, deflate = true, says = "damaged" },
      { "garbage", TEXT, method = 8, says = "damaged" },
      { "method", TEXT, method = 9, says = "method 9" },
      { "locked", TEXT, flags = 1, says = "password", code = "denied" },
      { "over", TEXT, size = 600e6, deflate = true, says = "file_bytes", code = "limit" },
      { "good", TEXT, deflate = true },
    }
    local rm, path = mounted(support.zip(cases))
    for i = 1, #cases - 1 do
      local bytes, message, code = rm:read(cases[i][1])
      assert.is_nil(bytes, cases[i][1])
      assert.equal(cases[i].code or "invalid", code, message)
      assert.matches(cases[i][1] .. " (in " .. path, message, 1, true)
      assert.matches(cases[i].says, message)
    end
    assert.equal(TEXT, rm:read("good"))
  end)

  it("gives the right bytes or a failure, whichever byte is changed", function()
    local rm, world = support.manager()
    local zip = support.zip { { "a", "stored" }, { "b", TEXT, deflate = true } }
    local failures = 0
    for i = 1, #zip do
      local changed = zip:sub(1, i - 1) .. string.char((zip:byte(i) + 16) % 256) .. zip:sub(i + 1)
      local path = world:write("changed.zip", changed)
      rm:mount(path)
      local a, b = rm:read("a"), rm:read("b")
      assert((a or "stored") == "stored" and (b or TEXT) == TEXT, "byte " .. i)
      failures = failures + (a and b and 0 or 1)
      rm:unmount(path)
    end
    assert.is_true(failures > #zip / 3)
  end)

  it("is read anew once it is replaced, and outlasts its file", function()
    local folder = support.folder { ["a.zip"] = support.zip { a = "old" } }
    local rm = support.manager({}, { folder:file("a.zip") })
    folder:write("a.zip", support.zip { b = "b", a = "new" })
    assert.equal("new", rm:read("a"))
    folder:remove("a.zip")
    if support.skip.ON_WINDOWS then -- where it is not kept open
      assert.matches("replaced or removed while it was in use", select(2, rm:read("b")))
    else
      assert.equal("b", rm:read("b"))
    end
  end)

  it("serves several workers, though it is unmounted meanwhile #threads", function()
    local entries = {}
    for i = 1, 100 do
      entries[i] = { i .. ".txt", TEXT .. i, deflate = true }
    end
    local rm, path = mounted(support.zip(entries), { threads = 4 })
    assert(rm:mount(support.folder():write("copy.zip", support.zip(entries))))
    assert(rm:mount(path))
    local texts = {}
    for i = 1, #entries do
      texts[i] = rm:request("text", i .. ".txt")
    end
    rm:update()
    assert(rm:unmount(path))
    assert(rm:wait())
    for i, text in ipairs(texts) do
      assert.equal(TEXT .. i, text.value)
    end
  end)

  it("reports a read that fails #faults", function()
    local path = support.folder():write("a.zip", support.zip { { "a", TEXT, deflate = true } })
    local count = support.faults.each("read", function(attempt)
      local rm = support.manager()
      local ok, bytes, message, code = attempt(function()
        local is_mounted, why, kind = rm:mount(path)
        if not is_mounted then
          return nil, why, kind
        end
        return rm:read("a")
      end)
      assert(ok and (bytes == TEXT or code == "io" or code == "invalid"), message or bytes)
    end)
    assert.is_true(count >= 3)
  end)
end)

describe("an archive of another format", function()
  it("mounts in two managers", function()
    local one, path = mounted(group_file("A.TXT", "hello"))
    local two = support.manager({}, { path })
    assert.same({ "A.TXT" }, one:list("*"))
    assert.equal("he", one._core.head("A.TXT", 2))
    one:close()
    assert.equal("hello", two:read("a.txt"))
  end)

  it("may have folders", function()
    local entry = "maps/e1/start.txt" .. ("\0"):rep(39) .. "\12\0\0\0\5\0\0\0"
    local quake = mounted("PACK\17\0\0\0\64\0\0\0hello" .. entry)
    assert.same({ "maps/e1/start.txt" }, quake:list("**/*"))
    assert.equal("hello", quake:read("maps/e1/start.txt"))
  end)

  it("fails on an entry that is cut off", function()
    local bytes, message, code = mounted(group_file("A.TXT", "hello"):sub(1, -2)):read("A.TXT")
    assert.is_nil(bytes)
    assert.equal("invalid", code)
    assert.matches("cut off", message)
  end)
end)
