-- Runs a file's patches for the load that reads it.
local check = require("resman.support.check")
local decoding = require("resman.loading.decoding")
local documents = require("resman.patch.documents")
local driver = require("resman.loading.driver")
local failure = require("resman.support.failure")

local unwrap = failure.unwrap

---What a patch is given beside the data. All that it reads is a dependency of the file's reader.
---@class resman.PatchContext: resman.Context
---@field name string of the file, as its mount spells it

---@alias resman.ReadDocument
---| fun(rm: resman.Manager, kind: string, name: string, with_order: boolean?): any, any

---@class resman.Record
---@field package patching? table<resman.KeptPatch, string> the file of each patch that is running

---How the patches of one form are run on one file.
---@class resman.Patching
---@field as string
---@field file string
---@field fresh fun(): any gives the value that the first patch gets
---@field accept fun(value: any): any checks what a patch left, and gives what the next one gets
---@field methods? table<string, function> of the context, in place of a loader's

local apply = {}

---These belong to the loader, which a patch knows nothing of.
local WITHHELD = { next = true, size = true, sprite = true }

---@param record resman.Record
---@param patching resman.Patching
---@return resman.PatchContext
local function new_context(record, patching)
  local function find_method(_, key)
    local method = not WITHHELD[key] and record.ctx[key]
    return patching.methods and patching.methods[key]
      or method and function(ctx, ...)
        if type(ctx) ~= "table" then
          check.misuse("ctx:%s is called with a colon", key)
        end
        return method(record.ctx, ...)
      end
      or nil
  end
  local is_found, spelling = record.core.peek_file(patching.file)
  return setmetatable(
    { name = is_found and spelling or patching.file },
    { __index = find_method, __metatable = "a context" }
  )
end

---@param record resman.Record
---@param patch resman.KeptPatch
---@param patching resman.Patching
---@param value any
---@return boolean ok
---@return any value_or_problem
local function run_one(record, patch, patching, value)
  local file = record.file
  record.file, record.patching[patch] = patching.file, patching.file
  local ok, result = pcall(patch.edit, value, new_context(record, patching))
  record.file, record.patching[patch] = file, nil
  if not ok then
    return false, result
  elseif result == nil then
    result = value
  end
  return pcall(patching.accept, result)
end

---Raises, or else logs that the patch is left out.
---@param rm resman.Manager
---@param patch resman.KeptPatch
---@param file string
---@param problem any
local function complain(rm, patch, file, problem)
  local message, code = failure.parse(problem)
  local mod = patch.owner.mod and ("[mod %s]"):format(patch.owner.mod)
  if mod and message:sub(1, #mod) ~= mod then
    message = mod .. ": " .. message
  end
  message = ("%s: in a patch: %s"):format(file, message)
  if rm._options.bad_patch ~= "skip" then
    failure.raise(message, code)
  end
  rm:_log("error", message .. "\n\tthe patch is left out")
end

---A patch that reads its own file gets it as the patches before left it, and no patch runs on
---another file that it reads itself. Either would never end.
---@param record resman.Record
---@param patches resman.KeptPatch[]
---@param file string
---@return resman.KeptPatch[]
local function without_running(record, patches, file)
  local left = {}
  record.patching = record.patching or {}
  for _, patch in ipairs(patches) do
    if record.patching[patch] == file then
      break
    end
    left[#left + 1] = not record.patching[patch] and patch or nil
  end
  return left
end

---A patch that is left out may have done half its work, so the others start again without it.
---@param rm resman.Manager
---@param patches resman.KeptPatch[]
---@param patching resman.Patching
---@return any value
function apply.all(rm, patches, patching)
  local record, is_left_out = rm._core.running(), {}
  ---@cast record resman.Record
  patches = without_running(record, patches, patching.file)
  while true do
    local ok, value = true, patching.fresh()
    for _, patch in ipairs(patches) do
      if ok and patch.as == patching.as and not is_left_out[patch] then
        ok, value = run_one(record, patch, patching, value)
        if not ok then
          complain(rm, patch, patching.file, value)
          is_left_out[patch] = true
        end
        record.ctx:yield()
      end
    end
    if ok then
      return value
    end
  end
end

---@param value any
---@return string
local function accept_text(value)
  if type(value) ~= "string" then
    failure.raise("a patch of text must return a string, not a " .. type(value), "invalid")
  end
  return value
end

---@param rm resman.Manager
---@param patches resman.KeptPatch[] those of text first
---@param kind "text"|"json"|"xml"
---@param file string
---@param with_order boolean?
---@param read resman.ReadDocument
---@return any value
---@return resman.KeyOrder? order
function apply.document(rm, patches, kind, file, with_order, read)
  local text, order
  if patches[1].as == "text" then
    local original = read(rm, "text", file)
    local function fresh_text()
      return original
    end
    text =
      apply.all(rm, patches, { as = "text", file = file, fresh = fresh_text, accept = accept_text })
  end
  if kind == "text" then
    return text
  end

  local data = { as = "data", file = file }
  function data.fresh()
    local value, order_or_message, code
    if text then
      local format = kind --[[@as "json"|"xml"]]
      local record = rm._core.running() --[[@as resman.Record]]
      value, order_or_message, code = decoding.document(record, format, text, file, with_order)
    else
      value, order_or_message = read(rm, kind, file, with_order)
    end
    order = order_or_message
    return unwrap(value, order_or_message, code)
  end
  function data.accept(value)
    documents[kind](value, file, rm._options.limits)
    return value
  end
  local value = apply.all(rm, patches, data --[[@as resman.Patching]])
  if order then
    documents.renew_order(value, order)
  end
  return value, order
end

---For a loader that is written in C; see src/bind/loaders/patch.c.
---@param rm resman.Manager
---@param record resman.Record
---@param kind "text"|"xml"
---@param file string
---@return string? fields the text, or the packed tree
---@return integer|string|nil elements_or_message
---@return integer|string|nil attributes_or_code
function apply.for_native(rm, record, kind, file)
  driver.prepare(rm, record)
  local ok, value = pcall(record.ctx[kind], record.ctx, "/" .. file)
  if not ok then
    return nil, failure.parse(value)
  elseif kind == "text" then
    return value
  end
  return documents.pack_xml(value)
end

return apply
