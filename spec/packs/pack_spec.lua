local pack = require("resman.pack")
local rig = require("spec.packs.rig")
local support = require("spec.support")

describe("a pack", function()
  for _, key in ipairs { false, rig.KEY } do
    it("has the loose files' names, ids and contents" .. (key and ", encrypted" or ""), function()
      local files = rig.game()
      files["empty.bin"], files["é à/@b.txt"] = "", "accents"
      local loose, packed =
        support.manager(files), rig.mount((rig.pack(files, { key = key or nil })))
      assert.same(loose:list("**/*"), packed:list("**/*"))
      assert.same(rig.looks(loose), rig.looks(packed))
      assert.equal("", packed:read("empty.bin"))
      assert.equal("accents", packed:read("É À/@B.TXT"))
      assert.is_false(packed:exists("resman.json"))
      assert.is_false(packed:exists(".resman/index"))
    end)
  end

  it("is a zip whose manifest lists files, needs and ids", function()
    local files = rig.game()
    local path, result = rig.pack(files)
    local entries = rig.entries(path)
    assert.equal(files["text/a0.txt"], entries["text/a0.txt"])
    local manifest = support.manager({ ["m.json"] = entries["resman.json"] }):get("m.json").value
    assert.equal(2, manifest.format)
    assert.same({ red = { type = "sprite", name = "hero.xml|#ff0000" } }, manifest.ids)
    assert.same(
      { size = 3, sha256 = "7692c3ad3540bb803c020b3aee66cd8887123234ea0c6e7143c0add73ff431ed" },
      manifest.files["text/a1.txt"]
    )
    assert.same({ "hero.png" }, manifest.files["hero.xml"].needs)
    assert.same({ { 8, 8, 0, 0 } }, manifest.files["hero.png"].atlases)
    assert.same(
      { files = 6, images = 2, atlases = 1, unchanged = 0, removed = 0, bytes = #rig.read(path) },
      result
    )
  end)

  it("has the same bytes each time, and leaves itself and version control out #threads", function()
    local files = rig.game()
    for i = 1, 300 do
      files[("many/%d.txt"):format(i)] = ("%d "):format(i):rep(i)
    end
    local first, _, folder = rig.pack(files)
    folder:write(".git/config", "secret")
    for _ = 1, 2 do
      assert(pack.write { sources = { folder.path }, output = folder:file("again.pack") })
      assert.is_true(rig.read(first) == folder:read("again.pack"))
    end
  end)

  it("joins its sources as mounts would, ids too", function()
    local base = support.folder(rig.game())
    local mod = rig.zip {
      ["text/a1.txt"] = "uno",
      ["resources.json"] = '{ "cells": { "type": "imageset", "name": "art/logo.png", '
        .. '"params": { "width": 16, "height": 16, "trim": true } } }',
    }
    local output = support.folder({}):file("both.pack")
    local result = assert(pack.write { sources = { base.path, mod }, output = output })
    local rm = rig.mount(output)
    assert.equal("uno", rm:read("text/a1.txt"))
    assert.equal("hero.xml|#ff0000", rm:get("@red").name)
    assert.equal(2, #rm:get("@cells"))
    assert.equal(2, result.atlases)
  end)

  it("keeps the names that a later source spells in another case", function()
    local game = support.folder { ["sword.png"] = rig.sheet(1), ["ui/a.txt"] = "", ["b.txt"] = "" }
    local mod = support.folder { ["Sword.png"] = rig.sheet(2), ["UI/a.txt"] = "a", ["b.TXT"] = "b" }
    local function seen(...)
      local rm = rig.mount(...)
      local assets = rm.assets
      local found = { rm:list("**/*"), assets(), assets.sword:pixels(), assets.ui.a, assets.b }
      for _, name in ipairs { "sword.png", "Sword.png", "SWORD.png" } do
        found[name] = assert(rig.look(rm, name))
      end
      return found
    end
    local function write(sources, base)
      local output = support.folder():file("game.pack")
      return output, assert(pack.write { sources = sources, output = output, base = base }).files
    end
    local wanted, joined, count = seen(game.path, mod.path), write { game.path, mod.path }
    assert.same(wanted, seen(joined))
    assert.equal(3, count)
    assert.same(wanted, seen((write { joined })))

    for _, source in ipairs { game.path, mod.path } do
      local plain = write { source }
      assert.same(wanted, seen(plain, (write({ game.path, mod.path }, plain))))
      local rm = rig.mount(joined, (write({ source }, joined)))
      assert.same(rig.mount(source):list("**/*"), rm:list("**/*"))
      assert.equal(assert(rig.look(rig.mount(source), "sword.png")), rig.look(rm, "sword.png"))
    end
  end)

  it("mounts at a folder, from a folder, behind a program, and zipped again", function()
    local path = rig.pack(rig.game())
    local wanted = rig.looks(rig.mount(path))
    local fused = support.folder({}):write("game.exe", ("program"):rep(99) .. rig.read(path))
    assert.same(wanted, rig.looks(rig.mount(fused)))
    assert.same(wanted, rig.looks(rig.mount(rig.zip(rig.entries(path)))))

    local rm = rig.mount()
    assert(rm:mount(path, { root = "art", at = "ui" }))
    assert.same({ "ui/logo.png" }, rm:list("**/*"))
    assert.equal(wanted[3], rig.look(rm, "ui/logo.png"))
  end)

  it("keeps a lone folder that an archive would lose as a wrapper", function()
    local rm = rig.mount((rig.pack { ["winter/mod.json"] = "{}" }))
    assert.same({ "winter/mod.json" }, rm:list("**/*"))
  end)

  it("has an atlas for the grid of an id that set_up defines", function()
    local path = rig.pack(rig.game(), {
      set_up = function(rm)
        local params = { width = 16, height = 16, trim = true }
        rm:define("cells", { type = "imageset", name = "art/logo.png", params = params })
      end,
    })
    assert.truthy(rig.entries(path)[".resman/atlas-16x16-0-0/art/logo.png"])
    assert.equal("not_found", select(3, rig.mount(path):get("@cells")))
  end)

  it("can be a mod", function()
    local path = rig.pack { ["mod.json"] = '{ "id": "snow" }', ["hero.png"] = rig.sheet(5) }
    local rm = support.manager(rig.game())
    assert(rm:load_mod(path))
    assert.equal(path, rm:which("hero.png"))
  end)

  it("is refused if its format is unknown, and its unknown keys are not", function()
    local entries = rig.entries((rig.pack(rig.game())))
    entries["resman.json"] = '{ "later": [1], "format": 1 }'
    assert.equal("one", rig.mount(rig.zip(entries)):read("text/a1.txt"))
    for manifest, cause in pairs {
      ['{"format":3,"files":{}}'] = "3, and this version of resman reads only formats 1 and 2",
      ['{"format":10,"files":{}}'] = "of format 10",
      ['{"format":"1"}'] = "no number for the pack's format",
      ["RMX2" .. ("?"):rep(80)] = "encrypted in a format that this version",
    } do
      entries["resman.json"] = manifest
      local _, message, code = rig.mount():mount(rig.zip(entries))
      assert.equal("invalid", code)
      assert.matches(cause, message, 1, true)
    end
    local _, message = rig.mount():mount(rig.zip { ["resman.json"] = '{ "format": 7 }' })
    assert.matches("of format 7", message, 1, true)
    assert.equal("[]", rig.mount(rig.zip { ["resman.json"] = "[]" }):read("resman.json"))
  end)

  it("can be packed again though its manifest lists no files", function()
    local entries, output = rig.entries((rig.pack(rig.game()))), support.folder():file("a.pack")
    entries["resman.json"] = '{ "format": 1 }'
    local source = rig.zip(entries)
    assert(pack.write { sources = { source }, output = output })
    assert.same(rig.looks(rig.mount(source)), rig.looks(rig.mount(output)))
  end)

  it("reloads just what changed when it is replaced", function()
    local path, _, folder = rig.pack(rig.game(), { key = rig.KEY })
    local rm = rig.mount(path)
    rm:configure { watch = true }
    local hero, logo = rm:sprite("hero.xml"), rm:image("art/logo.png")
    local hero_version, logo_version = hero.version, logo.version
    folder:write("hero.png", rig.sheet(9))
    assert(pack.write { sources = { folder.path }, output = path, key = rig.KEY })
    rm:update()
    assert.not_equal(hero_version, hero.version)
    assert.equal(logo_version, logo.version)
  end)

  it("holds files to limits.file_bytes", function()
    for _, key in ipairs { false, rig.KEY } do
      local files = { fits = ("x"):rep(100), over = ("x"):rep(101) }
      local rm = support.manager({}, { limits = { file_bytes = 100 } })
      assert(rm:mount(rig.pack(files, { key = key or nil }), { key = rig.KEY }))
      assert.equal(files.fits, rm:read("fits"))
      local _, message, code = rm:read("over")
      assert.equal("limit", code)
      assert.matches("101 bytes are over limits.file_bytes", message, 1, true)
    end
  end)
end)

describe("an encrypted pack", function()
  it("is denied without its key", function()
    local path, rm = rig.pack(rig.game(), { key = rig.KEY }), rig.mount()
    for cause, key in pairs {
      ["no key was given"] = false,
      ["the key does not fit"] = pack.new_key(),
      ["32 bytes long, not 5"] = "short",
    } do
      local _, message, code = rm:mount(path, { key = key or nil })
      assert.equal("denied", code)
      assert.matches(cause, message, 1, true)
    end
    assert.same({}, rm:list("**/*"))
  end)

  it("shows names and nothing else, and uses no nonce twice", function()
    local files = { ["a.txt"] = "plain words", ["b.txt"] = "plain words" }
    local path = rig.pack(files, { key = rig.KEY })
    assert.is_nil(rig.read(path):find("plain", 1, true))
    local entries, nonces = rig.entries(path), {}
    entries[".resman/pack"] = nil
    for name, bytes in pairs(entries) do
      assert.equal("RMX1", bytes:sub(1, 4), name)
      assert.is_nil(nonces[bytes:sub(5, 28)])
      nonces[bytes:sub(5, 28)] = true
    end
    assert.truthy(entries["a.txt"] and entries["resman.json"])
  end)

  it("binds each entry to its name", function()
    local entries = rig.entries((rig.pack(rig.game(), { key = rig.KEY })))
    entries[".resman/index"] = entries["text/a0.txt"]
    local _, message = rig.mount():mount(rig.zip(entries), { key = rig.KEY })
    assert.matches(
      ".resman/index: the pack's entry is damaged (it has been altered)",
      message,
      1,
      true
    )
  end)

  it("gets a different key each time", function()
    assert.equal(32, #pack.new_key())
    assert.not_equal(pack.new_key(), pack.new_key())
  end)
end)
