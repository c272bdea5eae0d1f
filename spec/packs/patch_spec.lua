local pack = require("resman.pack")
local rig = require("spec.packs.rig")
local support = require("spec.support")

local function second_edition()
  local files = rig.game()
  files["text/a1.txt"], files["new.txt"] = "changed", "new"
  files["art/logo.png"], files["text/a0.txt"] = nil, nil
  files["resources.json"] = '{ "blue": { "name": "hero.xml|#0000ff" } }'
  return files
end

describe("a patch pack", function()
  for _, key in ipairs { false, rig.KEY } do
    it("over its base is the new game" .. (key and ", encrypted" or ""), function()
      local base = rig.pack(rig.game(), { key = key or nil })
      local patch, result = rig.pack(second_edition(), { base = base, key = key or nil })
      assert.same({ 3, 2, 2 }, { result.files, result.unchanged, result.removed })
      assert.same({ "new.txt", "resources.json", "text/a1.txt" }, rig.mount(patch):list("**/*"))

      local rm, loose = rig.mount(base, patch), support.manager(second_edition())
      assert.same(loose:list("**/*"), rm:list("**/*"))
      assert.same(loose.assets(), rm.assets())
      assert.equal("changed", rm:read("text/a1.txt"))
      assert.equal(assert(rig.look(loose, "@blue")), rig.look(rm, "@blue"))
      for _, name in ipairs { "art/logo.png", "TEXT/A0.txt", "@red" } do
        assert.equal("not_found", select(3, rm:get(name)), name)
      end
    end)
  end

  it("takes away what was loaded, and gives it back when it is unmounted", function()
    local base = rig.pack(rig.game())
    local patch, rm = rig.pack(second_edition(), { base = base }), rig.mount(base)
    local wanted = rig.looks(rm)
    rm:get("text/a0.txt"):release()
    assert(rm:mount(patch))
    assert.equal("not_found", select(3, rm:get("text/a0.txt")))
    assert(rm:unmount(patch))
    assert.same(wanted, rig.looks(rm))
  end)

  it("removes files from packs only, and only at its own mount point", function()
    local base = rig.pack(rig.game())
    local patch = rig.pack(second_edition(), { base = base })
    local rm = rig.mount(support.folder({ ["art/logo.png"] = "a mod's" }).path, base, patch)
    assert.equal("a mod's", rm:read("art/logo.png"))
    assert.same({ "art/logo.png" }, rm:list("art/*"))

    rm = rig.mount(base)
    assert(rm:mount(base, { at = "dlc" }))
    assert(rm:mount(patch, { at = "dlc" }))
    assert.same({ "art/logo.png" }, rm:list("**/logo.png"))
  end)

  it("takes its base's root, though it has no file there", function()
    local files = { ["art/a"] = "", ["text/b"] = "", ["text/c"] = "" }
    local base = rig.pack(files, { key = rig.KEY })
    files["text/b"] = nil
    local patch = rig.pack(files, { base = base, key = rig.KEY })
    for root, wanted in pairs { art = { "ui/a" }, text = { "ui/c" } } do
      local rm, options = rig.mount(), { root = root, at = "ui", key = rig.KEY }
      assert(rm:mount(base, options))
      assert(rm:mount(patch, options))
      assert.same(wanted, rm:list("**/*"))
      assert.is_false(rm:exists("ui/b"))
    end
    local _, message = rig.mount():mount(base, { root = "sound", key = rig.KEY })
    assert.matches("it has no folder 'sound'", message, 1, true)
  end)

  it("keeps files apart that differ only in case or accents", function()
    support.skip.on_windows("a folder there cannot hold names that differ only in case")
    for _, twins in ipairs {
      { "Hero.txt", "hero.txt" },
      { "Art/a", "art/a" },
      { "\195\137", "e\204\129" },
    } do
      local one, other = twins[1], twins[2]
      local editions = {
        { [one] = "one", [other] = "other" },
        { [one] = "changed", [other] = "other" },
        { [other] = "other" },
        { [one] = "back", [other] = "other" },
      }
      local rm, base = rig.mount(), nil
      for _, files in ipairs(editions) do
        base = rig.pack(files, { base = base })
        assert(rm:mount(base))
        assert.equal(files[one] or "other", rm:read(one))
        assert.equal("other", rm:read(other))
      end
    end
  end)

  it("can be the base of the next", function()
    local base = rig.pack(rig.game())
    local patch, files = rig.pack(second_edition(), { base = base }), second_edition()
    files["text/a0.txt"], files["hero.xml"] = "back", nil
    local next_patch, result = rig.pack(files, { base = patch })
    assert.same({ 1, 1 }, { result.files, result.removed })
    local rm = rig.mount(base, patch, next_patch)
    assert.same(support.manager(files):list("**/*"), rm:list("**/*"))
    assert.equal("back", rm:read("text/a0.txt"))
  end)

  it("brings an unchanged image again if the base lacks a form of it", function()
    local base, files = rig.pack(rig.game()), rig.game()
    assert.equal(0, select(2, rig.pack(files, { base = base })).files)
    assert.equal(2, select(2, rig.pack(files, { base = base, keep_sources = true })).files)
    files["hero.xml"] = rig.sprite_xml("hero.png", 16)
    assert.truthy(
      rig.entries((rig.pack(files, { base = base })))[".resman/atlas-16x16-0-0/hero.png"]
    )
  end)

  it("knows an image again that has been through another pack", function()
    local first, _, folder = rig.pack(rig.game(), { key = rig.KEY })
    local function write(source, base, keep_sources)
      local output = support.folder():file("game.pack")
      local options = { sources = { source }, output = output, key = rig.KEY }
      options.base, options.keep_sources = base, keep_sources
      return output, assert(pack.write(options)).files
    end
    local again = write((write(first)))
    assert.equal(0, select(2, write(folder.path, again)))
    local patch, count = write(again, first)
    assert.equal(0, count)
    assert.same(rig.looks(rig.mount(folder.path)), rig.looks(rig.mount(first, patch)))

    -- A rebuilt file must not pass for the very bytes.
    local rebuilt = write(first, nil, true)
    local rm = rig.mount(rebuilt, (write(folder.path, rebuilt, true)))
    assert.is_true(folder:read("hero.png") == rm:read("hero.png"))

    folder:write("hero.png", rig.sheet(9))
    assert.equal(1, select(2, write((write(folder.path)), first)))
  end)

  it("needs a base that it can read, and that it does not replace", function()
    local base, _, folder = rig.pack(rig.game())
    local entries = rig.entries(base)
    entries["resman.json"] = '{ "format": 1, "ids": {}, "files": { "a": 1 } }'
    for cause, path in pairs {
      ["must be a pack"] = rig.zip { a = "" },
      ["no key was given"] = rig.pack(rig.game(), { key = rig.KEY }),
      ["does not list the pack's files"] = rig.zip(entries),
      ["no such file"] = folder:file("none.pack"),
      ["cannot replace its own base"] = base,
    } do
      local _, message = pack.write { sources = { folder.path }, output = base, base = path }
      assert.matches(cause, message, 1, true)
    end
  end)
end)
