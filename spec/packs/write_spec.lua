local lfs = require("lfs")
local pack = require("resman.pack")
local rig = require("spec.packs.rig")
local support = require("spec.support")

local function listing(folder)
  local names = {}
  for name in lfs.dir(folder.path) do
    names[#names + 1] = name:find("^[^.]") and name or nil
  end
  return names
end

--- A source, a folder that holds an old pack, and the options that would replace it.
local function scene()
  local source, target = support.folder(rig.game()), support.folder { ["game.pack"] = "old" }
  return source, target, { sources = { source.path }, output = target:file("game.pack") }
end

local function assert_untouched(target)
  assert.same({ "game.pack" }, listing(target))
  assert.equal("old", target:read("game.pack"))
end

local WRITER = [[
  local result, message, code = require("resman.pack").write {
    sources = { arg[1] },
    output = arg[2],
    on_progress = function(stage, done)
      if stage == "write" and done == tonumber(arg[3]) then
        require("spec.native").die()
      end
    end,
  }
  print(code, message)
]]

local function run_writer(preamble, ...)
  local script = support.folder({}):write("write.lua", WRITER)
  if preamble == "" then
    return support.shell.run { support.shell.lua, script, ... }
  end
  return support.shell.run {
    "sh",
    "-c",
    preamble .. '"$@"; exit $?',
    "sh",
    support.shell.lua,
    script,
    ...,
  }
end

describe("writing a pack", function()
  it("reports its progress", function()
    local steps = {}
    rig.pack({ a = "", b = "" }, {
      on_progress = function(...)
        steps[#steps + 1] = table.concat({ ... }, " ")
      end,
    })
    assert.same({ "scan 2 2", "write 1 2", "write 2 2" }, steps)
  end)

  it("leaves the old one whole if it is killed #plain", function()
    local source, target, options = scene()
    for _, files_written in ipairs { 1, 6 } do
      local _, status = run_writer("", source.path, options.output, files_written)
      assert.equal(137, status)
      assert.equal("old", target:read("game.pack"))
    end
  end)

  it("leaves the old one whole if there is no room #plain", function()
    local source, target, options = scene()
    local output = run_writer('trap "" XFSZ; ulimit -f 1;', source.path, options.output)
    assert.matches("^io\t.*game.pack: cannot be written", output)
    assert_untouched(target)
  end)

  it("leaves the old one whole if a callback raises, or a file goes #threads", function()
    local source, target, options = scene()
    function options.on_progress(stage)
      assert(stage ~= "write", "enough")
    end
    assert.error_matches(function()
      pack.write(options)
    end, "enough")
    assert_untouched(target)

    function options.on_progress(stage)
      if stage == "scan" then
        source:remove("text/a1.txt")
      end
    end
    assert.equal("not_found", select(3, pack.write(options)))
    assert_untouched(target)
  end)

  it("names what it cannot pack", function()
    for name, cause in pairs {
      ["resman.json"] = "resman.json: a pack needs this name for itself",
      ["caf\233.txt"] = not support.skip.ON_WINDOWS and "the names in a pack must be UTF-8" or nil,
      ["resources.json"] = "resources.json",
    } do
      local source, target, options = scene()
      source:write(name, "?")
      local _, message, code = pack.write(options)
      assert.equal("invalid", code)
      assert.matches(cause, message, 1, true)
      assert_untouched(target)
    end
  end)

  it("keeps a source's .resman folder apart from its own", function()
    local source, _, options = scene()
    source:write(".resman/index", "?")
    assert(pack.write(options))
    local rm = support.manager({}, { options.output })
    assert.same({}, rm:list(".resman/*"))
  end)

  it("writes through a link, and never over a folder", function()
    local _, target, options = scene()
    target:link("link.pack", target:file("game.pack"))
    options.output = target:file("link.pack")
    assert(pack.write(options))
    assert.equal("PK", target:read("game.pack"):sub(1, 2))
    for _, output in ipairs { target.path, target:file("no/such.pack") } do
      options.output = output
      assert.equal("io", select(3, pack.write(options)))
    end
  end)

  it("takes more files than a zip can count in 16 bits #plain", function()
    support.skip.on_windows("wine takes over a minute for it")
    local entries, output = {}, support.folder():file("many.pack")
    for i = 1, 2 ^ 16 do
      entries[i] = { ("%d/%d"):format(i % 256, i), ("%d"):format(i) }
    end
    assert(pack.write { sources = { rig.zip(entries) }, output = output })
    local rm = rig.mount(output)
    assert.same({ 2 ^ 16, "65536" }, { #rm:list("**/*"), (rm:read("0/65536")) })
    assert.equal("65535", rig.entries(output)["255/65535"])
  end)

  it("refuses a patch over its own base", function()
    local path, _, source = rig.pack(rig.game())
    local before = rig.read(path)
    local _, message = pack.write { sources = { source.path }, output = path, base = path }
    assert.matches("its own base", message)
    assert.is_true(before == rig.read(path))
  end)

  it("never replaces a source or a file in one, however the path is spelled", function()
    local folder = support.folder {
      ["game/a.txt"] = "hidden by the mod's",
      ["game/.git/config"] = "not packed",
      ["mod/a.txt"] = "a",
      ["elsewhere/b.txt"] = "b",
      ["mod.zip"] = support.zip { c = "c" },
      ["old.pack"] = rig.read((rig.pack { d = "d" })),
    }
    folder:link("game/linked", folder:file("elsewhere"))
    folder:link("link.pack", folder:file("mod/a.txt"))
    local sources = {}
    for i, name in ipairs { "game", "mod/", "mod.zip", "old.pack" } do
      sources[i] = folder:file(name)
    end
    for _, name in ipairs {
      "game/a.txt",
      "game/.git/config",
      "game/../mod/./a.txt",
      "elsewhere/b.txt",
      "link.pack",
      "./mod.zip",
      "old.pack",
    } do
      local before = folder:read(name)
      local _, message, code = pack.write { sources = sources, output = folder:file(name) }
      assert.equal("invalid", code, name)
      assert.matches(name .. ": the output would replace ", message, 1, true)
      assert.is_true(before == folder:read(name))
    end
  end)

  it("replaces an earlier pack that a source links to, whatever its key", function()
    local path, _, source = rig.pack({ a = "a" }, { key = rig.KEY })
    source:link("linked.pack", path)
    assert(pack.write { sources = { source.path }, output = path })
    assert.same({ "a" }, rig.mount(path):list("**/*"))
  end)

  it("raises on misuse", function()
    assert.error_matches(function()
      pack.write { sources = {}, output = "a.pack" }
    end, "sources%[1%]")
    assert.error_matches(function()
      pack.write { sources = { "." }, output = "a.pack", keep_source = true }
    end, "keep_sources")
  end)
end)

describe("under faults #faults", function()
  for _, kind in ipairs { "allocation", "read" } do
    it("a patched, encrypted pack gives the right data or fails: " .. kind, function()
      local files = rig.game()
      files.gone = ""
      local base = rig.pack(files, { key = rig.KEY })
      local patch = rig.pack(rig.game(), { key = rig.KEY, base = base })
      local function use(rm)
        assert(rm:mount(base, { key = rig.KEY }))
        assert(rm:mount(patch, { key = rig.KEY }))
        return { assert(rig.look(rm, "@red")), assert(rm:read("hero.png")), assert(rm:list("*")) }
      end
      local wanted = use(rig.mount())
      local count = support.faults.each(kind, function(attempt)
        local rm = require("resman").new { threads = 0 }
        local ok, found = attempt(use, rm)
        if ok then
          assert.same(wanted, found)
        else
          assert.matches(kind == "read" and "Input/output error" or "memory", found)
        end
        rm:close()
      end)
      assert.is_true(count > 10)
    end)
  end

  -- Each allocation costs a whole packing, and they are the same on both interpreters.
  for _, kind in ipairs { "read", "thread", not jit and "allocation" or nil } do
    it("writing gives a good pack or leaves the old: " .. kind, function()
      local _, target, options = scene()
      assert(pack.write(options))
      local bytes, looks = target:read("game.pack"), rig.looks(rig.mount(options.output))
      local count = support.faults.each(kind, function(attempt)
        target:write("game.pack", "old")
        local ok, result = attempt(pack.write, options)
        if kind == "thread" then
          assert.is_true(bytes == target:read("game.pack"))
        elseif ok and result then
          -- A file whose type could not be told has no atlas, which only costs time.
          local rm = rig.mount(options.output)
          assert.same(looks, rig.looks(rm))
          rm:close()
        else
          assert_untouched(target)
        end
      end)
      assert.is_true(count > 1)
    end)
  end
end)
