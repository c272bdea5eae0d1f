-- What `ctx` offers a loader besides files and dependencies.
local native = require("spec.native")
local rig = require("spec.core.rig")
local support = require("spec.support")

--- What `body(ctx)` returns inside a loader of the name "dir/probe".
local function inside(body, options)
  local rm = support.manager({ ["dir/note.txt"] = "" }, options)
  rm:register("probe", {
    load = function(ctx)
      return { body(ctx) }
    end,
  })
  local handle = rm:request("probe", "dir/probe")
  rm:wait()
  return rig.unpack(handle.value, 1, 3)
end

local function decode(format, data, max_bytes, options)
  return inside(function(ctx)
    return ctx:decode(format, data, max_bytes)
  end, options)
end

describe("ctx:decode", function()
  for format, data in pairs {
    base64 = " aGVs\r\nbG8h IQ\tA= ",
    csv = "1819043176,\n 2171247",
    zlib = native.compress("hello!!\0"),
    gzip = "\31\139\8\0\0\0\0\0\2\3\203\72\205\201\201\87\84\100\0\0\41\140\3\74\8\0\0\0",
    zstd = "\40\181\47\253\32\8\65\0\0hello!!\0",
  } do
    it("reads " .. format .. ", up to the cap", function()
      assert.equal("hello!!\0", (decode(format, data)))
      assert.equal("hello!!\0", (decode(format, data, 8)))
      rig.fails("limit", "7 bytes", decode(format, data, 7))
      rig.fails("limit", "7 bytes", decode(format, data, 99, { limits = { file_bytes = 7 } }))
      rig.fails("invalid", format, decode(format, data:sub(1, -4) .. "\0"))
    end)
  end

  it("reads every member of a gzip file, and passes over padding", function()
    local member = "\31\139\8\0\0\0\0\0\2\3\203\72\205\201\201\87\84\100\0\0\41\140\3\74\8\0\0\0"
    assert.equal(("hello!!\0"):rep(3), (decode("gzip", member:rep(3) .. "\0\0")))
    rig.fails("limit", "15 bytes", decode("gzip", member:rep(2), 15))
    for length = 1, #member - 1 do
      rig.fails("invalid", "cut off", decode("gzip", member .. member:sub(1, length)))
    end
  end)

  it("gives distinct numbers in order, up to the cap", function()
    local numbers = decode("csv", "4097, 1, 0, 4294967295, 1, 256, 4097, 4096, 0, 1")
    local distinct = decode("csv", "0, 1, 256, 4096, 4097, 4294967295")
    assert.equal(distinct, (decode("distinct", numbers, 24)))
    assert.equal(distinct, (decode("distinct", numbers:rep(10000))))
    assert.equal("", (decode("distinct", "")))
    rig.fails("limit", "23 bytes", decode("distinct", numbers, 23))
    rig.fails("invalid", "5 bytes", decode("distinct", "12345"))
  end)

  it("grows its output as far as needed", function()
    local bytes = ("0123456789"):rep(500000)
    assert.is_true(bytes == decode("zlib", native.compress(bytes)))
  end)

  it("blocks where the loader cannot be suspended", function()
    local text = inside(function(ctx)
      return (
        native.compress("abc"):gsub(".+", function(data)
          return ctx:decode("zlib", data)
        end)
      )
    end)
    assert.equal("abc", text)
  end)

  it("takes nothing for nothing, and refuses half a byte", function()
    assert.same({ "", "" }, { decode("csv", " \n"), (decode("base64", "")) })
    rig.fails("invalid", "cut off", decode("base64", "AAAAA"))
  end)

  it("reads base64 with any padding and any spare bits, and with no other bytes", function()
    for _, data in ipairs { "QQ", "QQ=", "QQ==", "QQ = = =\n", "QR==", "Qf" } do
      assert.equal("A", (decode("base64", data)), data)
    end
    assert.equal("AB", (decode("base64", "QUL=")))
    rig.fails(
      "invalid",
      "line 2 of the base64 data has the byte 0xe9",
      decode("base64", "QQ\n\233Q")
    )
    rig.fails("invalid", "the byte 0x00", decode("base64", "QU\0JD"))
    rig.fails("invalid", "'QQ==' in place of", decode("base64", "QQ==QQ=="))
  end)

  it("raises on misuse", function()
    rig.raises("not 'rot13'", decode, "rot13", "")
    rig.raises("the data must be a string", decode, "csv", 1)
    rig.raises("at least 0", decode, "csv", "", -1)
  end)
end)

describe("a loader", function()
  it("resolves a path beside another file, and asks whether files exist", function()
    assert.same({ "x/a.png", true, false }, {
      inside(function(ctx)
        return ctx:resolve("a.png", "x/y.z"), ctx:exists("dir/note.txt"), ctx:exists("note.txt")
      end),
    })
  end)

  it("is reloaded when a file that it asked about appears", function()
    local rm = support.manager {}
    rm:register("probe", {
      load = function(ctx)
        return { ctx:exists("extra.txt") }
      end,
    })
    local probe = rm:get("probe", "any")
    assert(rm:mount(support.folder({ ["extra.txt"] = "" }).path))
    rm:update()
    assert.same({ true }, probe.value)
  end)

  it("reads the limits", function()
    local function limit(name)
      return (
        inside(function(ctx)
          return ctx:limit(name)
        end, { limits = { cells = 9 } })
      )
    end
    assert.same({ 9, 200 }, { limit("cells"), limit("nesting") })
    rig.raises("did you mean 'cells'", limit, "cell")
  end)
end)
