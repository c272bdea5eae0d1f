-- The names that a run plays with.
local catalog = {}

--- A sound file needs only names that come after its own, so only a flawed one closes a ring.
catalog.NAMES = {
  "n1.node",
  "n2.node",
  "x3.extra",
  "n4.node",
  "n5.node",
  "@first",
  "@second",
  "@bonus",
  "n6.node",
  "m7.node",
  "x8.extra",
  "n9.node",
  "a.json",
  "b.json",
  "c.png",
}

catalog.RANK = {}
for rank, name in ipairs(catalog.NAMES) do
  catalog.RANK[name] = rank
end

catalog.ID_TARGETS = { "n6.node", "m7.node", "x8.extra", "n9.node" }
catalog.FALLBACK = "spare.node"

--- The places that hold files, each with its resources.json. "game" is always mounted.
catalog.SOURCES = {
  game = '{ "first": { "name": "n6.node" }, "second": { "name": "n9.node" } }',
  folder = '{ "first": { "name": "n9.node" } }',
  zip = "{}",
  mod = '{ "bonus": { "name": "m7.node" }, "second": { "name": "x8.extra" } }',
  tweak = '{ "bonus": { "name": "n6.node" } }',
}

local TYPES = { node = "node", extra = "extra", json = "json", png = "imageset" }

--- Nil for an id.
function catalog.type_of(name)
  return TYPES[name:match("%.(%a+)$")]
end

--- Calls `asker[method]` for the resource of that name, with any further arguments after params.
function catalog.ask(asker, method, name, ...)
  local type = catalog.type_of(name)
  if type == "imageset" then
    return asker[method](asker, type, name, { width = 1, height = 1 }, ...)
  elseif type then
    return asker[method](asker, type, name, nil, ...)
  end
  return asker[method](asker, name, nil, ...)
end

return catalog
