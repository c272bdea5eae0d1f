-- `resman sheet`
local Graph = require("resman.offline.graph")
local console = require("resman.cli.console")
local contact = require("resman.cli.contact")
local names = require("resman.support.names")
local picture_of_map = require("resman.gfx.map_image")
local sources = require("resman.cli.sources")
local type_of_export = require("resman.cli.tiled_export")

local RENDERERS = {
  sprite = contact.render,
  atlas = contact.render,
  map = function(rm, map, args)
    return picture_of_map(rm, map, 0, args.objects)
  end,
  image = function(_, image)
    return image
  end,
}

---@param rm resman.Manager
---@param handle resman.Handle
---@return string[] names of the files that were read for it
local function files_behind(rm, handle)
  local graph = Graph.new(rm)
  graph:add(handle, "the sheet")
  local files = graph:all_needed()
  files[#files + 1] = "resources.json"
  return files
end

---@param run resman.Run
---@return integer status
return function(run)
  local rm, args = sources.open(run), run.args
  local type_name = type_of_export(rm, args.name)
  local handle = not args.level
    and console.need(rm:get(type_name or args.name, type_name and args.name))
  if not handle or handle.type == "world" then
    local world = handle or console.need(rm:get("world", args.name))
    handle = console.need(rm:get("map", names.literal(world.name), { level = args.level }))
  end
  local render = RENDERERS[handle.type]
  if not render then
    local format = "%s has the type %s; a sheet shows a sprite, an atlas, a map or an image"
    console.fail(format:format(args.name, handle.type))
  end
  sources.protect(rm, args, files_behind(rm, handle))
  local picture = console.need(render(rm, handle, args))
  console.need(picture:save(args.output))
  run.console:print(("%s: %d x %d"):format(args.output, picture:size()))
  return 0
end
