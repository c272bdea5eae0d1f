local command = require("spec.support.command")
local support = require("spec.support")

local FILES = {
  ["game/hero.png"] = support.png(8, 4, { 255, 0, 0, 255 }),
  ["game/hero.xml"] = command.sprite("hero.png", 1),
  ["game/waves.json"] = "[]",
  ["game/names.csv"] = "a",
  ["game/notes.txt"] = "",
  ["fine/mod.lua"] = "local mod = ... mod:patch('waves.json', function() end)",
  ["fine/notes.txt"] = "",
  ["bad/mod.json"] = '{\n"id": 3 }',
  ["boom/mod.lua"] = "\nerror('boom')",
  ["needy/mod.json"] = '{ "requires": { "fine": ">=2" } }',
  ["rough/mod.lua"] = [[local mod = ...
    mod:patch("wave.json", print)
    mod:patch("waves.json", function() error("no waves") end)
    mod:patch("names.csv", function() error("no names") end, { as = "text" })]],
  ["rough/notes.txt"] = "",
  ["rough/hero.xml"] = command.sprite("gone.png"),
  ["host/mod.lua"] = "game.hello((...).settings.n)",
  ["env.lua"] = [[return function()
    return { env = { game = { hello = assert } }, settings = { host = { n = 1 } } } end]],
}

describe("resman check --mod", function()
  it("passes sound mods, with what the game's script gives them", function()
    local words = { "check", "game", "--mod", "fine", "--mod", "host", "--require", "env.lua" }
    local output, status = command.run(support.folder(FILES), (unpack or table.unpack)(words))
    assert.same({ "4 resources checked, 0 errors, 0 warnings\n", 0 }, { output, status })
  end)

  it("keeps what a mod prints out of its JSON", function()
    local folder = support.folder { ["game/a.txt"] = "", ["chatty/mod.lua"] = "print('hi', nil)" }
    local words = { "check", "game", "--mod", "chatty", "--json" }
    assert.matches("hi\tnil\n", command.run(folder, (unpack or table.unpack)(words)), 1, true)
    local line = '"$0" ' .. table.concat(words, " ") .. " 2>/dev/null"
    local output =
      support.shell.check { "sh", "-c", line, support.shell.command, cwd = folder.path }
    assert.matches("^{.*}\n$", output)
  end)

  it("reports broken mods, idle patches, conflicts, and all that the mods break", function()
    local words = { "check", "game" }
    for _, mod in ipairs({ "fine", "bad", "boom", "needy", "absent", "rough" }) do
      words[#words + 1] = "--mod=" .. mod
    end
    local folder = support.folder(FILES)
    local output, status = command.run(folder, (unpack or table.unpack)(words))
    assert.equal(1, status)
    for _, line in ipairs({
      'bad/mod.json:2: error: the mod is not loaded: "id" must be a string',
      "boom/mod.lua:2: error: the mod is not loaded: boom (in the mod boom)",
      "needy/mod.json: error: the mod is not loaded: it requires the mod fine >=2, but",
      "absent: error: the mod is not loaded: cannot mount absent",
      "rough/mod.lua:2: warning: the patch of wave.json matches no file; did you mean 'waves",
      "notes.txt: warning: a conflict: the mods fine, rough each have this file, and that of rough",
      "hero.xml:2: error: gone.png: file not found in 'game', 'fine', 'rough' (in the mod rough)",
      "names.csv: error: in a patch: [mod rough] mod.lua:4: no names (patched by rough)",
      "waves.json: error: in a patch: [mod rough] mod.lua:3: no waves (patched by fine, rough)",
      "4 resources checked, 7 errors, 2 warnings",
    }) do
      assert.matches("\n" .. line, "\n" .. output, 1, true)
    end
    local result = command.json(folder, (unpack or table.unpack)(words))
    assert.same(
      { { name = "notes.txt", mods = { "fine", "rough" }, winner = "rough" } },
      result.conflicts
    )
    assert.equal("bad", result.findings[1].mod)
  end)
end)

describe("resman explain", function()
  it("prints where a file comes from, and who patches and reads it", function()
    local folder = support.folder(FILES)
    folder:write("fine/waves.json", "[1]")
    local output, status = command.run(folder, "explain", "game", "--mod", "fine", "waves.json")
    local expected = "waves.json\n  comes from the mod fine (fine)\n  hides the one in game\n"
      .. "  is patched by the mod fine\n  is read as json, by a loader of the game\n"
    assert.same({ expected, 0 }, { output, status })
    assert.same(
      { source = ".", hidden = {}, patches = {} },
      (command.json(folder, "explain", "game/hero.png"))
    )
    output, status = command.run(folder, "explain", "game", "gone.png")
    assert.same({ "resman: gone.png: file not found in 'game'\n", 1 }, { output, status })
  end)
end)
