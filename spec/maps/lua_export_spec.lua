local command = require("spec.support.command")
local fixtures = require("spec.maps.fixtures")
local rig = require("spec.core.rig")

describe("a map that Tiled exported as Lua", function()
  local HEAD = "width = 1, height = 1, tilewidth = 4, tileheight = 4, layers = {}"

  local function load(text, files)
    files = files or {}
    files["a.lua"] = text:gsub("HEAD", HEAD)
    return fixtures.manager(files, { limits = { file_bytes = 100000 } }):get("map", "a.lua")
  end

  it("takes a tileset's export where its own file is not shipped", function()
    local text = 'return { HEAD, tilesets = { { firstgid = 1, filename = "../s.tsx", %s } } }'
    local set = 'tilewidth = 2, tileheight = 2, image = "set.png"'
    local exported =
      load(text:format('exportfilename = "s.lua"'), { ["s.lua"] = "return {" .. set .. "}" })
    assert.same({ 2, 2 }, { exported:tile(1).w, load(text:format(set)):tile(1).w })
  end)

  it("is the same on a worker as with a line added", function()
    local text = [[return { HEAD, class = "a \"b\" (c) -- d", properties = { ["x"] = { -1e+2 } } }]]
    local plain, edited = load(text), load("local _ = 1\n" .. text)
    assert.same(
      { 'a "b" (c) -- d', { x = { -100 } } },
      { plain.value.class, plain.value.properties }
    )
    assert.same(fixtures.plain(plain.value), fixtures.plain(edited.value))
  end)

  it("takes patches of its text", function()
    local rm = fixtures.manager { ["a.lua"] = 'return { class = "old", ' .. HEAD .. " }" }
    local map = assert(rm:get("map", "a.lua"))
    rm:patch("a.lua", function(text)
      return (text:gsub("old", "new"))
    end, { as = "text" })
    rm:update()
    assert.equal("new", map.value.class)
  end)

  it("has no type of its own, but the command checks and draws it", function()
    local start = 'return {\n  version = "1.10",\n  luaversion = "5.1",\n  %s, %s }'
    local lost = 'tilesets = { { name = "s", firstgid = 1, filename = "gone.tsx" } }'
    local rm, folder = fixtures.manager {
      ["a.lua"] = start:format('orientation = "orthogonal"', HEAD .. ", width = 2"),
      ["b.lua"] = start:format(
        'name = "b", tilewidth = 4',
        "tileheight = 4, grid = { orientation = 1 }"
      ),
      ["set.lua"] = start:format('orientation = "orthogonal"', HEAD .. ", " .. lost),
      ["main.lua"] = "return { orientation = 1 }",
    }
    rig.fails("invalid", "no type claims", rm:get("a.lua"))
    local output = command.run(folder, "check", ".")
    assert.matches("set.lua:%d: error: gone.tsx.*4 resources checked, 1 error", output)
    assert.matches("8 x 4", (command.run(folder, "sheet", ".", "a.lua", "-o", "a.png")))
  end)

  it("has the same limits on a worker", function()
    local text = "return { " .. HEAD .. ", more = {" .. ("{},"):rep(20000) .. "} }"
    for _, limit in ipairs { "mod_bytes", "mod_instructions" } do
      local rm = fixtures.manager({ ["a.lua"] = text }, { limits = { [limit] = 10000 } })
      rig.fails("limit", limit, rm:get("map", "a.lua"))
    end
  end)

  for words, case in pairs {
    ["is a loop endless"] = { "limit", [[return { '"', (function() while 1 do end end)(), '"' }]] },
    ["a.lua:1: attempt to index"] = { "invalid", "return os.exit()" },
    ["a.lua:1:"] = { "invalid", "return { HEAD" },
    ["bytecode"] = { "denied", "\27Lua" },
    ["limits.mod_instructions"] = { "limit", "while true do end" },
    ["this is a 'data file', not a Tiled map"] = { "invalid", "return {}" },
    ["not a function"] = { "invalid", "return { HEAD, properties = { f = function() end } }" },
    ["backgroundcolor must be three"] = { "invalid", "return { HEAD, backgroundcolor = { 1 } }" },
    ["the data holds itself"] = { "limit", "local m = { HEAD }; m.layers[1] = m; return m" },
    ["the values take"] = { "limit", "local t = {}; for _ = 1, 40 do t = { t, t } end; return t" },
  } do
    it("says: " .. words, function()
      rig.fails(case[1], words, load(case[2]))
    end)
  end
end)
