-- Scratch folders, removed when the spec that made them is over.
local cleanup = require("spec.support.cleanup")
local lfs = require("lfs")
local native = require("spec.native")
local read = require("spec.support.read")
local settle = require("spec.support.settle")
local skip = require("spec.support.skip")

local TEMPORARY = skip.ON_WINDOWS and os.getenv("TEMP"):gsub("\\", "/")
  or os.getenv("TMPDIR")
  or "/tmp"

local Folder = {}
Folder.__index = Folder

local function remove(path)
  if lfs.symlinkattributes(path, "mode") == "directory" then
    for entry in lfs.dir(path) do
      if entry ~= "." and entry ~= ".." then
        remove(path .. "/" .. entry)
      end
    end
    lfs.rmdir(path)
  else
    os.remove(path)
  end
end

local function copy(from, to)
  if lfs.attributes(from, "mode") == "directory" then
    lfs.mkdir(to)
    for entry in lfs.dir(from) do
      if entry ~= "." and entry ~= ".." then
        copy(from .. "/" .. entry, to .. "/" .. entry)
      end
    end
  else
    local source, target = assert(io.open(from, "rb")), assert(io.open(to, "wb"))
    assert(target:write(source:read("*a")))
    source:close()
    assert(target:close())
  end
end

--- The path of `name` in the folder.
function Folder:file(name)
  return self.path .. "/" .. name
end

function Folder:mkdir(name)
  settle.edits = settle.edits + 1
  local path = self.path
  for part in name:gmatch("[^/]+") do
    path = path .. "/" .. part
    lfs.mkdir(path)
  end
  return path
end

--- Writes a file, and the folders above it. Each write is dated a second after the one before, so
--- that a change shows however coarse the file system's clock is.
function Folder:write(name, bytes)
  if name:find('[%c<>:"|?*]') then
    skip.on_windows("Windows allows no such name")
  end
  self:mkdir(name:match("^(.*)/") or "")
  local file = assert(io.open(self:file(name), "wb"))
  assert(file:write(bytes))
  assert(file:close())
  self.time = self.time + 1
  assert(lfs.touch(self:file(name), self.time, self.time))
  return self:file(name)
end

function Folder:read(name)
  return read(self:file(name))
end

--- Removes a file or a folder; without a name, the whole scratch folder.
function Folder:remove(name)
  settle.edits = settle.edits + 1
  remove(name and self:file(name) or self.path)
end

function Folder:rename(from, to)
  settle.edits = settle.edits + 1
  assert((native.replace or os.rename)(self:file(from), self:file(to)))
end

--- Copies the file or folder at a path to `name`, or into the scratch folder itself.
function Folder:copy(path, name)
  copy(path, name and self:file(name) or self.path)
end

function Folder:link(name, target)
  skip.on_windows("wine cannot make symbolic links")
  assert(lfs.link(target, self:file(name), true))
end

--- A new folder with `files`, a table from name to content.
return function(files)
  local path = native.mkdtemp(TEMPORARY .. "/resman-XXXXXX")
  local folder = setmetatable({ path = path, time = os.time() - 86400 }, Folder)
  cleanup.defer(function()
    folder:remove()
  end)
  for name, bytes in pairs(files or {}) do
    folder:write(name, bytes)
  end
  return folder
end
