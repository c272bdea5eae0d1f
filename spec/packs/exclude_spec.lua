local command = require("spec.support.command")
local pack = require("resman.pack")
local rig = require("spec.packs.rig")
local support = require("spec.support")

describe("a pack's exclude", function()
  local function pack_without(...)
    local path, result = rig.pack(rig.game(), { exclude = { ... } })
    return table.concat(rig.mount(path):list("**/*"), " "), result.warnings
  end

  it("takes globs, and the names of folders", function()
    local all_but_text = "art/logo.png hero.png hero.xml resources.json"
    for _, glob in ipairs { "**/*.txt", "text", "text/", "./text/**", "**/text", "text\\*" } do
      assert.same({ all_but_text }, { pack_without(glob) }, glob)
    end
    local left = "hero.png hero.xml resources.json text/a1.txt"
    assert.same({ left }, { pack_without("art", "text/a0.txt") })
  end)

  it("warns of a glob that matches nothing", function()
    local _, warnings = pack_without("*.txt", "nothing", "")
    assert.same({
      "no file matches '*.txt'; did you mean '**/*.txt'?",
      "no file matches 'nothing'",
      "no file matches ''",
    }, warnings)
  end)

  it("warns of the files and ids that need what it leaves out", function()
    local _, warnings = pack_without("hero.png")
    assert.same({ "hero.xml needs hero.png, which is excluded" }, warnings)
    _, warnings = pack_without("hero.*")
    assert.same({ "@red needs hero.xml, which is excluded" }, warnings)
  end)

  it("removes a file from the base of a patch", function()
    local base = rig.pack(rig.game())
    local patch, result = rig.pack(rig.game(), { base = base, exclude = { "art" } })
    assert.same({ 1, false }, { result.removed, rig.mount(base, patch):exists("art/logo.png") })
  end)

  it("takes away a file's other spellings with it", function()
    local output = support.folder({}):file("a.pack")
    local sources = { support.folder({ a = "" }).path, support.folder({ A = "", b = "" }).path }
    assert(pack.write { sources = sources, output = output, exclude = { "A" } })
    assert.same({ "b" }, rig.mount(output):list("*"))
  end)

  it("refuses what is no list of globs within the sources", function()
    local options = { sources = { support.folder({}).path }, output = support.folder({}):file("a") }
    for _, wrong in ipairs { "*.psd", { 1 }, { psd = "*" } } do
      options.exclude = wrong
      assert.error_matches(function()
        pack.write(options)
      end, "exclude")
    end
    options.exclude = { "../*" }
    assert.matches("^cannot exclude %.%./%*", (select(2, pack.write(options))))
  end)
end)

describe("a pack's report", function()
  local function column(rows, key)
    local values = {}
    for i, row in ipairs(rows) do
      values[i] = row[key]
    end
    return values
  end

  it("has the bytes by folder and by type, and the largest files", function()
    local files = rig.game()
    files["text/deep/notes.MD"] = ("z"):rep(5000)
    for i = 1, 10 do
      files["many/" .. i] = ""
    end
    local _, result = rig.pack(files, { report = true })
    local report, totals = result.report, {}
    assert.same({ ".", "art/", "text/", "many/" }, column(report.folders, "name"))
    assert.same({ 3, 1, 3, 10 }, column(report.folders, "files"))
    assert.equal(5000 + 140 + 3, report.folders[3].size)
    assert.is_true(report.folders[3].bytes < 200)
    local types = column(report.types, "name")
    assert.same({ "image", 2 }, { types[1], report.types[1].files })
    table.sort(types)
    assert.same({ ".md", "image", "json", "other", "sprite", "text" }, types)
    assert.same({ 10, "hero.png" }, { #report.largest, report.largest[1].name })
    for _, rows in ipairs { report.folders, report.types, report.largest } do
      totals[#totals + 1] = 0
      for _, row in ipairs(rows) do
        totals[#totals] = totals[#totals] + row.bytes
      end
    end
    assert.same({ totals[1], totals[1], totals[1] }, totals)
    assert.is_true(totals[1] < result.bytes)
  end)

  it("of a patch has only what the patch holds", function()
    local files, base = rig.game(), rig.pack(rig.game())
    files["new.txt"] = "new"
    local _, result = rig.pack(files, { base = base, report = true })
    assert.same({ { name = "new.txt", files = 1, bytes = 3, size = 3 } }, result.report.largest)
  end)
end)

describe("resman pack", function()
  it("takes --exclude, as often as need be, and --report", function()
    local folder = support.folder { ["g/a.txt"] = "abc", ["g/b.psd"] = "", ["g/raw/c.txt"] = "" }
    local words = { "pack", "g", "-o", "a.pack", "--report" }
    for _, glob in ipairs { "*.psd", "raw", "none" } do
      words[#words + 1], words[#words + 2] = "--exclude", glob
    end
    local output, status = command.run(folder, require("spec.core.rig").unpack(words))
    assert.equal(0, status)
    assert.matches("resman: warning: no file matches 'none'\n", output, 1, true)
    assert.matches("folder\n +3 +3 +1  %.\n.*type\n +3 +3 +1  text\n.* +3 +3 +1  a%.txt\n$", output)
    assert.same({ "a.txt" }, rig.mount(folder:file("a.pack")):list("**/*"))
    output = command.run(folder, "pack", "g", "-o", "a.pack", "--report", "--json")
    assert.matches('"largest": %[.*"name": "a.txt"', output)
  end)
end)
