-- `resman view`
local Viewer = require("resman.cli.viewer")
local console = require("resman.cli.console")
local names = require("resman.support.names")
local sources = require("resman.cli.sources")
local system = require("resman.core").system

---The last word is a NAME if the sources before it have such a resource, or if it is not on disk.
---@param rm resman.Manager
---@param args table
---@return string? name
local function mount_sources(rm, args)
  local last = args.sources[2] and table.remove(args.sources)
  sources.mount(rm, args.sources, args.key_file)
  if not last then
    return nil
  end
  local is_there, problem = rm:which(last)
  if system.exists(last) and not (is_there and rm:_infer_type(last)) then
    sources.mount(rm, { last }, args.key_file)
    return nil
  end
  -- An id may be defined by a script that is still to run.
  console.need(is_there or names.is_id(last), problem)
  return last
end

---@param run resman.Run
---@return integer status
return function(run)
  local viewer
  local rm = sources.new_manager(run, function(level, message)
    run.console:complain(level .. ": " .. message)
    if viewer then
      viewer.message = message
    end
  end)
  local name = mount_sources(rm, run.args)
  rm:configure({ watch = true })
  local has_window, gfx = pcall(require("resman.sdl").attach, rm, {
    title = "resman view",
    width = Viewer.WIDTH,
    height = Viewer.HEIGHT,
    resizable = true,
    filter = "nearest",
  })
  console.need(has_window, tostring(gfx))
  sources.run_scripts(rm, run.args.require)

  viewer = Viewer.new(rm, gfx, name)
  local dt = 0
  while not viewer.is_closed do
    for event, a, b, c, d in gfx.poll() do
      viewer:on_event(event, a, b, c, d)
    end
    rm:update()
    viewer:draw(dt)
    dt = gfx.present()
  end
  gfx.close()
  return 0
end
