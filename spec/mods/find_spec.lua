local rig = require("spec.mods.rig")
local support = require("spec.support")
local version = require("resman.mods.version")

local ids = rig.ids

describe("find_mods", function()
  local rm, world
  before_each(function()
    rm, world = rig.game()
  end)

  it("lists each mod's manifest, source and problem, and runs and mounts nothing", function()
    local fields = { name = "Frost", description = "Cold", version = "1.0", author = "me" }
    fields.requires, fields.conflicts, fields.settings = { base = ">=1" }, { "sun" }, { n = 2 }
    local source = world.make("frost", fields, "error('ran')", { ["new.txt"] = "" })
    world.mods:write("bad/mod.json", '{ "id": "worse",\n"version": [] }')
    world.mods:write("cut.zip", "PK")
    world.mods:write("typo/mod.lua", "\nx = = 1")
    local found = rm:find_mods(world.mods.path)
    assert.same({ "worse", "cut", "frost", "typo" }, ids(found))
    fields.id = "frost"
    assert.same({
      id = "frost",
      name = "Frost",
      description = "Cold",
      version = "1.0",
      requires = { "base" },
      optional = {},
      conflicts = { "sun" },
      settings = { n = 2 },
      source = source,
      manifest = fields,
    }, found[3])
    assert.matches('^mod.json:2: "version" must', found[1].problem)
    assert.equal("invalid", found[2].code)
    assert.matches("^mod.lua:2: ", found[4].problem)
    assert.same({ {}, false, {} }, { rm:mods(), rm:exists("new.txt"), world.log })
    rig.fails("not_found", "nowhere", rm:find_mods(world:file("nowhere")))
  end)

  it("lists the newer of two versions, and marks a second copy of the same", function()
    world.make("a", { id = "m", version = "1.0" })
    world.make("b", { id = "m", version = "1.1" })
    world.make("c", { id = "m", version = "1.1.0" })
    local found = rm:find_mods(world.mods.path)
    assert.same({ 2, world.mods:file("b") }, { #found, found[1].source, found[1].problem })
    assert.matches("the mod m 1.1 is there already", found[2].problem)
    assert.truthy(world:logged("the mod m 1.0"))
  end)

  it("has a word for all that could be meant for a mod, as has load_mods", function()
    for name in ("cool.RAR old.tar.gz half.zip.part bare mod.json x.lua"):gmatch("%S+") do
      world.mods:write(name, "Rar!\26\7\0")
    end
    for _, name in ipairs({ "README", "notes.txt", "list.json", ".DS_Store", "m.zip.disabled" }) do
      world.mods:write(name, "")
    end
    local found = rm:find_mods(world.mods.path)
    assert.equal("a .rar archive cannot be read; unpack it, or make a zip of it", found[1].problem)
    assert.same({ 2, 4 }, { #found, #world.log })
    assert.truthy(world:logged("half.zip.part is passed over: a mod is a folder"))
    assert.truthy(world:logged("mod.json is passed over: a mod's files belong in a folder"))
    local _, failures = rm:load_mods(world.mods.path)
    assert.same({ { "cool", "old.tar" }, 10 }, { ids(failures), #world.log })
    rig.fails("invalid", "unpack it", rm:load_mod(found[1].source))
  end)
end)

describe("the guess at a mod's wrapper folder", function()
  for title, case in pairs({
    ["its name"] = { { "hats/red.txt" }, "red.txt", "hats/ is taken for a wrapper" },
    ["a file of the game's"] = { { "old/a.png" }, "a.png", "old/ is taken for a wrapper" },
    ["a file of ids"] = { { "data/resources.json" }, "resources.json", "data/ is taken for a" },
    ["a folder that it leaves out"] = {
      { "w/mod.json", "licenses/font.txt", "__MACOSX/x" },
      "mod.json",
      "licenses/ is left out, since it lies outside the wrapper folder w/",
    },
    ["a manifest that it cannot use"] = {
      { "w/mod.json", "shot.png" },
      "w/mod.json",
      "w/mod.json is not read",
    },
    ["nothing, given a mod.json"] = { { "hats/mod.json", "README.md" }, "mod.json" },
    ["nothing, if it keeps the names"] = { { "caps/red.txt" }, "caps/red.txt" },
  }) do
    it("tells of " .. title, function()
      local rm, world = rig.game(nil, { strict = true })
      local files = {}
      for _, name in ipairs(case[1]) do
        files[name] = "{}"
      end
      assert(rm:load_mod(world.mods:write("hats.zip", support.zip(files))))
      assert.is_true(rm:exists(case[2]))
      assert.equal(case[3] and 1 or 0, #world.log)
      assert.truthy(not case[3] or world:logged(case[3]))
    end)
  end
end)

describe("a released mod.json", function()
  it("loads, even under strict, whatever it has under the keys that came later", function()
    local rm, world = rig.game(nil, { strict = true })
    local loaded, failures = rm:load_mods(support.shell.root .. "/spec/mods/released")
    local facts = {}
    for i, mod in ipairs(loaded) do
      facts[i] = { mod.id, mod.version or false, mod.requires, mod.settings }
    end
    assert.same({}, failures)
    assert.same({
      { "frost", "1.0", {}, {} },
      { "odd", "7", { "frost" }, {} },
      { "wordy", "beta", { "frost", "odd" }, {
        volume = { 1, 2 },
      } },
    }, facts)
    assert.truthy(world:logged('"name" should be a string'))
    assert.truthy(world:logged("unknown key 'conflict'; did you mean 'conflicts'?"))
  end)
end)

describe("versions", function()
  it("are ordered by their numbers, and then by what follows", function()
    local rising = {
      "",
      "beta",
      "0.9",
      "1.0-rc2",
      "1.0-rc10",
      "1",
      "1.0b",
      "v1.2",
      "1.10beta",
      "1.10",
      "2024-01-05",
    }
    for i, a in ipairs(rising) do
      for j, b in ipairs(rising) do
        assert.equal(i < j, version.is_older(a, b), a .. " " .. b)
      end
    end
    assert.is_false(version.is_older("1", "1.0.0+build5") or version.is_older("1.0.0+build5", "1"))
  end)

  for range, expected in pairs({
    [">=1.2 <2"] = "1.2 1.2.7 1.10",
    [">= 1.2, < 2"] = "1.2 1.2.7 1.10",
    [">=1.2<2"] = "1.2 1.2.7 1.10",
    [">=1.x"] = "1.2 1.2.7 1.10 2",
    ["<=1.2.x"] = "0.3.1 0.4 1.2 1.2.7",
    [">1.X"] = "2",
    ["!=1.*"] = "0.3.1 0.4 2",
    ["^1.2.x"] = "1.2 1.2.7 1.10",
    ["v1.x"] = "1.2 1.2.7 1.10",
    [">=1.2-rc.1+b5 <V1.3"] = "1.2 1.2.7",
    [">1.2"] = "1.2.7 1.10 2",
    ["<=0.3.1"] = "0.3.1",
    ["1.2.0"] = "1.2",
    ["=2"] = "2",
    ["!=1.2 1.x"] = "1.2.7 1.10",
    ["~1.2.3"] = "1.2.7",
    ["^1.2.3"] = "1.2.7 1.10",
    ["^0.3"] = "0.3.1",
    ["<0.4 || 2.*"] = "0.3.1 2",
    ["*"] = "beta 0.3.1 0.4 1.2 1.2.7 1.10 2",
  }) do
    it("are picked by the range " .. range, function()
      local found = {}
      for each in ("beta 0.3.1 0.4 1.2 1.2.7 1.10 2"):gmatch("%S+") do
        found[#found + 1] = version.is_in(range, each) and each or nil
      end
      assert.equal(expected, table.concat(found, " "))
    end)
  end

  it("fail a mod whose requirement is no range", function()
    local _, world = rig.game()
    local slips = "1,=>1.0,newest,>=,1.0 ||,1.0 - 2.0,1.0-2.0,1.2+,1.2|1.3,1..2,1.2.,1.x.3,>=1.2;<2"
    for range in slips:gmatch("[^,]+") do
      local json = ('{\n"requires": { "base": "%s" } }'):format(range)
      rig.fails("invalid", ('but base has "%s"'):format(range), world.mod({ ["mod.json"] = json }))
    end
  end)
end)
