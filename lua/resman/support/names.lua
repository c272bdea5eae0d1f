-- The parts of a name: a path or an "@id", and perhaps a suffix after "|".
local names = {}

local DOT = ("."):byte()

local ARCHIVES = { zip = true, ["7z"] = true, pack = true, pak = true, pk3 = true, love = true }

---@param name string
---@return boolean
function names.is_id(name)
  return name:sub(1, 1) == "@"
end

---The name without its suffix.
---@param name string
---@return string
function names.path(name)
  return name:match("^[^|]*")
end

---Whether a path is, or lies in, something that tools and systems leave among a game's files.
---Listings pass over it, and only its name finds it.
---@param path string normalised
---@return boolean
function names.is_hidden(path)
  return path:byte() == DOT
    or path:find("/.", 1, true) ~= nil
    or path:find("__MACOSX", 1, true) ~= nil and ("/" .. path .. "/"):find("/__MACOSX/") ~= nil
end

---Whether a file is named as archives are.
---@param path string
---@return boolean
function names.is_archive(path)
  return ARCHIVES[path:lower():match("%.([^.]*)$")] == true
end

---Spells a file's name so that it cannot be taken for an id.
---@param name string
---@return string
function names.literal(name)
  return names.is_id(name) and "/" .. name or name
end

local ON_WINDOWS = package.config:sub(1, 1) == "\\"

---A path on disk with `/` between its parts. Only on Windows may `\` have stood there.
---@param path string
---@return string
function names.with_slashes(path)
  return ON_WINDOWS and (path:gsub("\\", "/")) or path
end

return names
