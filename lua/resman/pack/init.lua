-- Makes packs.
local required_as = ... or "resman.pack"
require(required_as:gsub("[./]pack$", "") .. ".support.home")
if required_as ~= "resman.pack" then
  return require("resman.pack")
end

local check = require("resman.support.check")
local exclude = require("resman.pack.exclude")
local failure = require("resman.support.failure")
local find_originals = require("resman.pack.originals")
local inputs = require("resman.offline.inputs")
local manifests = require("resman.pack.manifest")
local plan = require("resman.pack.plan")
local report = require("resman.pack.report")
local resman = require("resman")
local survey = require("resman.pack.survey")

---@class resman.PackOptions
---@field sources string[] folders, archives and packs; later ones win
---@field output string
---@field key? string 32 bytes; it also opens encrypted sources, and the base
---@field keep_sources? boolean keep each compiled image's own file too
---@field base? string an earlier pack, to write a patch for
---@field exclude? string[] globs of the files to leave out
---@field report? boolean tell where the bytes go
---@field set_up? fun(rm: resman.Manager) registers the game's types
---@field on_progress? fun(stage: "scan"|"write", done: integer, total: integer)

---@class resman.PackResult
---@field files integer how many are in the pack
---@field images integer how many of those are compiled
---@field atlases integer
---@field unchanged integer how many were left to the base
---@field removed integer
---@field bytes integer
---@field warnings? string[] about what `exclude` leaves out
---@field report? resman.PackReport

local pack = {}

---@param globs any
---@param what string
local function check_globs(globs, what)
  check.table(globs, what)
  for key, glob in pairs(globs) do
    check.integer(key, what .. ": a key", 1, #globs)
    check.string(glob, ("%s[%d]"):format(what, key))
  end
end

local OPTIONS = {
  sources = check.table,
  output = check.string,
  key = check.string,
  keep_sources = check.boolean,
  base = check.string,
  exclude = check_globs,
  report = check.boolean,
  set_up = check.callable,
  on_progress = check.callable,
}

local LARGEST_FILE = 2 ^ 32 - 1024

local function ignore() end

---Gives each order its original, and leaves out those whose original is what the base has.
---@param orders resman.PackOrder[]
---@param originals table<string, resman.PackedFile>
---@param draft resman.ManifestDraft
---@return resman.PackOrder[] left
local function sift(orders, originals, draft)
  local left = {}
  for _, order in ipairs(orders) do
    order.original = originals[order.name]
    if order.original and order.original.sha256 == order.known then
      draft:add(order, order.original.size, order.known)
    else
      left[#left + 1] = order
    end
  end
  return left
end

---@param rm resman.Manager
---@param options resman.PackOptions
---@param orders resman.PackOrder[]
---@param draft resman.ManifestDraft
---@return resman.PackResult? result
---@return string? message
---@return string? code
local function carry_out(rm, options, orders, draft)
  local core, on_progress, packed = rm._core, options.on_progress or ignore, {}
  local function on_file(i, bytes, size, sha256, ...)
    draft:add(orders[i], size, sha256, ...)
    if sha256 ~= orders[i].known then
      packed[#packed + 1] = { name = orders[i].name, bytes = bytes, size = size }
    end
    on_progress("write", i, #orders)
  end
  local function finish()
    return draft:finish()
  end
  local bytes, message, code =
    core.write_pack(options.output, options.key, options.keep_sources, orders, on_file, finish)
  if not bytes then
    return nil, message, code
  end
  draft.counts.bytes = bytes
  draft.counts.report = options.report and report(rm, packed) or nil
  return draft.counts
end

---@param rm resman.Manager
---@param options resman.PackOptions
---@param base resman.Manifest?
---@return resman.PackResult? result
---@return string? message
---@return string? code
local function write(rm, options, base)
  for _, source in ipairs(options.sources) do
    local ok, message, code = rm:mount(source, { key = options.key })
    if not ok then
      return nil, message, code
    end
  end
  local files, message, code = plan.files(rm, options)
  if not files then
    return nil, message, code
  end
  local exclusion, contents
  exclusion, message, code = exclude.find(rm, options.exclude or {})
  if not exclusion then
    return nil, message, code
  end
  contents, message, code = plan.contents(rm._core, files, exclusion.names)
  if not contents then
    return nil, message, code
  end
  if options.set_up then
    options.set_up(rm)
  end
  local found
  found, message, code = survey(rm, contents.files, options.on_progress or ignore)
  if not found then
    return nil, message, code
  end
  local orders
  orders, message, code = plan.orders(rm._core, contents, found.grids, base, options.keep_sources)
  if not orders then
    return nil, message, code
  end
  local ids = rm:_ids_of_mounts()
  local draft = manifests.draft(ids, found.needs, contents.aliases, base)
  exclude.check_needs(exclusion, found.needs, ids)
  draft.counts.warnings = exclusion.warnings[1] and exclusion.warnings
  local originals -- looked up after `set_up`, which may have mounted more
  originals, message, code = find_originals(rm, contents.files)
  if not originals then
    return nil, message, code
  end
  return carry_out(rm, options, sift(orders, originals, draft), draft)
end

---Runs `action` with a manager of its own, which is closed however that ends.
---@param action fun(rm: resman.Manager): any, string?, string?
---@return any result
---@return string? message
---@return string? code
local function with_manager(action)
  local rm = resman.new({ log = ignore, limits = { file_bytes = LARGEST_FILE } })
  local returned, result, message, code = pcall(action, rm)
  rm:close()
  if not returned then
    error(result, 0)
  elseif result == nil then
    return nil, message, code
  end
  return result
end

---Packs the sources into one file. Whatever happens, the file at `output` is whole, old or new.
---@param options resman.PackOptions
---@return resman.PackResult? result
---@return string? message
---@return string? code
function pack.write(options)
  check.options(options, OPTIONS, "the pack's options")
  check.string(options.output, "output")
  check.table(options.sources, "sources")
  check.string(options.sources[1], "sources[1]")
  return with_manager(function(rm)
    local base, message, code
    if options.base then
      if inputs.find(rm._core, options.output, { options.base }) then
        return nil, options.output .. ": a patch cannot replace its own base", "invalid"
      end
      base, message, code = manifests.read(rm._core, options.base, options.key)
      if not base then
        return nil, message, code
      end
    end
    return write(rm, options, base)
  end)
end

---@return string key 32 random bytes
function pack.new_key()
  return with_manager(function(rm)
    return failure.unwrap(rm._core.new_key())
  end)
end

return pack
