-- How a manager is set up: its types, and the layers that can be added to it and removed again.
-- The manager under test and the fresh one that it is compared with are both made here.
local catalog = require("spec.core.model_changes.catalog")
local resman = require("resman")
local settle = require("spec.support.settle")

local setup = {}

setup.MOD_SCRIPTS = {
  mod = [[
    local mod = ...
    mod:register("extra", definitions.extra)
    mod:patch("a.json", function(data) data.edition = data.edition .. "+mod" end)]],
  tweak = [[
    local mod = ...
    mod:register("node", definitions.wrapper)
    mod:patch("n2.node", function(data) data.edition = data.edition .. "+tweak" end)]],
}

--- What a loaded handle shows, in a form that `==` compares.
function setup.shown(handle)
  if handle.type == "imageset" then
    local frame = handle:frame(1)
    return table.concat({ frame.image:pixel(frame.x, frame.y) }, ",")
  end
  return handle.value
end

-- The ways in which a file can need a name. Each gives a handle, or else what it found out.
local NEEDS = {}

for _, method in ipairs { "get", "request" } do
  NEEDS[method] = function(ctx, name)
    return catalog.ask(ctx, method, name)
  end
end

function NEEDS.try(ctx, name)
  return catalog.ask(ctx, "try", name) or "nothing"
end

function NEEDS.infer(ctx, name)
  return ctx:get(name)
end

function NEEDS.guess(ctx, name)
  return ctx:try(name) or "nothing"
end

function NEEDS.read(ctx, name)
  return ctx:json(name).edition
end

function NEEDS.exists(ctx, name)
  return tostring(ctx:exists(name))
end

--- A value tells all that it was made from: the `edition` of its file, the loaders that wrapped it,
--- and its `parts`. A part has `how` and `name`, and `seen`, which is what it was at the time. That
--- of a dependency also has the `handle` and its `version`.
local function load_node(ctx, name)
  local file, parts = ctx:json(name), {}
  for index, need in ipairs(file.needs) do
    local how, needed = need:match("^(.-):(.*)$")
    parts[index] = { how = how, name = needed, seen = NEEDS[how](ctx, needed) }
    ctx:yield()
  end
  for _, part in ipairs(parts) do
    if type(part.seen) ~= "string" then
      part.handle, part.seen = part.seen, setup.shown(part.seen)
      part.version = part.handle.version
    end
  end
  ctx:size(100 * (1 + #parts))
  return { name = name, edition = file.edition, wraps = 0, parts = parts }
end

local function wrap_node(ctx)
  local inner = ctx:next()
  inner.is_wrapped = true
  local wraps = inner.wraps + 1
  return { name = inner.name, edition = inner.edition, wraps = wraps, parts = inner.parts }
end

local function definitions_for(ledger)
  local function definition(extension, load)
    return {
      extensions = { extension },
      load = function(ctx, name)
        return ledger.load(load, ctx, name)
      end,
      unload = ledger.unloaded,
    }
  end
  return {
    node = definition("node", load_node),
    extra = definition("extra", load_node),
    wrapper = definition("node", wrap_node),
  }
end

-- For each kind of patch, its function and its options.
local PATCHES = {
  patch = {
    function(data)
      data.edition = data.edition .. "+patch"
    end,
  },
  bad_patch = {
    function()
      error("a bad patch")
    end,
  },
  text_patch = {
    function(text)
      return text:gsub('"edition": *"', "%0text+")
    end,
    { as = "text" },
  },
  image_patch = {
    function(image)
      local red, green, blue = image:pixel(0, 0)
      image:set_pixel(0, 0, green, blue, red)
    end,
    { as = "image" },
  },
}

--- Returns the function that removes each.
local function set_mods(rm, definitions, paths, layers)
  local sources, undos = {}, {}
  for i, layer in ipairs(layers) do
    sources[i] = paths[layer]
  end
  local mods = rm:set_mods(sources, { env = { definitions = definitions } })
  for i, layer in ipairs(layers) do
    undos[layer] = assert(mods[i]).unload
  end
  return undos
end

local function add_layer(rm, definitions, paths, layer)
  local patch, name = layer:match("^(.*patch):(.*)$")
  if patch then
    return rm:patch(name, PATCHES[patch][1], PATCHES[patch][2])
  elseif definitions[layer] then
    return rm:register(layer == "wrapper" and "node" or layer, definitions[layer])
  elseif setup.MOD_SCRIPTS[layer] then
    local mod = assert(rm:load_mod(paths[layer], { env = { definitions = definitions } }))
    return function()
      mod:unload()
    end
  end
  assert(rm:mount(paths[layer]))
  return function()
    assert(rm:unmount(paths[layer]))
  end
end

--- Returns a manager over the game's folder, and a function that adds a layer to it and returns the
--- function that removes it. A third result sets a list of the layers that are mods.
--- Each load goes through the ledger's `load`, and ends in `unloaded`.
function setup.manager(options, paths, ledger)
  local rm, definitions = resman.new(options), definitions_for(ledger)
  settle.before_updates(rm)
  assert(rm:mount(paths.game))
  rm:register("node", definitions.node)
  return rm,
    function(layer)
      return add_layer(rm, definitions, paths, layer)
    end,
    function(layers)
      return set_mods(rm, definitions, paths, layers)
    end
end

return setup
