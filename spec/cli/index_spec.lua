local command = require("spec.support.command")
local lfs = require("lfs")
local resman = require("resman")
local support = require("spec.support")

local function index(folder, ...)
  local changes, status = command.json(folder, "index", ".", ...)
  assert.equal(0, status)
  return changes, command.parse(folder:read("resources.json"))
end

local function ids_by_name(entries)
  local ids = {}
  for id, entry in pairs(entries) do
    ids[entry.name] = entry.hash and id or ids[entry.name]
  end
  return ids
end

--- Indexes `before`, with each file's name as its id, and then `after`. Returns the name that each
--- of those ids has then, and the changes.
local function reindex(before, after)
  local folder = support.folder(before)
  local added, text = index(folder).added, folder:read("resources.json")
  for _, change in ipairs(added) do
    text = text:gsub(change.id:gsub("%p", "%%%0"), change.name)
  end
  folder = support.folder(after)
  folder:write("resources.json", text)
  local changes, entries = index(folder)
  local names = {}
  for id in pairs(before) do
    names[id] = entries[id].name
  end
  local again = index(folder)
  assert.same({ {}, {}, {} }, { again.added, again.moved, again.kept })
  return names, changes
end

describe("resman index", function()
  it("gives each file an id that a manager knows, the same everywhere", function()
    local files = { ["a.txt"] = "one", ["b/a.txt"] = "one", ["@c.txt"] = "two", [".git/x"] = "" }
    local folder, twin = support.folder(files), support.folder(files)
    local changes = index(folder)
    assert.equal(3, #changes.added)
    local rm = resman.new { folder.path, threads = 0 }
    for _, added in ipairs(changes.added) do
      assert.equal(files[added.name], rm:get("@" .. added.id).value)
    end
    rm:close()
    index(twin)
    assert.equal(folder:read("resources.json"), twin:read("resources.json"))
  end)

  it("reads the stored sample, and finds nothing to change in it", function()
    local sample = assert(io.open("spec/cli/fixtures/resources.json", "rb"))
    local stored = sample:read("*a")
    sample:close()
    local folder = support.folder { ["notes/a.txt"] = "one", ["resources.json"] = stored }
    local rm = resman.new { folder.path, threads = 0 }
    assert.same({ "text", "one" }, { rm:get("@a-1f54dfb9").type, rm:get("@a-1f54dfb9").value })
    assert.equal("blob:notes/a.txt", rm:get("@raw").id)
    assert.same({ 2, 3 }, { rm:get("@canvas"):size() })
    rm:close()
    index(folder)
    assert.equal(stored, folder:read("resources.json"))
  end)

  it("leaves the file alone when nothing has changed", function()
    local folder = support.folder { ["a.txt"] = "one" }
    index(folder)
    local inode = lfs.attributes(folder:file("resources.json"), "ino")
    assert.same({ added = {}, moved = {}, kept = {}, missing = {}, removed = {} }, (index(folder)))
    assert.equal(inode, lfs.attributes(folder:file("resources.json"), "ino"))
  end)

  it("keeps an id through an edit and then a move, and tells copies apart", function()
    local folder = support.folder { ["a.txt"] = "one", ["x.txt"] = "same", ["y.txt"] = "same" }
    local before = ids_by_name(select(2, index(folder)))
    folder:write("a.txt", "edited")
    index(folder)
    folder:mkdir("1")
    folder:mkdir("2")
    folder:rename("a.txt", "b.txt")
    folder:rename("x.txt", "2/x.txt")
    folder:rename("y.txt", "1/y.txt")
    assert.same(
      { ["b.txt"] = before["a.txt"], ["2/x.txt"] = before["x.txt"], ["1/y.txt"] = before["y.txt"] },
      ids_by_name(select(2, index(folder)))
    )
  end)

  it("follows a chain of renames, in either direction", function()
    local names, changes = reindex({ w1 = "A", w2 = "B" }, { w1 = "new", w2 = "A", w3 = "B" })
    assert.same({ w1 = "w2", w2 = "w3" }, names)
    assert.same(
      { { id = "w1", from = "w1", name = "w2" }, { id = "w2", from = "w2", name = "w3" } },
      changes.moved
    )
    assert.same({ 1, "w1", {} }, { #changes.added, changes.added[1].name, changes.kept })
    assert.same({ w2 = "w1", w3 = "w2" }, (reindex({ w2 = "A", w3 = "B" }, { w1 = "A", w2 = "B" })))
  end)

  it("follows a swap, a ring, and a chain with equal frames", function()
    assert.same({ a = "b", b = "a" }, (reindex({ a = "A", b = "B" }, { a = "B", b = "A" })))
    local ring = reindex({ a = "A", b = "B", c = "C" }, { a = "C", b = "A", c = "B" })
    assert.same({ a = "b", b = "c", c = "a" }, ring)
    local chain = reindex({ a = "A", b = "B", c = "A" }, { a = "new", b = "A", c = "B", d = "A" })
    assert.same({ a = "b", b = "c", c = "d" }, chain)
  end)

  it("keeps the id on a file that was copied and then edited, and says so", function()
    local names, changes = reindex({ a = "A" }, { a = "edited", ["a~"] = "A" })
    assert.same({ a = "a" }, names)
    assert.same({ { id = "a", name = "a", copy = "a~" } }, changes.kept)
    names = reindex({ a = "B", ["a~"] = "A" }, { a = "C", ["a~"] = "B" })
    assert.same({ a = "a", ["a~"] = "a~" }, names)
  end)

  it("takes neither an edit nor a copy that was there before for a move", function()
    local names, changes = reindex({ a = "A", b = "A" }, { a = "edited", b = "A" })
    assert.same({ { a = "a", b = "b" }, {} }, { names, changes.kept })
    assert.same({ a = "a", b = "c" }, (reindex({ a = "A", b = "A" }, { a = "edited", c = "A" })))
  end)

  it("leaves both ids on a file that another has replaced, and says so", function()
    local names, changes = reindex({ draft = "B", hero = "A" }, { hero = "B" })
    assert.same({ draft = "hero", hero = "hero" }, names)
    assert.same({ { id = "hero", name = "hero", replaced_by = "draft" } }, changes.kept)
  end)

  it("prints what moved, and what it chose not to move", function()
    local folder = support.folder { a = "A", b = "B", c = "C" }
    local ids = ids_by_name(select(2, index(folder)))
    folder:rename("a", "b")
    folder:write("c", "edited")
    folder:write("d", "C")
    local output = command.run(folder, "index", ".")
    ids.d = ids_by_name(command.parse(folder:read("resources.json"))).d
    local expected = [[
added @<d>: d
moved @<a>: a -> b
kept @<b>: b (replaced by a)
kept @<c>: c (changed; its old content is in d)
1 added, 1 moved, 2 kept, 0 missing, 0 removed
]]
    assert.equal(expected:gsub("<(%a)>", ids), output)
  end)

  it("accepts a name that was corrected by hand", function()
    local folder = support.folder { a = "A", z = "Z" }
    local ids = ids_by_name(select(2, index(folder)))
    for from, to in pairs { a = "z", z = "a" } do
      local copy = support.folder { a = "A", z = "Z" }
      local text = folder:read("resources.json"):gsub('"' .. from .. '"', '"' .. to .. '"')
      copy:write("resources.json", text)
      local changes, entries = index(copy)
      assert.same({ {}, to, to }, { changes.moved, entries[ids.a].name, entries[ids.z].name })
    end
  end)

  it("keeps hand-written ids, and has them follow a move", function()
    local written =
      [[{ "alias": { "name": "@pet", "params": {} }, "planned": { "name": "later.xml" },
      "pet": { "type": "sprite", "name": "a.xml|#102030", "note": [null, true, "é\u0001"],
        "params": { "speed": 0.1, "third": 0.3333333333333333, "count": 12345678901 } } }]]
    local folder = support.folder { ["a.xml"] = "<sprite/>", ["resources.json"] = written }
    index(folder)
    folder:rename("a.xml", "b.xml")
    local _, entries = index(folder, "--prune")
    entries[ids_by_name(entries)["b.xml"]] = nil
    assert.same(command.parse((written:gsub("a.xml|", "b.xml|"))), entries)
    assert.matches('"params": {}', folder:read("resources.json"), 1, true)
  end)

  it("writes the user's values back as they were", function()
    local written = [[
{
  "list": {
    "hash": 7,
    "name": "z.txt",
    "params": [
      1.0
    ]
  },
  "own": {
    "": "\"quoted\" \\",
    "empty": [
      {},
      [],
      "{}",
      false,
      null
    ],
    "hash": "md5:f97c5d29",
    "name": "z.txt",
    "numbers": [
      9007199254740993,
      -123456789012345678901234567890,
      0.12345678901234567890123,
      -0.0,
      1E+2
    ],
    "params": {
      "inner": {}
    }
  }]]
    local folder = support.folder { ["z.txt"] = "", ["resources.json"] = written .. "}" }
    local changes = index(folder)
    assert.equal(written, folder:read("resources.json"):sub(1, #written))
    assert.equal(1, #changes.added)
  end)

  it("reads the encodings that a mount reads", function()
    local text = '{"a":{"name":"a","note":"\233"}}\r\n'
    local utf16, bom =
      "\255\254" .. text:gsub(".", "%0\0"), "\239\187\191" .. text:gsub("\233", "é")
    for _, bytes in ipairs { text, utf16, bom } do
      local _, entries = index(support.folder { ["resources.json"] = bytes })
      assert.same({ a = { name = "a", note = "é" } }, entries)
    end
  end)

  it("refuses a key that is given twice, rather than drop one", function()
    local text = '{ "a": { "name": "x" },\n "\\u0061": { "name": "y" } }'
    local folder = support.folder { ["resources.json"] = text }
    local output, status = command.run(folder, "index", ".")
    assert.equal('resman: resources.json:2: the key "a" is given twice; remove one\n', output)
    assert.same({ 1, text }, { status, folder:read("resources.json") })
  end)

  it("keeps the id of a file that is gone until it is back, or pruned", function()
    local folder = support.folder { ["a.txt"] = "one" }
    local id = index(folder).added[1].id
    folder:remove("a.txt")
    assert.same({ { id = id, name = "a.txt" } }, index(folder).missing)
    folder:write("b.txt", "one")
    assert.same({ { id = id, name = "b.txt", from = "a.txt" } }, index(folder).moved)
    folder:remove("b.txt")
    assert.equal(id, index(folder, "--prune").removed[1].id)
    assert.equal("{}\n", folder:read("resources.json"))
  end)

  it("never overwrites a file that it cannot understand", function()
    for _, text in ipairs { '{ "a": { "name": "a.txt" }, ', '{ "a": 1 }', "[1]" } do
      local folder = support.folder { ["a.txt"] = "one", ["resources.json"] = text }
      local output, status = command.run(folder, "index", ".")
      assert.matches("^resman: .*resources.json", output)
      assert.same({ 1, text }, { status, folder:read("resources.json") })
    end
  end)

  it("leaves the old file whole if the disk fills up, or it is killed while writing", function()
    local old = '{ "pet": { "name": "1.txt" } }'
    local folder = support.folder { ["resources.json"] = old }
    for i = 1, 10 do
      folder:write(i .. ".txt", tostring(i))
    end
    local output, status = command.run_cramped(folder, false, "index", ".")
    assert.matches("^resman: .*resources.json", output)
    assert.same({ 1, old }, { status, folder:read("resources.json") })
    status = select(2, command.run_cramped(folder, true, "index", "."))
    assert.same({ true, old }, { status > 128, folder:read("resources.json") })
    assert.equal(10, #index(folder).added)
  end)

  it("skips a file that it cannot read, and leaves its id alone", function()
    local folder = support.folder { ["grown.mp4"] = "small", ["lfs.png"] = "real" }
    local _, before = index(folder)
    for _, name in ipairs { "grown.mp4", "video.mp4" } do
      local sparse = assert(io.open(folder:file(name), "wb"))
      assert(sparse:seek("set", 600 * 1024 * 1024) and sparse:write("x") and sparse:close())
    end
    folder:write("lfs.png", "version https://git-lfs.github.com/spec/v1\n")
    folder:write("a.txt", "new")
    local output, status = command.run(folder, "index", ".", "--prune")
    assert.equal(0, status, output)
    assert.matches("warning: skipped video.mp4: [^\n]*over limits.file_bytes", output)
    assert.matches("warning: skipped lfs.png: a Git LFS pointer", output)
    local after = command.parse(folder:read("resources.json"))
    after[ids_by_name(after)["a.txt"]] = nil
    assert.same(before, after)
  end)

  it("skips a name that JSON cannot hold, and refuses an archive", function()
    support.skip.on_windows("a name there is always Unicode")
    local folder = support.folder { ["\255.txt"] = "", ["a.zip"] = support.zip { a = "" } }
    local output, status = command.run(folder, "index", ".")
    assert.matches("\\xff.txt gets no id.*\n1 added", output)
    assert.equal(0, status)
    assert.same({ "resman: a.zip is not a folder\n", 2 }, { command.run(folder, "index", "a.zip") })
  end)
end)
