-- A game with one image, one sprite and one JSON file, and a way to write mods for it.
local json = require("resman.offline.json")
local support = require("spec.support")

local rig = {}

rig.SPRITE = [[
<sprite>
  <imageset name="base" src="a.png" width="2" height="2"/>
  <action name="stand" imageset="base">
    <animation><frame index="0" delay="100"/><frame index="1" delay="100"/></animation>
  </action>
</sprite>]]

-- Small, so that an endless loop ends soon. Only for specs of that: slow calls count for more.
rig.LIMITS = { mod_instructions = 200000, mod_bytes = 2 * 1024 * 1024 }

---Returns the manager and its world, which has `mod(script or files [, env])` for `load_mod`,
---`out`, a table that such a mod sees as a global, and `mods`, the folder that they are written to.
function rig.game(files, options)
  local all = {
    ["a.png"] = support.png(4, 2, { 255, 0, 0, 255 }),
    ["a.xml"] = rig.SPRITE,
    ["a.json"] = '{ "n": 1 }',
    ["a.thing"] = "thing",
  }
  for name, bytes in pairs(files or {}) do
    all[name] = bytes
  end
  local rm, world = support.manager(all, options)
  local count = 0
  world.mods, world.out = support.folder({}), {}
  function world.mod(content, env)
    count = count + 1
    local id = "m" .. count
    world.mods:mkdir(id)
    content = type(content) == "string" and { ["mod.lua"] = "local mod = ... " .. content }
      or content
    for name, bytes in pairs(content) do
      world.mods:write(id .. "/" .. name, bytes)
    end
    env = env or {}
    env.out = world.out
    return rm:load_mod(world.mods:file(id), { env = env })
  end

  ---Writes a mod with that manifest, and returns its source.
  function world.make(name, manifest, script, others)
    world.mods:write(name .. "/mod.json", next(manifest) and json.encode(manifest) or "{}")
    if script then
      world.mods:write(name .. "/mod.lua", "local mod = ... " .. script)
    end
    for file, bytes in pairs(others or {}) do
      world.mods:write(name .. "/" .. file, bytes)
    end
    return world.mods:file(name)
  end

  ---`set_mods` for the names of mods that were written so.
  function world.set(names, settings)
    local sources = {}
    for i, name in ipairs(names) do
      sources[i] = world.mods:file(name)
    end
    settings = settings or {}
    settings.env = { out = world.out }
    return rm:set_mods(sources, settings)
  end
  return rm, world
end

function rig.ids(mods)
  local list = {}
  for i, mod in ipairs(mods) do
    list[i] = mod.id
  end
  return list
end

---Checks the three results of a failure.
function rig.fails(code, text, result, message, actual)
  assert(result == nil, "it did not fail")
  assert(actual == code, ("expected %s, got %s: %s"):format(code, actual, message))
  assert(message:find(text, 1, true), ("'%s' is not in: %s"):format(text, message))
end

---Checks that a call raises with `text` in its message.
function rig.raises(text, ...)
  local ok, message = pcall(...)
  assert(not ok, "it did not raise")
  assert(message:find(text, 1, true), ("'%s' is not in: %s"):format(text, message))
end

return rig
