-- Finding mods, and loading each after those that it requires.
local manifests = require("resman.mods.manifest")
local mods = require("resman.mods.mod")
local names = require("resman.support.names")

---@class resman.ModFailure
---@field id string
---@field source string
---@field message string
---@field code resman.Code

local order = {}

---@param rm resman.Manager
---@param id string
---@return resman.Manifest?
local function find_loaded(rm, id)
  for _, mod in ipairs(rm._mods or {}) do
    if mod.manifest.id == id then
      return mod.manifest
    end
  end
end

---@param rm resman.Manager
---@param manifest resman.Manifest
---@param env table?
---@return resman.Mod? mod
---@return string? message
---@return string? code
local function load_checked(rm, manifest, env)
  local namesake = find_loaded(rm, manifest.id)
  if namesake then
    return nil, "a mod of that id is already loaded, from " .. namesake.source, "invalid"
  end
  for _, id in ipairs(manifest.requires) do
    if id == manifest.id then
      return nil, "mod.json: it requires itself", "cycle"
    elseif not find_loaded(rm, id) then
      return nil, ("mod.json: it requires the mod %s, which is not loaded"):format(id), "not_found"
    end
  end
  for _, warning in ipairs(manifest.warnings) do
    if rm._options.strict then
      return nil, warning, "invalid"
    end
    rm:_log("warning", ("mod %s (%s): %s"):format(manifest.id, manifest.source, warning))
  end
  return mods.load(rm, manifest, env)
end

---@param manifest resman.Manifest
---@param cause string?
---@return string
local function report(manifest, cause)
  return ("cannot load the mod %s (%s): %s"):format(manifest.id, manifest.source, cause)
end

---@param rm resman.Manager
---@param source string
---@param env table?
---@return resman.Mod? mod
---@return string? message
---@return string? code
function order.load_one(rm, source, env)
  local manifest, message, code = manifests.read(rm._core, source)
  local mod
  if not message then
    mod, message, code = load_checked(rm, manifest, env)
  end
  if not mod then
    return nil, report(manifest, message), code
  end
  return mod
end

---The folders and archives in a folder that are not loaded yet, by name.
---@param rm resman.Manager
---@param folder string
---@return string[]? sources
---@return string? message
---@return string? code
local function list_sources(rm, folder)
  local core = rm._core
  local mount, message, code = core.open_mount(folder)
  if not mount then
    return nil, message, code
  end
  local files, folders, why = core.entries("", mount)
  core.close_mount(mount)
  if not files then
    return nil, folders, why
  end
  local sources, is_loaded = {}, {}
  for _, mod in ipairs(rm._mods or {}) do
    is_loaded[core.real_path(mod.manifest.source)] = true
  end
  for name in pairs(files) do
    folders[name] = names.is_archive(name) or nil
  end
  for name in pairs(folders) do
    local source = folder:gsub("/+$", "") .. "/" .. name
    if not names.is_hidden(name) and not is_loaded[core.real_path(source)] then
      sources[#sources + 1] = source
    end
  end
  table.sort(sources)
  return sources
end

---@param rm resman.Manager
---@param folder string
---@param env table?
---@return resman.Mod[]? loaded
---@return resman.ModFailure[]|string|nil failures_or_message
---@return string? code
function order.load_all(rm, folder, env)
  local sources, problem, why = list_sources(rm, folder)
  if not sources then
    return nil, problem, why
  end
  local loaded, failures, found, by_id, is_decided, path = {}, {}, {}, {}, {}, {}

  local function skip(manifest, cause, code)
    if not is_decided[manifest] then
      local message = report(manifest, cause)
      is_decided[manifest] = true
      table.insert(
        failures,
        { id = manifest.id, source = manifest.source, message = message, code = code }
      )
      rm:_log("error", message)
    end
  end

  local function skip_ring(start)
    local ids = {}
    for i = start, #path do
      ids[#ids + 1] = path[i].id
    end
    local ring = table.concat(ids, " -> ") .. " -> " .. ids[1]
    for i = start, #path do
      skip(path[i], "mod.json: mods require each other: " .. ring, "cycle")
    end
  end

  local function visit(manifest)
    for i, ancestor in ipairs(path) do
      if ancestor == manifest then
        return skip_ring(i)
      end
    end
    path[#path + 1] = manifest
    for _, id in ipairs(is_decided[manifest] and {} or manifest.requires) do
      if by_id[id] and not find_loaded(rm, id) then
        visit(by_id[id])
      end
    end
    path[#path] = nil
    if not is_decided[manifest] then
      local mod, message, code = load_checked(rm, manifest, env)
      if mod then
        loaded[#loaded + 1], is_decided[manifest] = mod, true
      else
        skip(manifest, message, code)
      end
    end
  end

  for _, source in ipairs(sources) do
    local manifest, message, code = manifests.read(rm._core, source)
    if message then
      skip(manifest, message, code)
    else
      found[#found + 1], by_id[manifest.id] = manifest, by_id[manifest.id] or manifest
    end
  end
  for _, manifest in ipairs(found) do
    visit(manifest)
  end
  return loaded, failures
end

return order
