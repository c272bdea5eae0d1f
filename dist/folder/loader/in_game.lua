-- Loads the module from a LÖVE game's own files. No system can load one from inside a .love file or
-- a fused executable, so there it is first copied to the save folder.
local system = require("resman.loader.system")

-- The dot hides it from the game's groups and packs.
local COPIES = ".resman"

-- LÖVE fails to make a folder that another process makes at the same moment, once for each level.
local ATTEMPTS = 8

---A copy gets its name only once it is whole, so a game that starts meanwhile never sees a part. If
---that game is the quicker, the renaming may fail, and its copy serves both.
---@param filesystem table
---@param name string
---@param bytes string
---@return string? problem
local function write_copy(filesystem, name, bytes)
  local draft = ("%s.%d-%p.tmp"):format(name, system.process_id(), {})
  filesystem.createDirectory(COPIES)
  local is_written, problem = filesystem.write(draft, bytes)
  local save_folder = filesystem.getSaveDirectory() .. "/"
  if not (is_written and system.rename(save_folder .. draft, save_folder .. name)) then
    filesystem.remove(draft)
  end
  return problem
end

---@param filesystem table
---@param file string
---@return string? path of a copy on the disk
---@return string? problem
local function copy_out(filesystem, file)
  local data, bytes = require("love.data"), assert(filesystem.read(file))
  local hash = data.encode("string", "hex", data.hash("sha256", bytes))
  local name = COPIES .. "/" .. hash .. file:match("%.%w+$")
  local problem
  for _ = 1, ATTEMPTS do
    -- The bytes are compared, since loading a damaged copy would crash the game at every start.
    if filesystem.read(name) == bytes then
      return filesystem.getRealDirectory(name) .. "/" .. name
    end
    problem = write_copy(filesystem, name, bytes)
  end
  local message = "it cannot be copied to %s/%s (%s)"
  return nil, message:format(filesystem.getSaveDirectory(), COPIES, problem or "it is in use")
end

---@param filesystem table LÖVE's
---@param file string the module's name in the game
---@return function? open
---@return string? problem
return function(filesystem, file)
  local open = system.open_module(filesystem.getRealDirectory(file) .. "/" .. file)
  if open then
    return open
  end
  local path, problem = copy_out(filesystem, file)
  if not path then
    return nil, problem
  end
  return system.open_module(path)
end
