-- Loads a game's data as the game would, to learn which atlases it asks for and what needs what.
local Graph = require("resman.offline.graph")
local levels_of = require("resman.offline.levels")
local names = require("resman.support.names")

---@class resman.Survey
---@field grids table<string, table<string, true>> by file; each is "width,height,margin,spacing"
---@field needs table<string, string[]> by file

local BATCH = 32 -- enough to keep the workers busy
local BUDGET = 256 * 1024 * 1024
local REFERS_TO_NOTHING = { blob = true, image = true, text = true }

---@class resman.Surveyor: resman.Survey
---@field rm resman.Manager
---@field graph resman.Graph
---@field visited table<string, true> by id

---@param surveyor resman.Surveyor
---@param resource { type: string, name: string, id: string, state: string }
local function note_grid(surveyor, resource)
  local grid = resource.type == "image" and resource.id:match("{grid={(%d+,%d+,%d+,%d+)}}$")
  local file = grid and resource.state == "loaded" and surveyor.graph:file_of(resource.name)
  if file then
    surveyor.grids[file] = surveyor.grids[file] or {}
    surveyor.grids[file][grid] = true
  end
end

---Goes by what has loaded, since how far a failing load gets is a matter of timing.
---@param surveyor resman.Surveyor
---@param handle resman.Handle
local function note_grids(surveyor, handle)
  if handle.state == "loaded" and not surveyor.visited[handle.id] then
    surveyor.visited[handle.id] = true
    note_grid(surveyor, handle)
    for _, dependency in ipairs(handle:dependencies()) do
      note_grids(surveyor, dependency)
    end
  end
end

---Data that fails to load is packed as it is, but a failure that might not recur must not shape
---the pack.
---@param message string?
---@param code string?
---@return boolean
local function is_mishap(message, code)
  return code == "io" or code == "limit" and tostring(message):find("out of memory") ~= nil
end

---@param surveyor resman.Surveyor
---@param batch string[]
---@return string? message if the machine failed, rather than the data
---@return string? code
local function load_batch(surveyor, batch)
  local rm, handles = surveyor.rm, {}
  for _, name in ipairs(batch) do
    -- An id may name a type or params that only the game knows.
    local is_known, handle, message, code = pcall(rm.create, rm, name)
    if is_mishap(message, code) then
      return message, code
    elseif is_known and handle and REFERS_TO_NOTHING[handle.type] and not names.is_id(name) then
      handle:release()
    elseif is_known and handle then
      handle:request()
      handles[#handles + 1] = handle
    end
  end
  rm:wait()
  for i = 1, #handles do
    for _, map in ipairs(levels_of(rm, handles[i])) do
      map:request()
      handles[#handles + 1] = map
    end
  end
  rm:wait()
  for _, handle in ipairs(handles) do
    local message, code = rm._core.error(handle)
    if is_mishap(message, code) then
      return message, code
    elseif handle.state == "loaded" then
      note_grids(surveyor, handle)
      surveyor.graph:add(handle)
    end
  end
  for _, handle in ipairs(handles) do
    handle:release()
  end
end

---@param rm resman.Manager
---@param files string[]
---@return string[]
local function requests_for(rm, files)
  local requests = {}
  for i, name in ipairs(files) do
    requests[i] = names.literal(name)
  end
  for _, id in ipairs(rm:_list_ids()) do
    if rm:_id_has_params(id) then
      requests[#requests + 1] = "@" .. id
    end
  end
  return requests
end

---@param rm resman.Manager whatever it has loaded counts too
---@param files string[]
---@param on_progress fun(stage: "scan", done: integer, total: integer)
---@return resman.Survey? survey
---@return string? message
---@return string? code
return function(rm, files, on_progress)
  local surveyor = { rm = rm, graph = Graph.new(rm), visited = {}, grids = {}, needs = {} }
  rm:wait()
  for _, resource in ipairs(rm:resources()) do
    note_grid(surveyor, resource)
  end
  rm:configure({ budget = BUDGET })

  local requests, batch = requests_for(rm, files), {}
  for i, request in ipairs(requests) do
    batch[#batch + 1] = request
    if #batch == BATCH or i == #requests then
      local message, code = load_batch(surveyor, batch)
      if message then
        return nil, message, code
      end
      batch = {}
      on_progress("scan", i, #requests)
    end
  end
  rm:collect()
  for _, name in ipairs(files) do
    surveyor.needs[name] = surveyor.graph:needs(name)
  end
  return surveyor
end
