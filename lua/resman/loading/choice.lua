-- The rules that choose a loader for a name, and a type where none is given.
--
-- manager/identify.lua applies them to a request, and has the core remember the outcome.
local builtin = require("resman.loading.builtin")
local failure = require("resman.support.failure")
local names = require("resman.support.names")

---@alias resman.Detect fun(name: string, head: string, read_all: fun(): string): any

---A definition as the manager keeps it. One that is written in C has `checks` in place of `load`.
---@class resman.Loader
---@field type string
---@field index integer in its type's list of loaders, where the oldest is first
---@field serial integer higher is newer, across types
---@field owner resman.Owner
---@field endings? table<string, true> its extensions, in lower case and with their dots
---@field detect? resman.Detect
---@field files_of? string
---@field defers? boolean its files give way to all others in `rm.assets`, and globs pass over them
---@field spelled_defaults string
---@field load? function
---@field unload? function
---@field in_use? function
---@field on_swap? fun(new: any, old: any): any for resman's own types; see `driver.swap`
---@field on_finish? fun(value: any) called once the loader in front has returned too
---@field methods table<string, function>
---@field checks? table<string, function> for each param
---@field claims_unread? boolean a file that `detect` cannot see is its own, with its params
---@field gives_way? boolean a name that no loader accepts goes to the next oldest, if there is one

---A name that is being chosen for, and all that has been found out about its file. The file is read
---only if a `detect` wants to see it, and no `detect` is asked twice.
---@class resman.Candidate
---@field path string the name without its suffix
---@field head? string|false
---@field stamp? string of the file as it was read
---@field read_failure? resman.Code
---@field whole? string
---@field [resman.Loader] boolean what each loader's `detect` has answered

local choice = {}

local HEAD_BYTES = 8192
local NOTHING = {}

---@param name string
---@return resman.Candidate
function choice.candidate(name)
  return { path = names.path(name) }
end

---@param loader resman.Loader
---@param candidate resman.Candidate
---@return boolean
local function has_ending(loader, candidate)
  local path = candidate.path
  local dot = loader.endings and path:find(".", 1, true)
  while dot and not loader.endings[path:sub(dot):lower()] do
    dot = path:find(".", dot + 1, true)
  end
  return dot ~= nil
end

