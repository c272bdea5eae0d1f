-- Zips as other archivers write them, sloppy ones included. Each opens, and each is checked.
local native = require("spec.native")
local support = require("spec.support")

local TEXT = ("some text that deflates "):rep(200)
local TEXT_IN_BZIP2 = "\66\90\104\57\49\65\89\38\83\89\236\137\189\146\0\7\7\145\128\64"
  .. "\0\39\70\140\64\32\0\144\32\104\26\1\74\160\209\136\216\139\98\44"
  .. "\8\185\17\122\34\200\139\2\45\8\178\34\192\69\224\139\129\22\132\91"
  .. "\17\104\69\216\139\209\22\196\95\8\184\17\114\17\116\34\252\93\201\20"
  .. "\225\66\67\178\38\246\72"

local function number(value, width)
  return width == 0 and "" or string.char(value % 256) .. number(math.floor(value / 256), width - 1)
end

local function mounted(bytes, options)
  options = options or {}
  options[1] = support.folder():write("game", bytes)
  return (support.manager({}, options))
end

--- A zip with a good entry and a damaged one, which both have these fields.
local function pair(fields)
  local entries = { { "good", TEXT, deflate = true }, { "bad", TEXT, crc = 1 } }
  for key, value in pairs(fields or {}) do
    entries[1][key], entries[2][key] = value, value
  end
  return support.zip(entries)
end

local ZIP = pair()
local BODY, ENDING = ZIP:sub(1, -23), ZIP:sub(-22)

local function with_comment(comment)
  return ZIP:sub(1, -3) .. number(#comment, 2) .. comment
end

local function with_zip64_ending(more)
  local size, offset = ENDING:sub(13, 16) .. "\0\0\0\0", ENDING:sub(17, 20) .. "\0\0\0\0"
  return table.concat {
    BODY,
    "PK\6\6" .. number(44 + #more, 8) .. "\45\0\45\0" .. number(0, 8) .. number(2, 8):rep(2),
    size .. offset .. more,
    "PK\6\7" .. number(0, 4) .. number(#BODY, 8) .. number(1, 4),
    "PK\5\6" .. number(0, 4) .. ("\255"):rep(12) .. "\0\0",
  }
end

describe("a zip opens, and has its CRCs checked,", function()
  for form, bytes in pairs {
    ["in bzip2"] = pair { method = 12, stored = TEXT_IN_BZIP2 },
    ["with a comment"] = with_comment("a comment"),
    ["with the end of a zip in its comment"] = with_comment(support.zip { other = "" }),
    ["with an empty zip in its comment"] = with_comment(support.zip {}),
    ["with bytes after its end"] = ZIP .. ("\0"):rep(1000),
    ["with bytes before its end"] = BODY .. "padding" .. ENDING,
    ["behind a program, with a comment"] = "MZ program" .. with_comment("a comment"),
    ["with Zip64's ending"] = with_zip64_ending(""),
    ["with a longer Zip64 ending"] = with_zip64_ending("more data"),
    ["with Zip64's ending, behind a program"] = "MZ program" .. with_zip64_ending(""),
    ["with too low a count"] = BODY .. ENDING:sub(1, 8) .. "\1\0\1\0" .. ENDING:sub(13),
    ["with an extra field that is cut off"] = pair { extras = "\254\202\9\0abc" },
    ["with padding for extra fields"] = pair { extras = "\0\0\0\0\0\0\0" },
  } do
    it(form, function()
      local rm = mounted(bytes)
      assert.same({ "bad", "good" }, rm:list("*"))
      assert.equal(TEXT, rm:read("good"))
      local _, message, code = rm:read("bad")
      assert.equal("invalid", code)
      assert.matches("CRC", message)
    end)
  end

  it("with a name that claims to be UTF-8 and is not", function()
    local rm = mounted(support.zip { { "caf\130", "a", flags = 0x800, crc = 1 }, { "b", "b" } })
    assert.equal("b", rm:read("b"))
    assert.matches("CRC", select(2, rm:read("café")))
  end)
end)

describe("a zip's entry", function()
  it("goes by Info-ZIP's Unicode name, unless it has been renamed since", function()
    local function unicode(name, original)
      return "up" .. number(#name + 5, 2) .. "\1" .. number(native.crc32(original), 4) .. name
    end
    local rm = mounted(support.zip {
      { "\228\224", "", extras = unicode("да", "\228\224") },
      { "new", "", extras = unicode("stale", "old") },
    })
    assert.same({ "new", "да" }, rm:list("*"))
  end)

  it("is left out if it is a link or a folder", function()
    local zip = support.zip {
      { "link", "file", mode = tonumber("120777", 8) },
      { "folder", "", mode = tonumber("40755", 8) },
      { "file", "", mode = tonumber("100644", 8) },
    }
    assert.same({ "file" }, mounted(zip):list("*"))
  end)

  it("gives its start, though all of it is over the limit", function()
    local zip = support.zip {
      { "stored", TEXT },
      { "deflated", TEXT, deflate = true },
      { "bzip2", TEXT, method = 12, stored = TEXT_IN_BZIP2 },
    }
    local rm = mounted(zip, { limits = { file_bytes = 100 } })
    for _, name in ipairs { "stored", "deflated", "bzip2" } do
      assert.equal("some text", (rm._core.head(name, 9)))
      assert.equal("limit", select(3, rm:read(name)))
    end
  end)

  it("fails if its bzip2 is damaged or cut off", function()
    for _, stored in ipairs { "", TEXT_IN_BZIP2:sub(1, 40), (TEXT_IN_BZIP2:gsub("1AY", "2AY")) } do
      local rm = mounted(support.zip { { "a", TEXT, method = 12, stored = stored } })
      assert.equal("invalid", select(3, rm:read("a")))
    end
  end)
end)

describe("a zip with a damaged directory", function()
  it("does not pass for a zip that is stored in it", function()
    local outer = support.zip { ["inner.zip"] = support.zip { a = "a" } }
    local rm, world = support.manager()
    local path = world:write("a.zip", outer:sub(1, -13) .. "\9\0" .. outer:sub(-10))
    local _, message, code = rm:mount(path)
    assert.equal("invalid", code)
    assert.matches("the zip is damaged", message)
  end)
end)
