-- Holds docs/index.md against the annotations, so that neither has a call that the other lacks.
local lfs = require("lfs")

-- The classes that a game meets, with what the index calls a value of each.
local RECEIVERS = {
  Animator = "animator",
  Atlas = "atlas",
  Builder = "builder",
  Compound = "compound",
  Context = "ctx",
  Download = "download",
  Gfx = "gfx",
  Group = "group",
  Handle = "handle",
  Image = "image",
  Imageset = "imageset",
  Manager = "rm",
  Map = "map",
  MapLayer = "layer",
  Mod = "mod",
  ModScript = "mod",
  Sprite = "sprite",
  Voice = "voice",
  Window = "gfx",
  World = "world",
}

-- The other classes in annotations/ that have calls. Only resman's own code meets them.
local INTERNAL = {
  Backend = true,
  Core = true,
  Device = true,
  LoveDevice = true,
  Painter = true,
  System = true,
  Transfer = true,
}

-- A module is a plain table, so its functions are taken from the table itself.
local MODULES = { "resman", "resman.love", "resman.pack", "resman.sdl" }

local function lua_files(folder, list)
  for name in lfs.dir(folder) do
    local path = folder .. "/" .. name
    if name:find("%.lua$") then
      list[#list + 1] = path
    elseif not name:find("^%.") and lfs.attributes(path, "mode") == "directory" then
      lua_files(path, list)
    end
  end
  return list
end

--- Calls `found(class, member)` for each function of a class, where a member is ":get" or ".draw".
--- Names that begin with `_` are no interface.
local function each_member(path, found)
  local class_of, class = {}, nil -- by variable; and the one whose comment is being read
  for line in io.lines(path) do
    class = line:match("^%-%-%-@class resman%.(%w+)") or class
    local field, parameters = line:match("^%-%-%-@field (%l[%w_]*) fun%((.*)")
    local variable, member = line:match("^function ([%w_]+)([.:]%l[%w_]*)%(")
    if class and field then
      found(class, (parameters:find("^self") and ":" or ".") .. field)
    elseif class_of[variable] then
      found(class_of[variable], member)
    elseif class and not line:find("^%-%-") then
      class_of[line:match("^local ([%w_]+) = {") or ""], class = class, nil
    end
  end
end

local function annotated_calls()
  local calls = {}
  for _, path in ipairs(lua_files("annotations", lua_files("lua", {}))) do
    each_member(path, function(class, member)
      if RECEIVERS[class] then
        calls[RECEIVERS[class] .. member] = true
      elseif path:find("^annotations") then
        assert(INTERNAL[class], "is resman." .. class .. " public or internal? Add it to this spec")
      end
    end)
  end
  for _, module in ipairs(MODULES) do
    for name, value in pairs(require(module)) do
      calls[module .. "." .. name] = type(value) == "function" or nil
    end
  end
  return calls
end

--- The calls in the first column of the index's tables.
local function indexed_calls()
  local calls = {}
  for line in io.lines("docs/index.md") do
    for call in (line:match("^| (.-) |") or ""):gmatch("`([%w_.:]+)%(") do
      calls[call] = true
    end
  end
  return calls
end

local function only_in(calls, others)
  assert.is_true(calls["rm:get"])
  local list = {}
  for call in pairs(calls) do
    list[#list + 1] = not others[call] and call or nil
  end
  table.sort(list)
  return list
end

describe("the index of calls", function()
  local annotated, indexed

  setup(function()
    annotated, indexed = annotated_calls(), indexed_calls()
  end)

  it("has every public call", function()
    assert.same({}, only_in(annotated, indexed))
  end)

  it("has no call that does not exist", function()
    assert.same({}, only_in(indexed, annotated))
  end)
end)
