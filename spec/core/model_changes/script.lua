-- Makes a random script from a seed. A script is a list of lines, each the name of one of the steps
-- and its words. Any part of a script is a script too, which is what lets a failure be cut down.
local catalog = require("spec.core.model_changes.catalog")

local NAMES, RANK = catalog.NAMES, catalog.RANK
local SLOTS = 6
local SOURCES = { "game", "game", "game", "folder", "zip", "mod", "mod", "tweak" }
local LAYERS = { "folder", "zip", "mod", "mod", "tweak", "extra", "wrapper", "patch:a.json" }
for _, layer in ipairs { "patch:n6.node", "patch:x*", "text_patch:*.json", "image_patch:c.png" } do
  LAYERS[#LAYERS + 1] = layer
end

local FILES = {}
for _, name in ipairs(NAMES) do
  FILES[#FILES + 1] = catalog.type_of(name) and name or nil
end

local state

-- The same numbers on every interpreter, so that a seed names one script.
local function random(n)
  state = state * 48271 % 2147483647
  return math.floor(state / 64) % n + 1
end

local function pick(list)
  return list[random(#list)]
end

local function need(name)
  if name:find("%.json$") then
    return pick { "get", "try", "read", "read", "exists" } .. ":" .. name
  elseif name == "m7.node" or name == "@bonus" or name:find("%.extra$") then
    return pick { "get", "infer", "try", "guess", "guess", "guess" } .. ":" .. name
  elseif name:find("%.node$") then
    return pick { "get", "get", "infer", "request", "request", "try" } .. ":" .. name
  end
  return pick { "get", "request", "try" } .. ":" .. name
end

local function write(source, name, flaw)
  local words, rank = { "write", source, name }, RANK[name]
  if rank and rank < RANK["a.json"] then
    for _ = 2, random(4) do
      words[#words + 1] = need(NAMES[rank + random(#NAMES - rank)])
    end
    words[#words + 1] = flaw == "ring" and need(NAMES[random(rank)]) or nil
  end
  words[#words + 1] = flaw == "broken" and flaw or nil
  return table.concat(words, " ")
end

-- In these, a capital letter stands for a random word.
local WORDS = {
  S = function()
    return random(SLOTS)
  end,
  N = function()
    return NAMES[math.min(random(#NAMES), random(#NAMES + 4))]
  end,
  F = function()
    return pick(FILES)
  end,
  P = function()
    return pick(SOURCES)
  end,
  L = function()
    return pick(LAYERS)
  end,
  M = function()
    return pick { "", "mod", "tweak", "mod tweak", "tweak mod" }
  end,
  T = function()
    return pick(catalog.ID_TARGETS)
  end,
  K = function()
    return pick { 1, 1, 2, 3, 5, 8, 13 }
  end,
}

local WEIGHTS = {
  { 8, "get S N" },
  { 8, "request S N K" },
  { 2, "use S" },
  { 2, "await S" },
  { 2, "borrow F" },
  { 3, "release S" },
  { 2, "release S now" },
  { 1, "unload S" },
  { 1, "destroy S" },
  { 2, "reload S" },
  { 1, "put S m7.node" },
  { 1, "put S n6.node" },
  { 22, "update K" },
  { 2, "wait" },
  { 2, "tick K" },
  { 1, "collect" },
  { 1, "switch" },
  { 10, "edit" },
  { 2, "edit broken" },
  { 1, "edit ring" },
  { 1, "write game " .. catalog.FALLBACK },
  { 3, "delete P F" },
  { 7, "add L" },
  { 6, "remove L" },
  { 4, "set M" },
  { 1, "add bad_patch:b.json" },
  { 1, "define second T" },
  { 2, "repair" },
  { 5, "compare N" },
}

local TAKES_AWAY = { unload = true, destroy = true, delete = true, remove = true, set = true }

--- Each script does without some kinds of step, so that the others come more often in a row. In
--- some nothing is taken away, and then no resource may ever lose its data.
local function new_deck()
  local deck, is_gentle = {}, random(5) == 1
  for _, weight in ipairs(WEIGHTS) do
    local step = weight[2]:match("%a+")
    local is_left_out = (weight[1] < 5 and random(3) == 1) or (is_gentle and TAKES_AWAY[step])
    for _ = 1, is_left_out and 0 or weight[1] do
      deck[#deck + 1] = weight[2]
    end
  end
  return deck
end

local function random_line(deck)
  local form = pick(deck)
  if form:find("^edit") then
    return write(pick(SOURCES), pick(FILES), form:match(" (.*)"))
  end
  return (form:gsub("%u", function(letter)
    return WORDS[letter]()
  end))
end

--- `mode` is the words for the manager's options that the caller decides.
return function(seed, length, mode)
  state = seed * 7919 % 2147483646 + 1
  local lines = {}
  local function add(line)
    lines[#lines + 1] = line
  end
  local function write_game()
    for _, name in ipairs(FILES) do
      add(name ~= "m7.node" and write("game", name) or write("mod", name))
    end
    add("add extra")
  end

  local frame_time = mode:find("background") and 0 or pick { 0, 0, 100 }
  local fallback = pick { "", " fallback=" .. catalog.FALLBACK }
  local ttl = pick { 0, 5, 30 }
  add(("start %s frame_time=%d orphan_ttl=%d%s"):format(mode, frame_time, ttl, fallback))
  write_game()
  for _ = 1, 8 do
    add(write(SOURCES[3 + random(#SOURCES - 3)], pick(FILES)))
  end
  local deck = new_deck()
  for _ = 1, length do
    add(random_line(deck))
  end
  -- With everything back, nothing has a reason left to differ from a fresh load.
  write_game()
  add("add mod")
  add("compare")
  return lines
end
