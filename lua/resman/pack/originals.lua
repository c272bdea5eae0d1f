-- An image that a source pack has only in compiled form reads as a rebuilt PNG, with other bytes.
-- This finds what it was packed from, so that a patch can still tell that it has not changed.
local manifests = require("resman.pack.manifest")

---@param core resman.Core
---@param mount integer
---@param path string
---@return table<string, resman.PackedFile>? files
---@return string? message
---@return string? code
local function packed_files(core, mount, path)
  if not core.is_pack(mount) then
    return {}
  end
  local manifest, message, code = manifests.of_mount(core, mount, path)
  if manifest then
    return manifest.files
  end
  -- A pack mounts without a list of its files, and so it can be packed without one.
  return code == "invalid" and {} or nil, message, code
end

---@param rm resman.Manager
---@param names string[]
---@return table<string, resman.PackedFile>? originals by name
---@return string? message
---@return string? code
return function(rm, names)
  local originals, by_mount = {}, {}
  for _, name in ipairs(names) do
    local mount, problem, why = rm._core.find_file(name)
    if not mount then
      return nil, problem, why
    elseif not by_mount[mount] then
      local files, message, code = packed_files(rm._core, mount, rm._mounts[mount].source)
      if not files then
        return nil, message, code
      end
      by_mount[mount] = files
    end
    local file = by_mount[mount][name]
    originals[name] = file and file.source == false and file or nil
  end
  return originals
end
