local native = require("spec.native")
local rig = require("spec.packs.rig")
local support = require("spec.support")

--- Each request gives what it should, or a failure. Returns how many failed; nil if the mount did.
local function count_failures(rm, path, wanted)
  local mounted, message, code = rm:mount(path, { key = rig.KEY })
  if not mounted then
    assert(code == "invalid", message)
    return nil
  end
  local failures = 0
  for i, request in ipairs(rig.REQUESTS) do
    local look
    look, message, code = rig.look(rm, request[1], request[2])
    assert(look == wanted[i] or code == "invalid" or code == "limit", message or "wrong data")
    failures = failures + (look and 0 or 1)
  end
  assert(rm:unmount(path))
  rm:collect()
  return failures
end

describe("a damaged pack", function()
  for _, key in ipairs { false, rig.KEY } do
    it(
      "is right or fails, whichever byte has a flipped bit" .. (key and ", encrypted" or ""),
      function()
        local path = rig.pack(rig.game(), { key = key or nil })
        local bytes, wanted, rm = rig.read(path), rig.looks(rig.mount(path)), rig.mount()
        local file, partly_good = assert(io.open(path, "r+b")), 0
        local function put(at, byte)
          assert(file:seek("set", at - 1) and file:write(string.char(byte)) and file:flush())
        end
        for at = 1, #bytes, support.is_slow and 5 or 1 do
          local byte, bit = bytes:byte(at), 2 ^ (at % 8)
          put(at, byte % (2 * bit) >= bit and byte - bit or byte + bit)
          local failures = count_failures(rm, path, wanted)
          assert(not failures or failures <= 2, "damage spread beyond its entry")
          partly_good = partly_good + (failures and failures > 0 and 1 or 0)
          put(at, byte)
        end
        file:close()
        assert.is_true(partly_good > 100)
      end
    )
  end

  it("does not mount if it is cut off", function()
    local bytes, folder = rig.read((rig.pack(rig.game()))), support.folder({})
    for _, size in ipairs { 50, math.floor(#bytes / 2), #bytes - 1 } do
      local _, message, code = rig.mount():mount(folder:write("cut.pack", bytes:sub(1, size)))
      assert.equal("invalid", code)
      assert.matches("the pack is damaged or cut off", message, 1, true)
    end
  end)

  it("notices entries that were swapped, dropped or slipped in by a zip tool", function()
    local entries = rig.entries((rig.pack(rig.game())))
    entries["text/a0.txt"], entries["text/a1.txt"] = entries["text/a1.txt"], nil
    entries["extra.txt"] = "extra"
    local path = rig.zip(entries)
    local rm = rig.mount(path)
    for _, name in ipairs { "text/a0.txt", "text/a1.txt" } do
      local _, message = rm:read(name)
      assert.matches(
        ("%s (in %s): the pack's entry is damaged"):format(name, path),
        message,
        1,
        true
      )
    end
    assert.is_false(rm:exists("extra.txt"))
    assert(rm:get("@red"))
  end)
end)

-- These packs are written from docs/pack-format.md alone, with every checksum right.
describe("a compiled entry", function()
  local function numbers(...)
    local bytes = {}
    for _, n in ipairs { ... } do
      for _ = 1, 4 do
        bytes[#bytes + 1], n = string.char(n % 256), math.floor(n / 256)
      end
    end
    return table.concat(bytes)
  end

  --- A zstd frame of one block that is not compressed.
  local function frame(bytes)
    return "\40\181\47\253\160" .. numbers(#bytes) .. numbers(#bytes * 8 + 1):sub(1, 3) .. bytes
  end

  local RED, CLEAR = "\255\0\0\255", "\0\0\0\0"
  local GOOD = {
    atlas_size = numbers(4, 2),
    cells = frame(numbers(0, 0, 1, 1, 1, 0) .. numbers(0, 0, 0, 0, 0, 0)),
    atlas = numbers(1, 1, 0) .. frame(RED),
    sheet_size = numbers(4, 2),
    grid = numbers(2, 2, 0, 0),
    chunks = numbers(0, 0),
    rest = numbers(4, 2, 1) .. CLEAR .. frame(("\0"):rep(8)),
  }

  local function mount(changes)
    local parts = setmetatable(changes, { __index = GOOD })
    local entries, index =
      {
        [".resman/atlas-2x2-0-0/a.png"] = parts.atlas_size .. parts.cells .. parts.atlas,
        [".resman/sheet/a.png"] = parts.sheet_size .. parts.grid .. parts.chunks .. parts.rest,
        [".resman/ids.json"] = "{}",
      }, { "\9" .. numbers(0, 0, 0) .. "a record of a later kind\0" }
    for name, bytes in pairs(entries) do
      index[#index + 1] = "\0" .. numbers(native.crc32(bytes), 1, 0) .. name .. "\0"
    end
    entries[".resman/index"], entries["resman.json"] = table.concat(index), '{ "format": 1 }'
    return rig.mount(rig.zip(entries))
  end

  it("is read as documented", function()
    local rm = mount {}
    assert.same({ "a.png" }, rm:list("**/*"))
    assert.equal(CLEAR .. RED .. CLEAR:rep(6), rm:image("a.png"):pixels())
    local cell = rm:get("imageset", "a.png", { width = 2, height = 2, trim = true }):frame(1)
    assert.same({ 1, 1, 1, 0, RED }, { cell.w, cell.h, cell.ox, cell.oy, cell.image:pixels() })
  end)

  local function first_cell(...)
    return { cells = frame(numbers(...) .. numbers(0, 0, 0, 0, 0, 0)) }
  end

  for title, changes in pairs {
    ["a cell right of the atlas"] = first_cell(1, 0, 1, 1, 0, 0),
    ["a cell below the atlas"] = first_cell(0, 1, 1, 1, 0, 0),
    ["a cell beyond its grid"] = first_cell(0, 0, 1, 1, 2, 0),
    ["a cell below its grid"] = first_cell(0, 0, 1, 1, 0, 2),
    ["a cell at a negative place"] = first_cell(2 ^ 32 - 1, 0, 1, 1, 0, 0),
    ["a cell with one side"] = first_cell(0, 0, 0, 1, 0, 0),
    ["too few cells"] = { cells = frame(numbers(0, 0, 1, 1, 1, 0)) },
    ["an atlas larger than its sheet"] = { atlas = numbers(5, 1, 0) .. frame(RED:rep(5)) },
    ["an atlas of another sheet"] = { atlas_size = numbers(5, 2) },
    ["too few pixels"] = { atlas = numbers(2, 1, 0) .. frame(RED) },
    ["a frame that is cut off"] = { atlas = GOOD.atlas:sub(1, -2) },
    ["an index past the palette"] = { atlas = numbers(1, 1, 1) .. RED .. frame("\1") },
    ["a wide one"] = { atlas = numbers(1, 1, 257) .. RED:rep(257) .. frame("\0\255") },
    ["a palette that is not there"] = { atlas = numbers(1, 1, 2 ^ 32 - 1) },
    ["an empty sheet"] = { sheet_size = numbers(0, 2) },
    ["a sheet larger than its picture"] = { sheet_size = numbers(4, 3) },
    ["a grid without a height"] = { grid = numbers(2, 0, 0, 0) },
    ["a grid without an atlas"] = { grid = numbers(1, 1, 0, 0) },
    ["chunks past the end"] = { chunks = numbers(9999, 0) },
  } do
    it("is refused with " .. title, function()
      local rm = mount(changes)
      for _, outcome in ipairs { { rm:image("a.png") }, { rm:read("a.png") } } do
        assert.equal("invalid", outcome[3])
        assert.matches("a%.png %(in .*%): the pack's entry is damaged", outcome[2])
      end
    end)
  end

  it("is refused before memory is taken for a huge size", function()
    assert.equal("limit", select(3, mount({ sheet_size = numbers(99999, 99999) }):image("a.png")))
  end)
end)
