-- The files of the mix: a game and four mods. Each can be saved in a new edition, or broken.
local support = require("spec.support")

local world = {}

world.MODS = { "base", "hat", "wrap", "zip" }

local ROOMS = 4

local function picture(edition)
  local side = edition % 5 == 0 and 256 or 16
  return support.png(side, side, { edition % 256, 200, 200, 255 })
end

local function sprite(edition)
  return ([[<sprite><imageset name="s" src="%d.png|W:#%06x" width="8" height="8"/>
    <action name="stand" imageset="s"><animation><mark/><frame index="%d" delay="50"/></animation>
    </action><include file="shared.xml"/></sprite>]]):format(
    edition % 3 + 1,
    edition,
    edition % 4
  )
end

local function included(edition)
  return ([[<sprite><action name="walk" imageset="s"><animation><frame index="%d" delay="50"/>
    </animation></action></sprite>]]):format(edition % 4)
end

local function data(edition)
  return ('{ "n": %d, "list": [%s0] }'):format(edition, ("1, "):rep(edition % 3 * 2000))
end

local function mesh(edition)
  return ("v %d 1 2\n"):format(edition):rep(1 + edition % 4 * 700) .. "end"
end

local function room(edition)
  local format = '{ "door": "%d.room", "needs": ["%d.xml", "%d.mesh", "%d.json", "1.box"] }'
  return format:format(edition % ROOMS + 1, edition % 3 + 1, edition % 2 + 1, edition % 5 % 2 + 1)
end

local function box(edition)
  return data(edition) .. "\n" .. picture(edition)
end

local function manifest(fields)
  return function(edition)
    return ('{ %s "version": "1.%d", "settings": { "n": %d } }'):format(
      fields,
      math.floor(edition / 99),
      edition
    )
  end
end

--- A broken script is one that fails at its end, after it has done all its work.
local function script(text)
  return function(edition, is_broken)
    local start = ("local mod = ... local n = (mod.settings.n or 0) + %d "):format(edition)
    return start .. text:gsub("END", is_broken and "error('a bad edit')" or "")
  end
end

local SCRIPTS = {
  ["base/mod.lua"] = script([[
    local items = { n }
    mod:patch("*.json", function(data, ctx) data.items = table.concat(items, ctx.name) end)
    mod:patch("1.png", function(sheet, ctx)
      sheet:paste(ctx:get("3.png"), 4, 4)
      sheet:set_pixel(0, 0, n % 256, 0, 0)
    end, { as = "image" })
    END return items]]),
  ["hat/mod.lua"] = script([[
    table.insert(mod:import("base"), n)
    mod:patch("*.mesh", function(text) return "v " .. n .. "\n" .. text end, { as = "text" })
    END]]),
  ["wrap/mod.lua"] = script([[
    local items = mod:import("base") or {}
    mod:register("mesh", { extensions = { "mesh" }, load = function(ctx)
      local function append(list, last) list[#list + 1] = last return list end
      return ctx:work(append, ctx:next(), n + #items)
    end })
    mod:register_tag("mark", function(_, b) b:event("mark", n) end)
    END]]),
}

-- For each file, what makes an edition of it. A mod's files replace the game's, but for its notes.
local MAKERS = {
  ["game/shared.xml"] = included,
  ["game/1.box"] = box,
  ["base/mod.json"] = manifest(""),
  ["base/2.json"] = data,
  ["hat/mod.json"] = manifest('"requires": { "base": "1.x" },'),
  ["hat/2.png"] = picture,
  ["hat/notes/hat.txt"] = tostring,
  ["wrap/mod.json"] = manifest('"optional": ["base"],'),
  ["wrap/2.png"] = picture,
  ["zip/mod.json"] = manifest('"conflicts": ["hat"],'),
  ["zip/1.mesh"] = mesh,
  ["zip/1.xml"] = sprite,
  ["zip/3.png"] = picture,
}

--- What a game can ask for.
world.NAMES = { "1.box", "1.png|W:#ff0000" }

for extension, kind in pairs({
  png = { picture, 3 },
  xml = { sprite, 3 },
  json = { data, 2 },
  mesh = { mesh, 2 },
  room = { room, ROOMS },
}) do
  for i = 1, kind[2] do
    MAKERS["game/" .. i .. "." .. extension] = kind[1]
    table.insert(world.NAMES, i .. "." .. extension)
  end
end
table.sort(world.NAMES)

world.FILES = {}
for _, makers in ipairs({ MAKERS, SCRIPTS }) do
  for file in pairs(makers) do
    table.insert(world.FILES, file)
  end
end
table.sort(world.FILES)

local World = {}
World.__index = World

function world.new()
  local self =
    setmetatable({ folder = support.folder(), edition = 0, zipped = {}, broken = {} }, World)
  for _, file in ipairs(world.FILES) do
    self:save(file)
  end
  return self
end

--- Saves in place, so that a worker may be reading the file meanwhile. Only the zip is replaced.
function World:save(file, is_broken)
  self.edition, self.broken[file] = self.edition + 1, is_broken
  local bytes = (SCRIPTS[file] or MAKERS[file])(self.edition, is_broken)
  if is_broken and not SCRIPTS[file] then
    bytes = bytes:sub(1, math.min(#bytes - 3, 30))
  end
  if file:find("^zip/") then
    self.zipped[file:sub(5)] = bytes
    self.folder:write("zip.new", support.zip(self.zipped))
    self.folder:rename("zip.new", "zip")
  else
    self.folder:write(file, bytes)
  end
end

function World:repair()
  for _, file in ipairs(world.FILES) do
    if self.broken[file] then
      self:save(file)
    end
  end
end

--- Adds one of the notes that rooms list, or removes it.
function World:set_note(number, is_there)
  local file = ("game/notes/%d.txt"):format(number)
  if is_there then
    self.folder:write(file, "a note")
  else
    self.folder:remove(file)
  end
end

return world
