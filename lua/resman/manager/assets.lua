-- `rm.assets`: the mounted folders as tables, whose fields are the values of their files.
--
-- A folder's table holds nothing but its sub-folders, so that any file name can be a key. The rest
-- of what is known about the folder is in a `resman.AssetFolder`.
local builtin = require("resman.loading.builtin")
local check = require("resman.support.check")
local choice = require("resman.loading.choice")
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
---@field parent resman.AssetFolder?
---@field namesake string|false|nil the file in `parent` whose stem is its name, once looked for

---@class resman.AssetTree
---@field rm resman.Manager
---@field folders table<string, resman.AssetFolder> by prefix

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

---@alias resman.TypedFile { file: string, type: string }

---Those of `files` that exist and have a type. Spellings that lead to one file count once.
---@param rm resman.Manager
---@param folder resman.AssetFolder
---@param files string[]
---@param deferring boolean only the files whose every loader defers, or else only the others
---@return resman.TypedFile[]
local function typed(rm, folder, files, deferring)
  local found, unclaimed, seen = {}, {}, {}
  for _, file in ipairs(files) do
    local mount, spelling, code = rm._core.find_file(folder.prefix .. file)
    if not mount and code ~= "not_found" then
      failure.raise(spelling, code)
    elseif mount and not seen[spelling] then
      seen[spelling] = true
      local type_name, plain_type = rm:_asset_type(folder.prefix .. file)
      local defers = type_name ~= nil and plain_type == nil
      local into = type_name and found or unclaimed
      type_name = type_name or rm:_unclaimed_type(file)
      if type_name and deferring == defers then
        into[#into + 1] = { file = file, type = type_name }
      end
    end
  end
  return found[1] and found or unclaimed
end

---The one file of a stem that has a type. A file wins over those that its type is made from, as a
---sprite does over its image, and any other tie raises.
---@param rm resman.Manager
---@param folder resman.AssetFolder
---@param listing resman.AssetListing
---@param key string
---@param deferring boolean as for `typed`
---@return resman.TypedFile?
local function file_of_stem(rm, folder, listing, key, deferring)
  local candidates, files = typed(rm, folder, listing.stems[key] or {}, deferring), {}
  for i, candidate in ipairs(candidates) do
    local source, rivals = rm:_as_asset(builtin.traits(candidate.type).made_from), 0
    for _, other in ipairs(candidates) do
      rivals = rivals + (other ~= candidate and other.type ~= source and 1 or 0)
    end
    if rivals == 0 then
      return candidate
    end
    files[i] = candidate.file
  end
  if not files[1] then
    return nil
  end
  table.sort(files)
  local message = "asset '%s%s' could be %s; give the whole file name, as in [%q]"
  failure.raise(
    message:format(folder.prefix, key, table.concat(files, " or "), files[1]),
    "invalid"
  )
end

---The file that has the key as its whole name, or else as its stem. Files whose loader defers count
---only if no other does, so they neither win a key from another nor tie with it.
---@param rm resman.Manager
---@param folder resman.AssetFolder
---@param listing resman.AssetListing
---@param key string
---@return resman.TypedFile?
local function file_of_key(rm, folder, listing, key)
  local whole = (listing.files[key] or key:find("[/|]")) and { key } or {}
  return typed(rm, folder, whole, false)[1]
    or file_of_stem(rm, folder, listing, key, false)
    or typed(rm, folder, whole, true)[1]
    or file_of_stem(rm, folder, listing, key, true)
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

---Finds a key in a listing of the folder, and remembers what it means: a folder, a whole file name,
---or else a stem.
---@param tree resman.AssetTree
---@param folder resman.AssetFolder
---@param listing resman.AssetListing
---@param key string|number
---@return table|resman.Handle|nil meaning the table of a folder, or a borrowed handle
local function learn(tree, folder, listing, key)
  local rm, text = tree.rm, type(key) == "number" and ("%.14g"):format(key) or key
  ---@cast text string
  local unread_heads = rm._unread_heads
  if listing.folders[text] ~= nil then
    local fields = open_folder(tree, folder.prefix .. text .. "/", folder).fields
    rawset(folder.fields, key, fields)
    return fields
  end
  local chosen = file_of_key(rm, folder, listing, text)
  if not chosen then
    return nil
  end
  local handle = failure.unwrap(rm:create(chosen.type, names.literal(folder.prefix .. chosen.file)))
  local borrowed = rm._core.borrow(handle)
  handle:release()
  if rm._unread_heads == unread_heads then -- otherwise its type is only a guess
    folder.handles[key] = borrowed
  end
  return borrowed
end

---Calling a folder lists its keys. But a folder hides a file of the same stem, so arguments are
---taken to be meant for that file's value, as in `assets.fonts.zelda(64)`.
---@param tree resman.AssetTree
---@param folder resman.AssetFolder
---@return any
local function call_folder(tree, folder, ...)
  local parent, first = folder.parent, ...
  if parent and first ~= nil and not rawequal(first, parent.fields) then -- as in `assets:fonts()`
    if folder.namesake == nil then
      local stem = folder.prefix:sub(#parent.prefix + 1, -2)
      local chosen = file_of_stem(tree.rm, parent, list(tree, parent), stem, false)
      folder.namesake = chosen and chosen.file or false
    end
    if folder.namesake then
      local value = parent.fields[folder.namesake]
      check.callable(value, "an asset that is called with arguments")
      return value(...)
    end
  end
  failure.unwrap(tree.rm._core.watch_folder(folder.prefix))
  return sorted_keys(list(tree, folder))
end

---@param tree resman.AssetTree
---@param prefix string
---@param parent? resman.AssetFolder
---@return resman.AssetFolder
function open_folder(tree, prefix, parent)
  if tree.folders[prefix] then
    return tree.folders[prefix]
  end
  local folder = { prefix = prefix, parent = parent, fields = {} }

  local function on_miss(_, key)
    if type(key) ~= "string" and (type(key) ~= "number" or key ~= key) then
      check.misuse("an asset's key must be a string or a number, not %s", tostring(key))
    end
    -- The listing is read again before giving up, since the file may be new.
    local meaning = folder.listing and learn(tree, folder, folder.listing, key)
    if meaning then
      return meaning
    end
    local listing = list(tree, folder)
    meaning = learn(tree, folder, listing, key)
    if not meaning then
      failure.unwrap(tree.rm._core.watch_folder(prefix))
      raise_missing(folder, listing, tostring(key))
    end
    return meaning
  end

  folder.handles = setmetatable({}, { __index = on_miss })
  setmetatable(folder.fields, {
    __index = tree.rm._core.value_index(folder.handles, function(handle)
      choice.watch_claims(tree.rm, handle.name)
    end),
    __metatable = "a folder of assets",
    __call = function(_, ...)
      return call_folder(tree, folder, ...)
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
      folder.listing, folder.namesake = nil, nil
    end
  end
  return open_folder(tree, "").fields, forget
end

return assets
