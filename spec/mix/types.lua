-- The game's own types, and a digest that tells whether two resources have the same data.
local json = require("resman.offline.json")
local native = require("spec.native")
local support = require("spec.support")

local types = {}

--- Blocks until the resource has loaded, and raises if that fails.
function types.digest(handle)
  if handle.type == "image" then
    return ("%.0f"):format(support.image_crc(handle))
  elseif handle.type == "sprite" then
    local parts = {}
    for _, action in ipairs({ "stand", "walk" }) do
      for _, step in ipairs(handle:steps(action)) do
        parts[#parts + 1] = step.image and ("%.0f"):format(support.frame_crc(step))
          or tostring(step.data)
      end
    end
    return table.concat(parts, " ")
  elseif handle.type == "room" then
    return handle.value.digest
  elseif handle.type == "mesh" then
    return ("%.0f"):format(native.crc32(table.concat(handle.value, " ")))
  end
  local value = handle.value
  local picture = value.picture and types.digest(value.picture)
  return json.encode({ value.n, #value.list, value.items or "", picture }):gsub("%s+", " ")
end

local function parse_mesh(text)
  local numbers = {}
  for word in assert(text:match("^(.*)end$"), "the mesh is cut short"):gmatch("%d+") do
    numbers[#numbers + 1] = tonumber(word)
  end
  return numbers
end

local LOADERS = {}

function LOADERS.mesh(ctx, name)
  return ctx:work(parse_mesh, ctx:text(name))
end

function LOADERS.box(ctx, name)
  local header, picture = assert(ctx:read(name):match("^(.-)\n(.*)$"))
  local value = assert(ctx:decode("json", header))
  value.picture = assert(ctx:decode("image", picture))
  return value
end

--- Its digest is made as it loads, so it is out of date if a reload of a dependency passes it by.
function LOADERS.room(ctx, name)
  local file, parts = ctx:json(name), {}
  for i, need in ipairs(file.needs) do
    parts[i] = ctx:request(need)
  end
  for i, part in ipairs(parts) do
    parts[i] = types.digest(part)
    ctx:yield()
  end
  parts[#parts + 1] = file.door .. " " .. table.concat(ctx:list("notes/*.txt"), " ")
  return { digest = table.concat(parts, "; "), door = ctx:link(file.door) }
end

--- Ends only when it is cancelled.
function LOADERS.spin(ctx)
  return ctx:work(function()
    while true do
      local _ = {}
    end
  end)
end

function types.register(rm)
  for _, name in ipairs({ "mesh", "box", "room", "spin" }) do
    rm:register(name, { extensions = { name }, load = LOADERS[name] })
  end
end

return types
