-- A real manager beside its model, over a random graph of "node" files.
local Model = require("spec.core.model.model")
local clock = require("spec.support.clock")
local resman = require("resman")

local NODES = 12

local World = {}
World.__index = World

-- The same numbers on every interpreter, so that a seed names one run.
function World:random(n)
  self.seed = self.seed * 48271 % 2147483647
  return math.floor(self.seed / 64) % n + 1
end

function World:pick(list)
  return #list > 0 and list[self:random(#list)] or nil
end

function World:advance(seconds)
  self.model.now = self.model.now + seconds
  clock.advance(seconds)
end

function World:write(name, file)
  self.model.files[name] = file
  local needs = #file.needs > 0 and '"' .. table.concat(file.needs, '","') .. '"' or ""
  local text = ('{"edition":%d,"size":%d,"needs":[%s]}'):format(file.edition, file.size, needs)
  self.folder:write(name, file.broken and text:sub(1, 14) or text)
end

--- A new edition of node `index`. Most need only later nodes; a few are broken, need a missing
--- file, or may close a ring.
function World:edit(index)
  local needs = {}
  for _ = 1, index < NODES and self:random(4) - 1 or 0 do
    needs[#needs + 1] = self.names[index + self:random(NODES - index)]
  end
  local flaw = self:random(30)
  if flaw == 1 then
    needs[#needs + 1] = "missing.node"
  elseif flaw == 2 then
    needs[#needs + 1] = self.names[self:random(index)]
  end
  self.edition = self.edition + 1
  self:write(self.names[index], {
    edition = self.edition,
    size = 100 * self:random(10),
    needs = needs,
    broken = flaw == 3,
  })
end

local function node_type(world)
  return {
    extensions = { "node" },
    load = function(ctx, name)
      local value = ctx:json(name)
      value.name, value.parts = name, {}
      ctx:size(value.size)
      for _, need in ipairs(value.edition % 2 == 0 and value.needs or {}) do
        ctx:request("node", need)
      end
      for _, need in ipairs(value.needs) do
        value.parts[need] = ctx:get("node", need).value
        world.model:borrow(need)
      end
      world.alive[value] = true
      world.model.used_at[name] = nil
      world.model.idle_by[name] = world.model.now
      return value
    end,
    unload = function(value)
      if not world.alive[value] then
        world.complaint = value.name .. " was unloaded twice"
      end
      world.alive[value] = nil
    end,
  }
end

function World.new(folder, seed, threads)
  local self = setmetatable({
    seed = seed * 7919 + 1,
    folder = folder,
    edition = 0,
    names = {},
    handles = {}, -- live owning handles: { handle, name, callback }
    dead = {}, -- handles that were released or destroyed
    borrowed = {}, -- { handle, name }
    groups = {}, -- { group, members }
    callbacks = {}, -- { calls }
    alive = {}, -- the set of values that were loaded and not unloaded
    versions = {}, -- version -> the value that it stood for
  }, World)
  self.model = Model.new(self:pick({ 0, 5, 30, 30, math.huge }))
  for index = 1, NODES do
    self.names[index] = ("n%02d.node"):format(index)
  end
  for index = 1, NODES do
    self:edit(index)
  end
  clock.stop()
  self.rm = resman.new {
    folder.path,
    threads = threads,
    -- One step for each update, or all of them: anything between would hang on the real clock.
    frame_time = self:pick { 0, 0, math.huge },
    orphan_ttl = self.model.ttl,
    clock = seed % 4 == 0 and function()
      return self.model.now
    end or nil,
    log = function(level, message)
      self.complaint = level == "error" and message or self.complaint
    end,
  }
  self.rm:register("node", node_type(self))
  return self
end

return World