---@param rm resman.Manager
---@param loader resman.Loader
---@param candidate resman.Candidate
---@return boolean
local function ask_detect(rm, loader, candidate)
  local path = candidate.path
  if candidate.head == nil then
    local head, stamp, code = rm._core.head(path, HEAD_BYTES)
    candidate.head, candidate.stamp, candidate.read_failure = head or false, head and stamp, code
    rm._unread_heads = rm._unread_heads + (code == "io" and 1 or 0)
  end
  local head = candidate.head
  if not head then
    return loader.claims_unread == true
  end
  local function read_all()
    -- Of a PNG that a pack has compiled, the head may stop short, at the pixels.
    if not candidate.whole and (#head == HEAD_BYTES or head:find("^\137PNG")) then
      local whole, _, code = rm._core.read_file(path)
      candidate.whole, candidate.read_failure = whole, code
    end
    return candidate.whole or head
  end
  return rm:_protect("detect", loader.type, loader.detect, path, head, read_all) and true or false
end

---Whether the name passes the loader's own `extensions` and `detect`.
---@param rm resman.Manager
---@param loader resman.Loader
---@param candidate resman.Candidate
---@return boolean
local function claims(rm, loader, candidate)
  if loader.endings and not has_ending(loader, candidate) then
    return false
  elseif not loader.detect then
    return loader.endings ~= nil
  elseif candidate[loader] == nil then
    candidate[loader] = ask_detect(rm, loader, candidate)
  end
  return candidate[loader]
end

---@param loader resman.Loader
---@return boolean
local function accepts_all(loader)
  return not (loader.endings or loader.detect or loader.files_of)
end

---Whether the loader takes the name when its own type is asked for.
---@param rm resman.Manager
---@param loader resman.Loader
---@param candidate resman.Candidate
---@return boolean
function choice.accepts(rm, loader, candidate)
  for _, owner in ipairs(rm._loaders[loader.files_of] or NOTHING) do
    if has_ending(owner, candidate) then
      return true
    end
  end
  return accepts_all(loader) or claims(rm, loader, candidate)
end

---The newest of a type's loaders that accepts the name, or else the oldest.
---@param rm resman.Manager
---@param type_name string
---@param candidate resman.Candidate
---@param front? resman.Loader only the loaders behind this one are considered
---@return resman.Loader?
function choice.loader(rm, type_name, candidate, front)
  local loaders = rm._loaders[type_name] or NOTHING
  for i = #loaders, 1, -1 do
    local loader = loaders[i] -- a `detect` may have removed some
    if loader and (not front or loader.serial < front.serial) then
      if i == 1 or loaders[i - 1].gives_way or choice.accepts(rm, loader, candidate) then
        return loader
      end
    end
  end
end

---Whether the resource is made from its params alone, as a blank image is. The loader in C makes
---those, unless a Lua loader has singled out the name.
---@param rm resman.Manager
---@param type_name string
---@param candidate resman.Candidate
---@param values table params
---@return boolean
function choice.is_blank(rm, type_name, candidate, values)
  local is_blank = builtin.traits(type_name).is_blank
  if not (is_blank and is_blank(values)) then
    return false
  end
  for _, loader in ipairs(rm._loaders[type_name]) do
    if loader.load and not accepts_all(loader) and choice.accepts(rm, loader, candidate) then
      return false
    end
  end
  return true
end

---The loader's defaults, spelled. One that accepts every name wraps the loaders behind it, and so
---inherits their defaults too.
---@param rm resman.Manager
---@param loader resman.Loader
---@param candidate resman.Candidate
---@return string
function choice.defaults(rm, loader, candidate)
  local core, own = rm._core, loader.spelled_defaults
  local behind = accepts_all(loader) and choice.loader(rm, loader.type, candidate, loader)
  if not behind then
    return own
  end
  local merged = core.read_params(choice.defaults(rm, behind, candidate), own)
  return failure.unwrap(core.spell_params(merged))
end

-- Besides the name of a type, two kinds of "type" topic are watched: an extension, and this one,
-- which stands for the loaders that may claim a file whatever its extension.
local ANY_FILE = "*"

---@param path string
---@return string
local function extension_topic(path)
  return ANY_FILE .. (path:match("%.[^./]*$") or ""):lower()
end

---Has the running load, if any, reload when a loader that may claim the file comes or goes.
---@param rm resman.Manager
---@param name string
function choice.watch_claims(rm, name)
  local core = rm._core
  if core.running() then
    failure.unwrap(core.watch_topic("type", ANY_FILE))
    failure.unwrap(core.watch_topic("type", extension_topic(names.path(name))))
  end
end

---Tells the loads that watch a type or a claim that this loader has come or gone.
---@param rm resman.Manager
---@param loader resman.Loader
function choice.announce(rm, loader)
  local core = rm._core
  core.announce("type", loader.type)
  for ending in pairs(loader.endings or NOTHING) do
    core.announce("type", extension_topic(ending))
  end
  if loader.detect and not loader.endings then
    core.announce("type", ANY_FILE)
  end
end

---The type of the newest loader that claims the name by its extension or its first bytes.
---@param rm resman.Manager
---@param candidate resman.Candidate
---@return string?
---@return string? plain_type the same, but among the loaders that do not defer
function choice.type(rm, candidate)
  local claimants = {}
  for _, loaders in pairs(rm._loaders) do
    for _, loader in ipairs(loaders) do
      if has_ending(loader, candidate) or loader.detect and not loader.endings then
        claimants[#claimants + 1] = loader
      end
    end
  end
  table.sort(claimants, function(a, b)
    return a.serial > b.serial
  end)
  local deferring_type
  for _, loader in ipairs(claimants) do
    if not loader.defers and claims(rm, loader, candidate) then
      return deferring_type or loader.type, loader.type
    elseif not deferring_type and claims(rm, loader, candidate) then
      deferring_type = loader.type
    end
  end
  return deferring_type
end

---@class resman.Manager
local Manager = {}
choice.methods = Manager

---@param name string
---@return string?
---@return string? plain_type
function Manager:_infer_type(name)
  choice.watch_claims(self, name)
  return choice.type(self, choice.candidate(name))
end

---The type that `rm.assets` and `g:add` load in place of the one that a file has.
---@param type_name string?
---@return string?
function Manager:_as_asset(type_name)
  return self._backend and self._backend.asset_types[type_name] or type_name
end

---@param name string
---@return string?
---@return string? plain_type
function Manager:_asset_type(name)
  local type_name, plain_type = self:_infer_type(name)
  return self:_as_asset(type_name), self:_as_asset(plain_type)
end

---The type that a back end has for a file which no loader claims. It is asked last, and never for a
---glob, so that such a file cannot get in the way of those beside it.
---@param name string
---@return string?
function Manager:_unclaimed_type(name)
  local extension = self._backend and names.path(name):match("%.([^./]+)$")
  return extension and self._backend.unclaimed_types[extension:lower()]
end

---To be called when a loader or an id has changed, since a request may then lead elsewhere.
function Manager:_forget_choices()
  self._choices_forgotten = self._choices_forgotten + 1
  self._core.forget_choices()
end

return choice
