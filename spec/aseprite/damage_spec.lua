local ase = require("spec.support.aseprite")
local rig = require("spec.aseprite.rig")
local support = require("spec.support")

local cel, fails, layer, numbers = rig.cel, rig.fails, ase.layer, ase.numbers

local SAMPLE = ase.sample(32)

local function with(bytes, at, new)
  return bytes:sub(1, at) .. new .. bytes:sub(at + #new + 1)
end

describe("a damaged Aseprite file", function()
  it("fails with its place, wherever it is cut", function()
    local files = {}
    for size = 0, #SAMPLE - 1, 7 do
      files[size .. ".ase"] = SAMPLE:sub(1, size)
    end
    local rm = support.manager(files)
    for name in pairs(files) do
      fails("invalid", "byte ", rm:get(name))
      fails("invalid", "byte ", rm:image(name))
    end
    assert(rig.sprite(SAMPLE))
  end)

  it("names what is wrong, and where", function()
    local a, red = layer("a"), cel(0, "R")
    local tiles = ase.cel(0, { tiles = { 1 } })
    local property = ase.string("p") .. numbers("2", 99)
    for words, file in pairs {
      ["byte 4: not an Aseprite file"] = ("text "):rep(99),
      ["Adobe's swatches"] = "ASEF\0\1\0\0\0\0\0\0",
      ["byte 6: the header states no frames"] = {},
      ["byte 8: the header states an empty canvas"] = { w = 0, {} },
      ["byte 12: the colour depth"] = { depth = 24, {} },
      ["frame 1, byte 128: the frame's header"] = with(SAMPLE, 132, "xx"),
      ["frame 1, byte 144: a chunk is damaged"] = with(SAMPLE, 144, numbers("4", 9999)),
      ["frame 2, byte 160: a chunk of type 0x2004"] = { {}, { ase.chunk(0x2004, "\1") } },
      ["type 0x2019 is damaged"] = { { ase.chunk(0x2019, numbers("4448", 1, 0, -1)) } },
      ["type 0x2022 is damaged"] = { { ase.chunk(0x2022, numbers("4442", -1)) } },
      ["unknown blend mode 19"] = { { layer("a", { mode = 19 }) } },
      ["in a group that the file does not have"] = { { layer("a", { level = 1 }) } },
      ["a cel is in layer 2, which is missing"] = { { a, cel(1, "R") } },
      ["a cel has the unknown type 9"] = { { a, cel(0, "R", { type = 9 }) } },
      ["two cels in one layer"] = { { a, red, red } },
      ["linked to frame 1, which has no earlier cel"] = { { a, ase.cel(0, { link = 0 }) } },
      ["too little data"] = { { a, ase.cel(0, { w = 2, pixels = "rgba", raw = true }) } },
      ["has too little data"] = { { a, ase.cel(0, { w = 999, h = 999, pixels = "rgba" }) } },
      ["byte 169: the compressed pixels"] = { { a, with(red, #red - 1, "x") } },
      ["the compressed pixels"] = { { a, ase.cel(0, { w = 2, pixels = "rgba" }) } },
      ["its layer is no tilemap"] = { { a, tiles } },
      ["tileset is missing"] = { { layer("a", { tileset = 3 }), tiles } },
      ["tiles have no size"] = { { ase.tileset(0, 1, 0, 1, "") } },
      ['"t" goes from frame 1 to 2, but there are 1'] = { { ase.tags { { "t", 0, 1 } } } },
      ["unknown type 99"] = { { ase.user_data(nil, nil, { { 0, property } }) } },
    } do
      fails("invalid", words, rig.sprite(file))
    end
  end)

  it("is held against the limits", function()
    local function past(limit, most, file)
      fails("limit", "limits." .. limit, rig.sprite(file, nil, { limits = { [limit] = most } }))
    end
    local a, row = layer("a"), cel(0, "RRRR")
    past("image_pixels", 2 ^ 28, { w = 65535, h = 65535, {} })
    past("image_pixels", 3, { { a, row } })
    past("image_pixels", 7, { w = 4, { a, row }, { row } })
    past("image_pixels", 2 ^ 28, { { ase.tileset(0, 2 ^ 32 - 1, 65535, 65535, "") } })
    past("cells", 2, { {}, {}, {} })
    past("steps", 99, { { ase.tags { { "t", 0, 0, 0, 65535 } } } })
    local tags = { ase.tags { { "a", 0, 0, 0, 60 }, { "b", 0, 0, 0, 60 } } }
    fails("limit", "frameTags[1]", rig.sprite({ tags }, nil, { limits = { steps = 99 } }))
    local groups = { layer("g", { group = true }), layer("g", { group = true, level = 1 }) }
    local nested = { groups[1], groups[2], layer("a", { level = 2 }), cel(2, "RRRR") }
    past("nesting", 1, { nested })
    past("image_pixels", 7, { w = 4, flags = 3, nested })
    local deep = ase.string("p") .. numbers("242", 0x11, 1, 0):rep(999)
    past("nesting", 100, { { ase.user_data(nil, nil, { { 0, deep } }) } })
  end)

  it("fails with limit when memory runs out, and loads at the next try #faults", function()
    local rm = rig.manager(SAMPLE)
    local count = support.faults.each("allocation", function(attempt)
      local ok, sprite, message, code = attempt(rm.sprite, rm, "a.aseprite", { layers = "group" })
      if not ok then
        assert.matches("memory", sprite)
      elseif sprite then
        sprite:release()
      else
        assert.equal("limit", code, message)
      end
      assert(rm:sprite("a.aseprite", { layers = "group" })):release()
      support.collect()
      rm:collect()
      assert.equal(0, rm:stats().bytes)
    end)
    assert.is_true(count > 30)
  end)
end)
