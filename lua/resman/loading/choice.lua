-- The choice of a loader for a name, and of a type where none is given.
local names = require("resman.support.names")
local params = require("resman.support.params")

---@alias resman.Detect fun(name: string, head: string, read_all: fun(): string): any

---A definition as the manager keeps it. One that is written in C has `checks` in place of `load`.
---@class resman.Loader
---@field type string
---@field serial integer higher is newer, across types
---@field suffixes? string[] its extensions, in lower case and with their dots
---@field detect? resman.Detect
---@field files_of? string
---@field spelled_defaults string
---@field load? function
---@field unload? function
---@field in_use? function
---@field methods table<string, function>
---@field checks? table<string, function> for each param

---@class resman.Manager
local Manager = {}

local HEAD_BYTES = 8192

---A name whose loader is being chosen. Its file is opened only if a `detect` wants to see it.
---@class resman.Candidate
---@field name string
---@field path string without its suffix
---@field head? string|false
---@field whole? string|false

---@param name string
---@return resman.Candidate
local function candidate_for(name)
  return { name = name, path = names.path(name) }
end

---@param suffixes string[]
---@param path string
---@return boolean
local function ends_with_any(suffixes, path)
  for _, suffix in ipairs(suffixes) do
    if path:sub(-#suffix):lower() == suffix then
      return true
    end
  end
  return false
end

---The extensions that a loader accepts through `files_of`.
---@param rm resman.Manager
---@param loader resman.Loader
---@return string[]
local function borrowed_suffixes(rm, loader)
  local suffixes = {}
  for _, owner in ipairs(rm._loaders[loader.files_of] or {}) do
    for _, suffix in ipairs(owner.suffixes or {}) do
      suffixes[#suffixes + 1] = suffix
    end
  end
  return suffixes
end

---Whether the name passes the loader's own `extensions` and `detect`.
---@param rm resman.Manager
---@param loader resman.Loader
---@param candidate resman.Candidate
---@return boolean
local function claims(rm, loader, candidate)
  local path = candidate.path
  if loader.suffixes and not ends_with_any(loader.suffixes, path) then
    return false
  elseif not loader.detect then
    return loader.suffixes ~= nil
  end
  if candidate.head == nil then
    candidate.head = rm._core.head(path, HEAD_BYTES) or false
  end
  local head = candidate.head
  if not head then
    return false
  end
  local function read_all()
    -- Of a PNG that a pack has compiled, the head may stop short, at the pixels.
    local is_part = #head == HEAD_BYTES or head:find("^\137PNG")
    candidate.whole = candidate.whole or is_part and rm._core.read_file(path) or head
    return candidate.whole
  end
  return rm:_protect("detect", loader.type, loader.detect, path, head, read_all) or false
end

---@param loader resman.Loader
---@return boolean
local function accepts_all(loader)
  return not (loader.suffixes or loader.detect or loader.files_of)
end

---@param rm resman.Manager
---@param loader resman.Loader
---@param candidate resman.Candidate
---@return boolean
local function accepts(rm, loader, candidate)
  return accepts_all(loader)
    or loader.files_of and ends_with_any(borrowed_suffixes(rm, loader), candidate.path)
    or claims(rm, loader, candidate)
end

---@param loader resman.Loader
---@param name string
---@return boolean
function Manager:_accepts(loader, name)
  return accepts(self, loader, candidate_for(name))
end

---The newest of a type's loaders that accepts the name, or else the oldest.
---@param type_name string
---@param name string
---@param behind? resman.Loader considers only those older than this
---@return resman.Loader?
function Manager:_choose_loader(type_name, name, behind)
  local loaders, candidate = self._loaders[type_name] or {}, nil
  for i = #loaders, 1, -1 do
    local loader = loaders[i]
    if not behind or loader.serial < behind.serial then
      candidate = candidate or i > 1 and candidate_for(name)
      if i == 1 or accepts(self, loader, candidate) then
        return loader
      end
    end
  end
end

---An image with a size is blank, and no Lua loader's business, unless one has singled out its name.
---@param type_name string
---@param name string
---@param values table params
---@return boolean
function Manager:_is_blank(type_name, name, values)
  if type_name ~= "image" or not (values.width and values.height) then
    return false
  end
  for _, loader in ipairs(self._loaders.image) do
    if loader.load and not accepts_all(loader) and self:_accepts(loader, name) then
      return false
    end
  end
  return true
end

---A loader that accepts every name wraps those behind it, and so has their defaults under its own.
---@param loader resman.Loader
---@param name string
---@return string
function Manager:_spelled_defaults(loader, name)
  local behind = accepts_all(loader) and self:_choose_loader(loader.type, name, loader)
  if not behind then
    return loader.spelled_defaults
  end
  local merged = params.read(loader.spelled_defaults, self:_spelled_defaults(behind, name))
  return params.spell(merged) or loader.spelled_defaults
end

---The type of the newest loader that claims the name by its extension or its first bytes.
---@param name string
---@return string?
function Manager:_infer_type(name)
  local candidate, claimants = candidate_for(name), {}
  for _, loaders in pairs(self._loaders) do
    for _, loader in ipairs(loaders) do
      if
        loader.suffixes and ends_with_any(loader.suffixes, candidate.path)
        or not loader.suffixes and loader.detect
      then
        claimants[#claimants + 1] = loader
      end
    end
  end
  table.sort(claimants, function(a, b)
    return a.serial > b.serial
  end)
  for _, loader in ipairs(claimants) do
    if claims(self, loader, candidate) then
      return loader.type
    end
  end
end

---The type that `rm.assets` and `g:add` give a file. With a back end, an image is a texture.
---@param name string
---@return string?
function Manager:_asset_type(name)
  local type_name = self:_infer_type(name)
  return type_name == "image" and self._backend and "texture" or type_name
end

---Which names the core must bring to Lua; see `scripted` in src/core/type.h.
---@param type_name string
---@return string
function Manager:_scripted_names(type_name)
  local lists = {}
  for _, loader in ipairs(self._loaders[type_name] or {}) do
    if loader.load then
      local goes_by_extension = loader.suffixes or loader.files_of and not loader.detect
      if not (goes_by_extension and self._core.native_methods[type_name]) then
        return "*"
      end
      for _, suffixes in ipairs({ loader.suffixes or {}, borrowed_suffixes(self, loader) }) do
        lists[#lists + 1] = suffixes[1] and table.concat(suffixes, "/") .. "/"
      end
    end
  end
  return table.concat(lists)
end

return Manager
