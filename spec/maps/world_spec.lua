local command = require("spec.support.command")
local compile = require("resman.formats.tiled.regexp")
local fixtures = require("spec.maps.fixtures")
local rig = require("spec.core.rig")
local support = require("spec.support")

local MAP = fixtures.map("")

local function get(text, options)
  return fixtures.manager({ ["a.world"] = text }, options):get("a.world")
end

describe("a Tiled world", function()
  local LISTED = [[{ "type": "world", "properties": [{ "name": "hp", "type": "int", "value": 3 }],
    "maps": [{ "fileName": "a.tmx", "x": 0, "y": 0, "width": 8, "height": 8 },
      { "fileName": "../b.tmx", "x": 8, "y": -4, "width": 8, "height": 8 },
      { "fileName": "c.tmx", "x": -8, "y": 8, "width": 8, "height": 8 }] }]]

  it("lists its maps with their neighbours, and loads none", function()
    local rm = fixtures.manager { ["maps/a.world"] = LISTED }
    local world = assert(rm:get("maps/a.world"))
    local a, b = rig.unpack(world:levels())
    assert.same({ "world", { hp = 3 } }, { world.type, world.value.properties })
    assert.same({ "b.tmx", 8, -4, 8, 8 }, { b.name, b.x, b.y, b.width, b.height })
    assert.same({
      { name = "b.tmx", id = "b.tmx", direction = "e" },
      { name = "maps/c.tmx", id = "maps/c.tmx", direction = "sw" },
    }, a.neighbours)
    assert.equal("w", b.neighbours[1].direction)
  end)

  it("gives a level as the map that its file is, and has the command check each", function()
    local rm, folder = fixtures.manager { ["maps/a.world"] = LISTED, ["b.tmx"] = MAP }
    folder:write("maps/a.tmx", MAP)
    local map = assert(rm:get("map", "maps/a.world", { level = "b.tmx" }))
    assert.is_true(rawequal(rm:get("b.tmx").value, map.value))
    local output, status = command.run(folder, "check", ".")
    assert.matches("maps/a.world:4: error: [^\n]*maps/c.tmx", output)
    assert.equal(1, status)
  end)

  it("finds maps beside it by patterns, and follows the folder", function()
    local rm = fixtures.manager {
      ["maps/a.world"] = [[{ "patterns": [{ "regexp": "m_(-?\\d+)_0*(\\d+)\\.tmx",
        "multiplierX": 10, "multiplierY": -20, "offsetX": 1, "mapWidth": 5 }] }]],
      ["maps/m_-2_03.tmx"] = MAP,
      ["maps/other.tmx"] = MAP,
      ["m_1_1.tmx"] = MAP,
    }
    local world = assert(rm:get("maps/a.world"))
    local level = world:levels()[1]
    assert.same({ 1, "maps/m_-2_03.tmx" }, { #world:levels(), level.name })
    assert.same({ -19, -60, 5, 20 }, { level.x, level.y, level.width, level.height })
    assert(rm:mount(support.folder { ["maps/m_0_0.tmx"] = MAP }.path))
    rm:update()
    assert.equal(2, #world:levels())
  end)

  for words, text in pairs {
    ["a.world:1: "] = '{ "maps": [',
    ["this is no Tiled world"] = "{}",
    ["a.world: map 1: x must be a whole number"] = '{ "maps": [{ "fileName": "a", "x": "b" }] }',
    ["map 1: fileName is missing"] = '{ "maps": [{}] }',
    ["pattern 1: the regexp '(a)' cannot be used: it needs"] = '{"patterns":[{"regexp":"(a)"}]}',
    ["'?=a)' is not understood"] = '{ "patterns": [{ "regexp": "(?=a)" }] }',
    ["JSON has no comments"] = "// mine\n{}",
    ["no type claims this file"] = "<sdf/>",
  } do
    it("says: " .. words, function()
      rig.fails("invalid", words, get(text))
    end)
  end

  it("finds the neighbours of maps of any size", function()
    local maps = {}
    for i = 1, 80 do
      local format = '{"fileName":"%d","x":%d,"y":%d,"width":%d,"height":%d}'
      maps[i] = format:format(i, i * 37 % 64 - 32, i * i % 59 - 30, 1 + i % 9, i % 5 * i % 33)
    end
    local levels = assert(get('{"maps":[' .. table.concat(maps, ",") .. "]}")):levels()
    for _, a in ipairs(levels) do
      local expected, found = {}, {}
      for _, b in ipairs(levels) do
        local across = math.max(a.x, b.x) <= math.min(a.x + a.width, b.x + b.width)
        local down = math.max(a.y, b.y) <= math.min(a.y + a.height, b.y + b.height)
        expected[#expected + 1] = a ~= b and across and down and b.name or nil
      end
      for i, neighbour in ipairs(a.neighbours) do
        found[i] = neighbour.name
      end
      assert.same(expected, found)
    end
  end)

  it("has a limit on its neighbours", function()
    local maps = {}
    for i = 1, 40 do
      maps[i] = ('{"fileName":"%d","width":1,"height":1}'):format(i)
    end
    local text = '{"maps":[' .. table.concat(maps, ",") .. "]}"
    rig.fails("limit", "their neighbours", get(text, { limits = { file_bytes = 100000 } }))
  end)
end)

describe("a world's regexp", function()
  for _, case in ipairs {
    { "p0*(\\d+)-n0*(\\d+)", "ow-p0010-n0000.tmx", { "10", "0" } },
    { "^(\\w+?)(\\d{1,2})\\.(?:tmx|tmj)$", "ab123.tmj", { "ab1", "23" } },
    { "(?<x>[-+0-9]+)[^\\d](.*)", "a-12,3", { "-12", "3" } },
    { "(a|b)+(c)?", "xab", { "b", "" } },
    { "^(a)(b)$", "abc" },
    { "(a*)*(a*)*b", ("a"):rep(200) },
  } do
    it(case[1], function()
      assert.same(case[3], (compile(case[1])(case[2])))
    end)
  end

  it("says why it cannot be used", function()
    for text, words in pairs {
      ["(a"] = "it ends too soon",
      ["[a"] = "it ends too soon",
      ["a)b"] = "')b' is not understood",
      ["\\b"] = "'\\b' is not understood",
      ["(a{99}){99}"] = "it repeats too much",
    } do
      assert.same({ false, words }, { pcall(compile, text) })
    end
  end)
end)
