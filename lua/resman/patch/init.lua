-- Patches: functions that edit the parsed data of a JSON or XML file for everyone who reads it.
local check = require("resman.support.check")
local failure = require("resman.support.failure")
local names = require("resman.support.names")

local unwrap = failure.unwrap

---Edits `data` in place, or returns what is to replace it.
---@alias resman.Patch fun(data: any): any

---@class resman.Manager
---@field package _patches? table<string, { name: string, edit: resman.Patch, rank: integer }[]>
---@field package _patch_rank? integer
local Manager = {}

---Patches apply by rank, and a mod has one rank for all of its own, whenever it adds them.
---@return integer
function Manager:_next_patch_rank()
  self._patch_rank = (self._patch_rank or 0) + 1
  return self._patch_rank
end

---Replaces a file's list, since the old one may be in the middle of being applied.
---@param rm resman.Manager
---@param tag string
---@param added table?
---@param removed table?
local function change_list(rm, tag, added, removed)
  local list = {}
  for _, patch in ipairs(rm._patches[tag] or {}) do
    if added and patch.rank > added.rank then
      list[#list + 1], added = added, nil
    end
    list[#list + 1] = patch ~= removed and patch or nil
  end
  list[#list + 1] = added
  rm._core.set_tag("patches", tag, list[1] ~= nil)
  rm._patches[tag] = list[1] and list
end

---@param name string
---@param edit resman.Patch
---@param rank integer
---@return fun()? undo
---@return string? message
---@return string? code
function Manager:_patch(name, edit, rank)
  check.string(name, "the name")
  local core = self._core
  local file, message, code = self:_expand(name)
  if file then
    file, message, code = core.normalise(names.path(file))
  end
  local tag
  if file then
    tag, message, code = core.patches_tag(file)
  end
  if not tag then
    return nil, message, code
  end
  local patch, is_applied = { name = file, edit = edit, rank = rank }, true
  local function undo()
    if is_applied and not self._is_closed then
      change_list(self, tag, nil, patch)
      is_applied = false
    end
  end
  self._patches = self._patches or {}
  change_list(self, tag, patch)
  return undo
end

---Has `edit` change a JSON or XML file's parsed data for every reader. Its readers reload.
---@param name string
---@param edit resman.Patch
---@return fun()? undo
---@return string? message
---@return resman.Code? code
function Manager:patch(name, edit)
  self:_check_open()
  check.callable(edit, "the patch")
  return self:_patch(name, edit, self:_next_patch_rank())
end

---Two spellings are two files if both exist.
---@param core resman.Core
---@param a string
---@param b string
---@return boolean
local function is_same_file(core, a, b)
  return a == b or select(2, core.find_file(a)) == select(2, core.find_file(b))
end

---@param rm resman.Manager
---@param patches table[]
---@param kind "json"|"xml"
---@param name string
---@param value any
---@return any
local function run_patches(rm, patches, kind, name, value)
  local documents = require("resman.patch.documents")
  for _, patch in ipairs(patches) do
    if is_same_file(rm._core, patch.name, name) then
      local ok, result = pcall(patch.edit, value)
      if ok then
        if result ~= nil then
          value = result
        end
        ok, result = pcall(documents[kind], value, name, rm._options.limits)
      end
      if not ok then
        local message, code = failure.parse(result)
        failure.raise(("%s: in a patch: %s"):format(name, message), code)
      end
    end
  end
  return value
end

---What a loader is to get for a document that it read. It reloads when the file's patches change.
---@param kind string
---@param name string
---@param value any
---@param order? resman.KeyOrder is kept up to date
---@return any
function Manager:_apply_patches(kind, name, value, order)
  if kind ~= "json" and kind ~= "xml" then
    return value
  end
  name = names.path(name)
  local tag = unwrap(self._core.patches_tag(name))
  unwrap(self._core.watch_topic("patches", tag))
  local patches = self._patches and self._patches[tag]
  if patches then
    value = run_patches(self, patches, kind, name, value)
    if order then
      require("resman.patch.documents").renew_order(value, order)
    end
  end
  return value
end

---The same for a loader written in C; see src/bind/loaders/patch.c.
---@param root resman.Node
---@return string? fields
---@return integer|string elements_or_message
---@return integer|string attributes_or_code
function Manager:_patch_native_xml(root)
  local ok, value = pcall(self._apply_patches, self, "xml", root.file, root)
  if not ok then
    return nil, failure.parse(value)
  end
  return require("resman.patch.documents").pack_xml(value)
end

return Manager
