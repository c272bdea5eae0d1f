-- Each limit, exactly met and just passed, in a process with little memory and time. The three that
-- take seconds and gigabytes are set lower, except in `make limits`.
local exports = require("spec.support.exports")
local maps = require("spec.maps.fixtures")
local packs = require("spec.packs.rig")
local support = require("spec.support")

local MB = 2 ^ 20
local IS_FULL = os.getenv("RESMAN_FULL_LIMITS") ~= nil
local BYTES, SIDE = IS_FULL and 512 * MB or 4 * MB, IS_FULL and 16384 or 2048
local STEPS = IS_FULL and 1000000 or 10000
local LIMITS = IS_FULL and "{}"
  or ("{ file_bytes = %d, image_pixels = %d, steps = %d }"):format(BYTES, SIDE ^ 2, STEPS)

-- Address space for the interpreter and its libraries, and CPU seconds.
local BASE_MEMORY, SECONDS = 256 * MB, IS_FULL and 60 or 10

local SCRIPT = [[
local rm = require("resman").new { ..., threads = 0, limits = %s }
rm:register("chain", { load = function(ctx, name)
  return name == "0" or ctx:get("chain", ("%%d"):format(name - 1))
end })
local handle, message, code = rm:get(%s)
io.write(handle and "loaded" or code .. ": " .. message)
]]

local function blank(width, height)
  return support.png(width, height, { 0 }, { color = "grey" })
end

local function sprite(body)
  return '<sprite><imageset name="s" src="a.png" width="1" height="1"/>' .. body .. "</sprite>"
end

local function zipped(files)
  local entries = {}
  for name, bytes in pairs(files) do
    entries[#entries + 1] = { name, bytes, deflate = true }
  end
  return packs.zip(entries)
end

local function packed(files)
  return (packs.pack(files))
end

local function big_file(over)
  return { a = ("x"):rep(BYTES + over) }, '"blob", "a"'
end

local function big_image(over)
  return { ["a.png"] = blank(SIDE, SIDE + over) }, '"a.png"'
end

local function many_cells(over)
  return { ["a.png"] = blank(1024, 1024 + over) }, '"imageset", "a.png", { width = 1, height = 1 }'
end

-- { limit, what, function(over) that gives files and the arguments of `get`, memory, source }
local CASES = {
  { "file_bytes", "a file", big_file, 2 * BYTES },
  { "file_bytes", "a zip's entry", big_file, 2 * BYTES, zipped },
  { "file_bytes", "a pack's entry", big_file, 2 * BYTES, packed },
  {
    "file_bytes",
    "a map's tiles",
    function(over)
      local height = BYTES / 4 / 1024 + over
      local layer = '<layer><data encoding="base64" compression="zlib">%s</data></layer>'
      local body = layer:format(maps.zlib(("\0"):rep(height * 4096)))
      return { ["a.tmx"] = maps.map(body, { width = 1024, height = ("%d"):format(height) }) },
        '"a.tmx"'
    end,
    3 * BYTES,
  },
  { "image_pixels", "a PNG", big_image, 6 * SIDE ^ 2 },
  { "image_pixels", "a pack's image", big_image, 6 * SIDE ^ 2, packed },
  {
    "image_pixels",
    "a blank image",
    function(over)
      return {}, ('"image", "a", { width = %d, height = %d }'):format(SIDE, SIDE + over)
    end,
    4 * SIDE ^ 2,
  },
  { "cells", "an imageset", many_cells, 64 * MB },
  {
    "cells",
    "a tileset",
    function(over)
      local tileset = '<tileset tilewidth="1" tileheight="1"><image source="a.png"/></tileset>'
      return { ["a.png"] = blank(1024, 1024 + over), ["a.tsx"] = tileset }, '"a.tsx"'
    end,
    64 * MB,
  },
  {
    "steps",
    "a sprite's sequences",
    function(over)
      local steps = ('<sequence start="0" end="99" repeat="100"/>'):rep(STEPS / 10000)
        .. ('<frame index="0"/>'):rep(over)
      local action = '<action name="stand" imageset="s"><animation>%s</animation></action>'
      return { ["a.png"] = blank(100, 1), ["a.xml"] = sprite(action:format(steps)) }, '"a.xml"'
    end,
    200 * STEPS,
  },
  {
    "steps",
    "an Aseprite tag",
    function(over)
      local tag = '{ "name": "%s", "from": 0, "to": %d, "direction": "forward", "repeat": "%d" }'
      local meta = '"image": "a.png", "frameTags": ['
        .. tag:format("a", 99, STEPS / 100 - 1 + over * 2)
        .. "]"
      return {
        ["a.png"] = blank(32, 16),
        ["a.json"] = exports.json("array", exports.cells(100), meta),
      },
        '"sprite", "a.json"'
    end,
    600 * STEPS,
  },
  {
    "nesting",
    "JSON",
    function(over)
      return { ["a.json"] = ("["):rep(200 + over) .. ("]"):rep(200 + over) }, '"json", "a.json"'
    end,
  },
  {
    "nesting",
    "XML",
    function(over)
      return { ["a.xml"] = ("<a>"):rep(200 + over) .. ("</a>"):rep(200 + over) }, '"xml", "a.xml"'
    end,
  },
  {
    "nesting",
    "a map's groups",
    function(over)
      local groups = ("<group>"):rep(199 + over) .. ("</group>"):rep(199 + over)
      return { ["a.tmx"] = maps.map(groups) }, '"a.tmx"'
    end,
  },
  {
    "depth",
    "a chain of dependencies",
    function(over)
      return {}, ('"chain", "%d"'):format(64 + over)
    end,
  },
  {
    "depth",
    "a chain of includes",
    function(over)
      local action =
        '<action name="stand" imageset="s"><animation><frame index="0"/></animation></action>'
      local files = { ["a.png"] = blank(1, 1), ["0.xml"] = sprite(action) }
      for i = 1, 64 + over do
        files[i .. ".xml"] = ('<sprite><include file="%d.xml"/></sprite>'):format(i - 1)
      end
      return files, ('"sprite", "%d.xml"'):format(64 + over)
    end,
  },
  {
    "name_bytes",
    "a name",
    function(over)
      local name = ("folder/"):rep(585) .. ("a"):rep(1 + over)
      return { [name] = "text" }, ('"text", %q'):format(name)
    end,
    0,
    zipped,
  },
}

local function try(case, over)
  local files, arguments = case[3](over)
  local source = case[5] and case[5](files) or support.folder(files).path
  -- What is past a limit is refused before memory is taken for it. Steps are counted as they come.
  local memory = BASE_MEMORY + ((over == 0 or case[1] == "steps") and case[4] or 0)
  local script = support.folder({}):write("main.lua", SCRIPT:format(LIMITS, arguments))
  if support.skip.ON_WINDOWS then -- where nothing caps a process
    return support.shell.check { support.shell.lua, script, source }
  end
  local caps = { ("--as=%.0f"):format(memory), "--cpu=" .. SECONDS }
  return support.shell.check { "prlimit", caps[1], caps[2], support.shell.lua, script, source }
end

describe("#plain", function()
  for _, case in ipairs(CASES) do
    it(("limits.%s admits %s that meets it, and no more"):format(case[1], case[2]), function()
      assert.equal("loaded", try(case, 0))
      assert.matches("^limit: .*limits%." .. case[1], try(case, 1))
    end)
  end
end)
