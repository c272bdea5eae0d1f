-- Finds the names that match a pattern: `*` within one part of a name, `**/` for any folders.
-- As in a shell, a hidden name matches only a part that begins by spelling what hides it.
local names = require("resman.support.names")

local glob = {}

local ANY_FOLDERS = {}
local SLASH = ("/"):byte()

---@param text string
---@param separator string one punctuation character
---@return string[]
local function split(text, separator)
  local pieces = {}
  for piece in (text .. separator):gmatch(("([^%%%s]*)%%%s"):format(separator, separator)) do
    pieces[#pieces + 1] = piece
  end
  return pieces
end

---A pattern's parts, each ANY_FOLDERS or the pieces of text between its stars.
---@param pattern string
---@return string[][]
local function compile(pattern)
  local parts = {}
  for i, part in ipairs(split(pattern, "/")) do
    parts[i] = part == "**" and ANY_FOLDERS or split(part, "*")
  end
  if parts[#parts] == ANY_FOLDERS then
    parts[#parts + 1] = split("*", "*")
  end
  return parts
end

---The first place where a piece fits leaves most room for the rest, so this never backtracks.
---@param pieces string[]
---@param name string
---@return boolean
local function matches(pieces, name)
  local first, last = pieces[1], pieces[#pieces]
  if #pieces == 1 then
    return name == first
  elseif name:sub(1, #first) ~= first or names.is_hidden(name) and not names.is_hidden(first) then
    return false
  end
  local taken = #first
  for i = 2, #pieces - 1 do
    local _, finish = name:find(pieces[i], taken + 1, true)
    if not finish then
      return false
    end
    taken = finish
  end
  return #name - #last >= taken and name:sub(#name - #last + 1) == last
end

---Adds a place in the pattern to a set of them, with those that an empty `**/` leads on to.
---@param parts string[][]
---@param places table<integer, true>
---@param place integer
local function reach(parts, places, place)
  while not places[place] do
    places[place] = true
    if parts[place] == ANY_FOLDERS then
      place = place + 1
    end
  end
end

---The places in the pattern after entering a folder, or nil if nothing in it can match.
---@param parts string[][]
---@param places table<integer, true>
---@param folder string
---@param is_loop boolean it is one of the folders that hold it
---@return table<integer, true>?
local function enter(parts, places, folder, is_loop)
  local inside = {}
  for place in pairs(places) do
    if parts[place] == ANY_FOLDERS then
      if not is_loop and not names.is_hidden(folder) then
        reach(parts, inside, place)
      end
    elseif place < #parts and matches(parts[place], folder) then
      reach(parts, inside, place + 1)
    end
  end
  return next(inside) and inside or nil
end

---As `core.sorted_entries`; a running load then reloads when they change.
---@param core resman.Core
---@param prefix string
---@param mount? integer
local function watched_entries(core, prefix, mount)
  local is_watched, message, code = core.watch_folder(prefix)
  if not is_watched then
    return nil, message, code
  end
  return core.sorted_entries(prefix, mount)
end

---Returns a function that tells whether a name matches a normalised pattern.
---@param pattern string
---@return fun(name: string): boolean
function glob.matcher(pattern)
  local parts, start = compile(pattern), {}
  reach(parts, start, 1)
  return function(name)
    local places = start ---@type table<integer, true>?
    for folder in name:gmatch("([^/]*)/") do
      places = places and enter(parts, places, folder, false)
    end
    return places ~= nil and places[#parts] == true and matches(parts[#parts], name:match("[^/]*$"))
  end
end

---@class resman.GlobOptions
---@field mount? integer look only in this one
---@field folds? boolean letter case does not count
---@field only_first? boolean stop at a match

---The sorted names of the files that match a normalised pattern. It reads each folder once, and
---only those in which something could match.
---@param core resman.Core
---@param pattern string
---@param options? resman.GlobOptions
---@return string[]? names
---@return string? message
---@return string? code
function glob.list(core, pattern, options)
  options = options or {}
  local fold = options.folds and core.fold
  local parts, found = compile(fold and fold(pattern) or pattern), {}

  local function walk(prefix, places)
    local entries, folders, code = watched_entries(core, prefix, options.mount)
    if not entries then
      return nil, folders, code
    end
    local file_part = places[#parts] and parts[#parts]
    for _, entry in ipairs(entries) do
      if options.only_first and found[1] then
        break
      elseif entry:byte(-1) == SLASH then
        local folder = entry:sub(1, -2)
        local inside = enter(
          parts,
          places,
          fold and not names.is_hidden(folder) and fold(folder) or folder,
          not folders[folder]
        )
        if inside then
          local ok, message, why = walk(prefix .. entry, inside)
          if not ok then
            return nil, message, why
          end
        end
      elseif file_part and matches(file_part, fold and fold(entry) or entry) then
        found[#found + 1] = prefix .. entry
      end
    end
    return found
  end

  local start = {}
  reach(parts, start, 1)
  return walk("", start)
end

return glob
