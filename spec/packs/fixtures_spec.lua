-- Each fixture was written by the release that introduced its format, and stays as it is for good.
local pack = require("resman.pack")
local rig = require("spec.packs.rig")
local support = require("spec.support")

local FIXTURES = support.shell.root .. "/spec/packs/fixtures/"
local SOURCES = FIXTURES .. "format-1-sources.zip"

local function assert_same_game(loose, rm)
  assert.same(loose:list("**/*"), rm:list("**/*"))
  assert.equal(7, #rm:list("**/*"))
  for _, file in ipairs(loose:list("**/*")) do
    local type_name = file:find("png$") and "image" or "blob"
    assert.equal(assert(rig.look(loose, type_name, file)), rig.look(rm, type_name, file))
  end
  assert.equal(assert(rig.look(loose, "@red_slime")), rig.look(rm, "@red_slime"))
end

for format = 1, 2 do
  describe("a pack of format " .. format, function()
    local function fixture(variant)
      return ("%sformat-%d%s.pack"):format(FIXTURES, format, variant)
    end

    for _, variant in ipairs { "", "-encrypted" } do
      it("is read, and takes its patch: format-" .. format .. variant, function()
        local rm = rig.mount(fixture(variant))
        assert_same_game(rig.mount(SOURCES), rm)
        assert(rm:mount(fixture("-patch")))
        assert.is_false(rm:exists("sword.item"))
        assert.equal("patched\n", rm:read("news.txt"))
      end)
    end

    it("is the base of a new patch, which has only what changed", function()
      local changed = support.folder({ ["sword.png"] = rig.sheet(1) }).path
      local patch = support.folder({}):file("patch.pack")
      assert(pack.write { sources = { SOURCES, changed }, output = patch, base = fixture("") })
      assert.same({ "sword.png" }, rig.mount(patch):list("**/*"))
      assert_same_game(rig.mount(SOURCES, changed), rig.mount(fixture(""), patch))
    end)

    it("is the source of a new pack", function()
      local output = support.folder({}):file("again.pack")
      assert(pack.write { sources = { fixture("") }, output = output })
      assert_same_game(rig.mount(SOURCES), rig.mount(output))
    end)
  end)
end

describe("a pack of format 1", function()
  it("is read with its aliases", function()
    local rm = rig.mount(FIXTURES .. "format-1-alias.pack")
    assert.same({ "News.txt", "news.txt" }, rm:list("*"))
    assert.same({ "new\n", "new\n" }, { rm:read("News.txt"), rm.assets.news })
  end)
end)
