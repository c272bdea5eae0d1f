-- Arguments: mostly what a call expects, and now and then anything at all.
--
-- A string may end up as a path to write, so none is absolute or climbs more than one folder.
local resman = require("resman")

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

local PICTURES = "slime.png slime.png|W:#ff0000 missing.png meadow/tiles.png blank absent.png "
local FIGURES = "slime.xml slime.xml|#40c040 hero/body.xml @green_slime tagged.xml export.json "
local SOUNDS = "sounds/hit.wav music/meadow.wav "
local OTHERS = "a.thing b.thing waves.json effect.xml ui.ttf meadow/map.tmx @ground @base "

local CHOICES = {
  action = words("stand walk attack dead"),
  boolean = { true, false },
  container = words("image json xml"),
  contents = { "[1]", "<a/>", require("spec.support.png")(2, 2, { 1, 2, 3, 4 }) },
  direction = words("down up left right default"),
  echo = {
    function(...)
      return ...
    end,
  },
  event = words("loaded failed reloaded freed end loop say ground"),
  figure = words(FIGURES),
  format = words("base64 zlib gzip zstd csv"),
  glob = words("* *.thing hero/* **/*.png items/** meadow/*.tmx"),
  kind = words("frame pause end jump goto label event"),
  name = words(PICTURES .. FIGURES .. SOUNDS .. OTHERS .. OTHERS),
  number = { 0, 0.016, 0.5, 1, 50, 100 },
  output = words("out.bin game/a.thing absent/out.bin game"),
  picture = words(PICTURES),
  reloading = words("background background blocking"),
  rgba = { ("x"):rep(4), ("x"):rep(16), ("\0"):rep(64) },
  size = { 0, 1, 1, 2, 2, 4, 16, 32 },
  sound = words(SOUNDS),
  form = words("data text image"),
  source = words("game mods mods/frost mods/wild mods/winter.zip game.pack out.bin"),
  tag = words("say sound frame action"),
  tiled = { "meadow/map.tmx" },
  type = words(
    [[thing thing thing image imageset sprite json xml text blob map tileset atlas effect
    texture sound music font]]
  ),
  when = { "now" },
  word = words("base ground cells"),
}

-- Tables of options: each field is there about half of the time, or always with a `!`.
local RECORDS = {
  adding = "type:type params:params priority:number",
  blank = "width:size! height:size! color:color",
  cut = "width:size! height:size! margin:size spacing:size trim:boolean",
  cutting = "margin:size spacing:size",
  definition = [[load:loader! extensions:extensions detect:hook defaults:params unload:hook
    in_use:hook methods:methods]],
  grid = "width:size! height:size! origin:pair actions:actions",
  id = "type:type name:name! params:params",
  methods = "ground:hook",
  modding = "env:methods settings:methods watch:boolean",
  mounting = "at:word root:word",
  moves = "stand:move walk:sizes",
  move = "cells:sizes! duration:number after:action",
  options = [[strict:boolean trace:boolean watch:boolean budget:number types:types clock:hook
    reload:reloading]],
  packing = "sources:sources! output:output! base:source set_up:hook on_progress:hook",
  patching = "as:form",
  playing = "volume:number loop:boolean",
  request = "priority:number on_done:hook",
  seeding = "seed:size",
  settings = [[orphan_ttl:number budget:number frame_time:number watch:boolean types:types
    reload:reloading]],
  step = "set:word! cell:size! duration:number chance:number flip_x:boolean",
  turn = "kind:kind! target:action duration:number",
  types = "image:typing thing:typing sprite:typing",
  typing = "budget:number orphan_ttl:number fallback:name",
  variant = "variant:size trim:boolean",
}

local LISTS = {
  color = { "size", 4 },
  pair = { "size", 2 },
  sizes = { "size" },
  sources = { "source", 1 },
  steps = { "anystep" },
  words = { "word" },
}

local UNIONS = {
  actions = words("moves"),
  anystep = words("step step turn frame"),
  drawable = words("image frame animator compound handle picture"),
  params = words("empty empty empty blank cut grid variant"),
}

local function refuse()
  error("the monkey's metamethod")
end

local function odd_values()
  local ring, deep = {}, {}
  ring[1], ring.width = ring, ring
  for _ = 1, 300 do
    deep = { deep }
  end
  local touchy = {}
  for _, event in ipairs(words("index newindex len call tostring eq lt concat")) do
    touchy["__" .. event] = refuse
  end
  -- stylua: ignore
  return {
    true, false, -1, 0.5, -0.0, 255, 256, 2 ^ 31 - 1, 2 ^ 31, -2 ^ 31, 2 ^ 32, 2 ^ 53, 2 ^ 63,
    rawget(math, "maxinteger") or 2 ^ 64, rawget(math, "mininteger") or -2 ^ 63, 1e308, 5e-324,
    math.huge, -math.huge, 0 / 0,
    "", "1", ".", "..", "../x", "@", "@@|", "|", "a|b|c", "%s%", "[", "a\0b", "\255\254", "a\nb",
    ("long/"):rep(1000), ("*a"):rep(40), "__index", "__gc",
    {}, { 1, 2, 3 }, { "a", nil, "c" }, { [true] = 1 }, { [0.5] = {} }, { {} }, ring, deep,
    setmetatable({}, touchy), setmetatable({}, { __metatable = false }),
    type, coroutine.create(type), io.stdin, resman.null,
  }
end

--- Returns `make(kind)`. The monkey has `random(n)`, `pick(list)`, `recall(kind)` (an earlier
--- result, of any kind by default) and `makers`, for the kinds that are functions.
return function(monkey)
  local random, pick, odd = monkey.random, monkey.pick, odd_values()
  local make

  --- A copy of a table that the product made, with one field wrong.
  local function forgery(original)
    local copy, keys = {}, {}
    for key, value in next, original do
      copy[key] = value
      keys[#keys + 1] = type(key) == "string" and key:sub(1, 1) ~= "_" and key or nil
    end
    table.sort(keys)
    copy[pick(keys) or 1] = pick(odd)
    return copy
  end

  local function anything()
    local way = random(10)
    if way <= 6 then
      return pick(odd)
    elseif way <= 8 then
      return monkey.recall()
    elseif way == 9 then
      return make(pick { "name", "hook", "params", "size" })
    end
  end

  local function expected(kind)
    local made = {}
    if CHOICES[kind] then
      return pick(CHOICES[kind])
    elseif UNIONS[kind] then
      return expected(pick(UNIONS[kind]))
    elseif monkey.makers[kind] then
      return monkey.makers[kind]()
    elseif RECORDS[kind] then
      for field, field_kind, needed in RECORDS[kind]:gmatch("([%w_]+):(%a+)(!?)") do
        if needed ~= "" or random(2) == 1 then
          made[field] = make(field_kind)
        end
      end
    elseif LISTS[kind] then
      for i = 1, LISTS[kind][2] or random(3) do
        made[i] = make(LISTS[kind][1])
      end
    elseif kind == "extensions" then
      made[1] = pick { "thing", "png", "xml", "json", pick(odd) }
    elseif kind ~= "empty" then
      made = monkey.recall(kind)
      return kind == "frame" and type(made) == "table" and random(3) == 1 and forgery(made) or made
    end
    return made
  end

  function make(kind)
    if kind == "any" or random(monkey.care) == 1 then
      return anything()
    end
    return expected(kind)
  end
  return make
end
