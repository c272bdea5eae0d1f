-- `rm.assets`: the mounted folders as tables, whose fields are the values of their files.
--
-- A folder's table holds only its sub-folders, so that any file name can be a key; the rest of what
-- is known of it is in a `resman.AssetFolder`. All of it hangs off the manager, and goes with it.
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local names = require("resman.support.names")

local assets = {}

---@class resman.AssetListing
---@field folders table<string, boolean>
---@field files table<string, true>
---@field stems table<string, string[]> the files of each stem

---@class resman.AssetFolder
---@field prefix string its name and a slash, or "" for the root
---@field fields table what users see
---@field handles table borrowed, by key
---@field listing resman.AssetListing?

---@class resman.AssetTree
---@field rm resman.Manager
---@field folders table<string, resman.AssetFolder> by prefix

local PICTURE_TYPES = { image = true, texture = true }

---@param tree resman.AssetTree
---@param folder resman.AssetFolder
---@return resman.AssetListing
local function list(tree, folder)
  local files, folders, code = tree.rm._core.entries(folder.prefix)
  if not files then
    failure.raise(folders, code)
  end
  ---@cast files -nil
  local stems = {}
  for file in pairs(files) do
    local stem = file:match("^(.+)%.") or file
    stems[stem] = stems[stem] or {}
    table.insert(stems[stem], file)
  end
  folder.listing = { folders = folders, files = files, stems = stems }
  return folder.listing
end

---@param listing resman.AssetListing
---@return string[]
local function sorted_keys(listing)
  local keys = {}
  for name in pairs(listing.folders) do
    keys[#keys + 1] = not names.is_hidden(name) and name or nil
  end
  for stem in pairs(listing.stems) do
    if listing.folders[stem] == nil and not names.is_hidden(stem) then
      keys[#keys + 1] = stem
    end
  end
  table.sort(keys)
  return keys
end

---Those of `files` that exist and have a type. Spellings that lead to one file count once.
---@param rm resman.Manager
---@param folder resman.AssetFolder
---@param files string[]
---@return { file: string, type: string }[]
local function typed(rm, folder, files)
  local found, seen = {}, {}
  for _, file in ipairs(files) do
    local mount, spelling, code = rm._core.find_file(folder.prefix .. file)
    if not mount and code ~= "not_found" then
      failure.raise(spelling, code)
    elseif mount and not seen[spelling] then
      seen[spelling] = true
      local type_name = rm:_asset_type(folder.prefix .. file)
      found[#found + 1] = type_name and { file = file, type = type_name } or nil
    end
  end
  return found
end

---The file that a key means, if any: its exact name first, then its stem.
---@param rm resman.Manager
---@param folder resman.AssetFolder
---@param listing resman.AssetListing
---@param key string
---@return { file: string, type: string }?
local function choose(rm, folder, listing, key)
  local is_exact = listing.files[key] or key:find("[/|]")
  local exact = is_exact and typed(rm, folder, { key })[1]
  if exact then
    return exact
  end
  local candidates, others, files = typed(rm, folder, listing.stems[key] or {}), {}, {}
  for i, candidate in ipairs(candidates) do
    files[i] = candidate.file
    others[#others + 1] = not PICTURE_TYPES[candidate.type] and candidate or nil
  end
  if #candidates <= 1 then
    return candidates[1]
  elseif #others == 1 and others[1].type == "sprite" then
    return others[1]
  end
  table.sort(files)
  local message = "asset '%s%s' could be %s; give the whole file name, as in [%q]"
  failure.raise(
    message:format(folder.prefix, key, table.concat(files, " or "), files[1]),
    "invalid"
  )
end

---@param folder resman.AssetFolder
---@param listing resman.AssetListing
---@param key string
local function raise_missing(folder, listing, key)
  local name = folder.prefix .. key
  local file = listing.files[key] and key or (listing.stems[key] or {})[1]
  if file then
    local message = "asset '%s': no type is registered for %s%s"
    failure.raise(message:format(name, folder.prefix, file), "invalid")
  end
  local known = sorted_keys(listing)
  for other in pairs(key:find(".", 1, true) and listing.files or {}) do
    known[#known + 1] = other
  end
  local nearest = check.nearest(key, known)
  local hint = nearest and ("; did you mean '%s'?"):format(nearest) or ""
  failure.raise(("asset '%s' not found%s"):format(name, hint), "not_found")
end

local open_folder

---Finds a key in a listing of the folder, and remembers it. False if it is not there.
---@param tree resman.AssetTree
---@param folder resman.AssetFolder
---@param listing resman.AssetListing
---@param key string|number
---@return boolean
local function learn(tree, folder, listing, key)
  local rm, text = tree.rm, type(key) == "number" and ("%.14g"):format(key) or key
  ---@cast text string
  if listing.folders[text] ~= nil then
    rawset(folder.fields, key, open_folder(tree, folder.prefix .. text .. "/").fields)
    return true
  end
  local chosen = choose(rm, folder, listing, text)
  if not chosen then
    return false
  end
  local handle = failure.unwrap(rm:create(chosen.type, names.literal(folder.prefix .. chosen.file)))
  folder.handles[key] = rm._core.borrow(handle)
  handle:release()
  return true
end

---@param tree resman.AssetTree
---@param prefix string
---@return resman.AssetFolder
function open_folder(tree, prefix)
  if tree.folders[prefix] then
    return tree.folders[prefix]
  end
  local folder = { prefix = prefix, fields = {}, handles = {} }

  local function on_miss(fields, key)
    if type(key) ~= "string" and (type(key) ~= "number" or key ~= key) then
      check.misuse("an asset's key must be a string or a number, not %s", tostring(key))
    end
    -- The listing is read again before giving up, since the file may be new.
    if not (folder.listing and learn(tree, folder, folder.listing, key)) then
      local listing = list(tree, folder)
      if not learn(tree, folder, listing, key) then
        raise_missing(folder, listing, tostring(key))
      end
    end
    return fields[key]
  end

  setmetatable(folder.fields, {
    __index = tree.rm._core.value_index(folder.handles, on_miss),
    __call = function()
      return sorted_keys(list(tree, folder))
    end,
    __newindex = function(_, key)
      check.misuse("cannot set asset '%s%s': assets are read-only", prefix, tostring(key))
    end,
  })
  tree.folders[prefix] = folder
  return folder
end

---@param t table
local function empty(t)
  for key in next, t do
    rawset(t, key, nil)
  end
end

---The root of a manager's tree, and a function that makes its folders look at the files anew.
---@param rm resman.Manager
---@return table root
---@return fun() forget
function assets.new(rm)
  local tree = { rm = rm, folders = {} }
  local function forget()
    for _, folder in pairs(tree.folders) do
      empty(folder.fields)
      empty(folder.handles)
      folder.listing = nil
    end
  end
  return open_folder(tree, "").fields, forget
end

return assets
