-- Patches: functions that edit a file for everyone who reads it. This file keeps them and says
-- which a file has; apply.lua runs them.
--
-- A load watches the *tag* of each file that it reads, which is the name in folded form. One that
-- reads the file as text watches another topic, since patches of parsed data leave it alone.
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local glob = require("resman.manager.glob")
local late = require("resman.support.late")
local names = require("resman.support.names")

local apply = late("resman.patch.apply", "document")
local unwrap = failure.unwrap

---Edits `data` in place, or returns what is to replace it.
---@alias resman.Patch fun(data: any, ctx: resman.PatchContext): any

---@class resman.PatchOptions
---@field as? "data"|"text"|"image" what the function gets; by default parsed JSON or XML

---@class resman.KeptPatch
---@field name string normalised; perhaps a glob
---@field matches? fun(tag: string): boolean for a glob
---@field tags table<string, true> of the files that it is known to apply to
---@field as "data"|"text"|"image"
---@field edit resman.Patch
---@field owner resman.Owner
---@field rank integer its owner's, as of the last `_order_patches`
---@field serial integer
---@field place? string where it was added
---@field is_undone? boolean

---@class resman.Manager
---@field package _patches? table<string, resman.KeptPatch[]> by tag, and the globs under ANY_FILE
---@field package _unchecked_patches? resman.KeptPatch[] those that may yet have to be warned of
local Manager = {}

-- src/core/tags.c knows these two.
local ANY_FILE, AS_TEXT = "*", "|text"

local FORMS = { data = true, text = true, image = true }

local OPTIONS = {
  as = function(form, what)
    if not FORMS[form] then
      check.misuse('%s must be "data", "text" or "image", got %s', what, tostring(form))
    end
  end,
}

local NONE = {}

---Reloads the readers of a file that a patch has a say in.
---@param rm resman.Manager
---@param tag string
---@param form string
local function announce(rm, tag, form)
  rm._core.set_tag("patches", tag, rm._patches[tag] ~= nil)
  if form == "text" then
    rm._core.set_tag("patches", tag .. AS_TEXT, rm._patches[tag] ~= nil)
  end
end

