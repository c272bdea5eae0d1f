local rig = require("spec.mods.rig")
local support = require("spec.support")

describe("explain", function()
  it("gives who supplies, hides, patches and reads a file", function()
    local rm, world = rig.game()
    local low = world.make("low", {}, "mod:patch('*.json', print)", { ["a.json"] = "1" })
    local top = world.make("top", {}, nil, { ["A.json"] = "2" })
    world.make(
      "reader",
      {},
      [[
      mod:patch("a.json", print) mod:register("json", { extensions = { "json" }, load = print })]]
    )
    world.set({ "low", "top", "reader" })
    rm:patch("a.json", print)
    rm:define("pick", { name = "a.json" })
    assert.same({
      source = top,
      mod = "top",
      hidden = { low, world.path },
      patches = { { mod = "low" }, { mod = "reader" }, {} },
      loader = "reader",
    }, rm:explain("@pick"))
    assert.same({ source = world.path, hidden = {}, patches = {} }, rm:explain("a.png|R:#ff0000"))
    rig.fails("not_found", "nothing.png", rm:explain("nothing.png"))
  end)
end)

describe("conflicts", function()
  it("lists the files that several mods supply, but not their manifests and scripts", function()
    local rm, world = rig.game({ ["data.lua"] = "" })
    assert.same({}, rm:conflicts())
    for _, id in ipairs({ "a", "b", "c" }) do
      world.make(id, {}, "", {
        ["lib/util.lua"] = "",
        ["resources.json"] = "{}",
        [id == "a" and "d/X.txt" or "d/x.txt"] = "",
        [id == "b" and "a.png" or "data.lua"] = "",
      })
    end
    world.set({ "c", "a", "b" })
    assert.same({
      { name = "d/x.txt", mods = { "c", "a", "b" }, winner = "b" },
      { name = "data.lua", mods = { "c", "a" }, winner = "a" },
    }, rm:conflicts())
    assert(rm:mount(support.folder({ ["data.lua"] = "" }).path))
    assert.is_nil(rm:conflicts()[2].winner)
  end)
end)

describe("an error", function()
  local rm, world
  before_each(function()
    rm, world = rig.game({ ["outer.xml"] = '<sprite><include file="a.xml"/></sprite>' })
  end)

  for title, case in pairs({
    ["broken JSON"] = { "a.json", "a.json", "{" },
    ["a broken image under a sprite"] = { "a.xml", "a.png", "junk" },
    ["a broken include"] = { "outer.xml", "a.xml", "<sprite>" },
    ["an include whose image is missing"] = {
      "outer.xml",
      "a.xml",
      (rig.SPRITE:gsub("a.png", "z.png")),
    },
  }) do
    it("names the mod that supplied " .. title, function()
      assert(world.mod({ [case[2]] = case[3], ["other.txt"] = "" }))
      local _, message = rm:get(case[1])
      assert.equal(1, select(2, message:gsub("\n\t" .. case[2] .. " comes from the mod m1\n", "")))
    end)
  end

  it("names the mod whose patch has made data that the game cannot use", function()
    rm:register("thing", {
      load = function(ctx)
        return ctx:json("a.json").n + 1
      end,
    })
    local thing = rm:get("thing", "x")
    assert(world.mod("mod:patch('a.json', function(data) data.n = nil end)"))
    rm:update()
    assert.equal(2, thing.value)
    assert.truthy(world:logged("a.json is patched by the mod m1"))
    assert(world.mod("mod:patch('a.xml', function(root) root[1] = 5 end)"))
    rig.fails("invalid", "a.xml: in a patch: [mod m2]: line 1", rm:sprite("a.xml"))
  end)

  it("names no mod that has no hand in it, and a warning names one too", function()
    world:write("b.json", "{")
    assert(world.mod({ ["a.xml"] = (rig.SPRITE:gsub("</sprite>", "<odd/>%0")) }))
    assert.not_matches("the mod", (select(2, rm:get("b.json"))))
    assert(rm:sprite("a.xml"))
    assert.matches("<odd>.*\n\ta.xml comes from the mod m1$", world.log[1].message)
  end)
end)