---Replaces a list, since the old one may be in the middle of being read.
---@param rm resman.Manager
---@param key string a tag, or ANY_FILE
---@param patch resman.KeptPatch which is added, unless it is undone
local function change_list(rm, key, patch)
  local list = {}
  for _, other in ipairs(rm._patches[key] or NONE) do
    list[#list + 1] = other ~= patch and other or nil
  end
  list[#list + 1] = not patch.is_undone and patch or nil
  rm._patches[key] = list[1] and list
  if patch.matches then
    announce(rm, ANY_FILE, "data")
  end
  for tag in pairs(patch.tags) do
    announce(rm, tag, patch.as)
  end
end

---Works out which files a patch is for. A glob, like a name, may be in any letter case.
---@param rm resman.Manager
---@param name string
---@return string key
---@return table patch with its `name`, `matches` and `tags`
local function aim(rm, name)
  local core = rm._core
  local file = unwrap(core.normalise(names.path(unwrap(rm:_expand(name)))))
  local tag = unwrap(core.fold(file))
  if not file:find("*", 1, true) then
    return tag, { name = file, tags = { [tag] = true } }
  end
  local patch = { name = file, matches = glob.matcher(tag), tags = {} }
  for _, match in ipairs(unwrap(glob.list(core, file, { folds = true }))) do
    patch.tags[unwrap(core.fold(match))] = true
  end
  return ANY_FILE, patch
end

---@param name string
---@param edit resman.Patch
---@param options resman.PatchOptions?
---@param owner resman.Owner
---@return fun()? undo
---@return string? message
---@return string? code
function Manager:_patch(name, edit, options, owner)
  check.string(name, "the name")
  if options ~= nil then
    check.options(options, OPTIONS, "the patch's options")
  end
  local ok, key, patch = pcall(aim, self, name)
  if not ok then
    return nil, failure.parse(key)
  end
  patch.as, patch.edit, patch.place = options and options.as or "data", edit, check.caller()
  patch.owner, patch.rank, patch.serial = owner, owner.rank, self:_next_rank()
  local function undo()
    if not patch.is_undone and not self._is_closed then
      patch.is_undone = true
      change_list(self, key, patch)
    end
  end
  self._patches, self._unchecked_patches = self._patches or {}, self._unchecked_patches or {}
  local is_added, problem = pcall(change_list, self, key, patch)
  if not is_added then
    undo()
    error(problem, 0)
  end
  table.insert(self._unchecked_patches, patch)
  if not self._is_changing_mods then -- or else a later mod may yet bring the file
    self:_warn_of_idle_patches()
  end
  return undo
end

---Has `edit` change a file, or all that match a glob, for every reader. Those readers reload.
---@param name string
---@param edit resman.Patch
---@param options? resman.PatchOptions
---@return fun()? undo
---@return string? message
---@return resman.Code? code
function Manager:patch(name, edit, options)
  self:_check_open()
  check.callable(edit, "the patch")
  return self:_patch(name, edit, options, { rank = self:_next_rank() })
end

---Warns of each new patch that has no file to work on.
function Manager:_warn_of_idle_patches()
  local patches = self._unchecked_patches
  if patches and patches[1] then
    self._unchecked_patches = {}
    require("resman.patch.idle")(self, patches)
  end
end

---Text is patched before it is parsed. Apart from that, an owner's patches keep together.
---@param a resman.KeptPatch
---@param b resman.KeptPatch
---@return boolean
local function comes_first(a, b)
  if (a.as == "text") ~= (b.as == "text") then
    return a.as == "text"
  end
  return a.rank < b.rank or a.rank == b.rank and a.serial < b.serial
end

---@param rm resman.Manager
---@param tag string
---@return resman.KeptPatch[] in order
local function patches_by_tag(rm, tag)
  local found = {}
  for _, patch in ipairs(tag ~= ANY_FILE and rm._patches[tag] or NONE) do
    found[#found + 1] = patch
  end
  for _, patch in ipairs(rm._patches[ANY_FILE] or NONE) do
    if patch.tags[tag] or patch.matches(tag) then
      found[#found + 1], patch.tags[tag] = patch, true
    end
  end
  table.sort(found, comes_first)
  return found
end

---Two spellings are two files if both exist.
---@param core resman.Core
---@param a string
---@param b string
---@return boolean
local function is_same_file(core, a, b)
  return a == b or select(2, core.peek_file(a)) == select(2, core.peek_file(b))
end

---A file's patches, in the order in which they apply.
---@param file string normalised
---@param form? string only those of this form
---@return resman.KeptPatch[]
function Manager:_patches_of(file, form)
  if not self._patches or next(self._patches) == nil then
    return NONE
  end
  local found = {}
  for _, patch in ipairs(patches_by_tag(self, unwrap(self._core.fold(file)))) do
    local applies = patch.matches or is_same_file(self._core, patch.name, file)
    found[#found + 1] = applies and patch.as == (form or patch.as) and patch or nil
  end
  return found
end

---Takes up the owners' new ranks, and reloads the files whose patches thereby change places.
function Manager:_order_patches()
  local tags = {}
  for _, list in pairs(self._patches or NONE) do
    for _, patch in ipairs(list) do
      for tag in pairs(patch.tags) do
        tags[tag] = tags[tag] ~= nil -- true once it has two
      end
    end
  end
  for tag, is_shared in pairs(tags) do
    local last = {} -- by form
    for _, patch in ipairs(is_shared and patches_by_tag(self, tag) or NONE) do
      if patch.owner.rank < (last[patch.as] or 0) then
        announce(self, tag, patch.as)
      end
      last[patch.as] = patch.owner.rank
    end
  end
  for _, list in pairs(self._patches or NONE) do
    for _, patch in ipairs(list) do
      patch.rank = patch.owner.rank
    end
  end
end

---Reloads the files that these owners patch.
---@param owners table<resman.Owner, true>
function Manager:_rerun_patches(owners)
  for _, list in pairs(self._patches or NONE) do
    for _, patch in ipairs(list) do
      for tag in pairs(owners[patch.owner] and patch.tags or NONE) do
        announce(self, tag, patch.as)
      end
    end
  end
end

---The patches for a load that reads a file as that kind. It reloads when they change.
---@param kind "text"|"json"|"xml"|"image"
---@param file string normalised
---@return resman.KeptPatch[]
function Manager:_watch_patches(kind, file)
  local tag = unwrap(self._core.fold(file))
  unwrap(self._core.watch_topic("patches", kind == "text" and tag .. AS_TEXT or tag))
  return self:_patches_of(file, FORMS[kind] and kind or nil)
end

---What a loader is to get for a file.
---@param kind "blob"|"text"|"json"|"xml"
---@param name string normalised
---@param with_order boolean?
---@param read resman.ReadDocument gives the file as it is
---@return any value
---@return resman.KeyOrder? order
function Manager:_apply_patches(kind, name, with_order, read)
  local patches = NONE
  if kind ~= "blob" then
    patches = self:_watch_patches(kind --[[@as "text"|"json"|"xml"]], names.path(name))
  end
  if not patches[1] then
    return read(self, kind, name, with_order)
  end
  return apply(self, patches, kind, names.path(name), with_order, read)
end

return Manager
