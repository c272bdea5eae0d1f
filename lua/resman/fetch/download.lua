-- A manager's downloads. Threads move the bytes; mounting and callbacks happen here, when the
-- manager polls.
local check = require("resman.support.check")
local system = require("resman.core").system

local download = {}

---See `struct patience` in src/fetch/transfer.h.
download.patience = { timeout = 20, pause = 0.5, in_a_row = 4, in_all = 20 }

local OPTIONS = {
  sha256 = check.string,
  cache = check.string,
  key = check.string,
  mount = check.boolean,
  under_mods = check.boolean,
  on_progress = check.callable,
  on_done = check.callable,
}

local NO_MODULE = "resman was built without libcurl: install libcurl4-openssl-dev, or your"
  .. " system's package for it, and build resman again (%s)"

---@class resman.Download
---@field path? string the file in the cache, which is also the name of its mount
---@field package _rm resman.Manager
---@field package _label string the URL, without what may be secret
---@field package _options resman.FetchOptions
---@field package _transfer? resman.Transfer
---@field package _received integer
---@field package _total integer
---@field package _message? string
---@field package _code? resman.Code
---@field package _has_ended? boolean its outcome is final, though `on_done` may be still to come
local Download = {}
local download_meta = { __index = Download, __name = "resman.Download" }

---@param self resman.Download
---@param cause? string
---@param code? resman.Code
local function finish(self, cause, code)
  self._message = cause and ("cannot fetch %s: %s"):format(self._label, cause)
  self._code, self._has_ended = code, true
end

---@param self any
local function check_self(self)
  if getmetatable(self) ~= download_meta then
    check.misuse("a download's methods are called with a colon")
  end
end

---How far it was at the last `update` or `wait`.
---@return number fraction 1 once it has succeeded, and not before
---@return integer received bytes
---@return integer? total nil until the server has told
function Download:progress()
  check_self(self)
  local received, total = self._received, self._total
  if self._has_ended and not self._code then
    return 1, received, total
  end
  return total > 0 and math.min(received / total, 0.999) or 0, received, total > 0 and total or nil
end

---Stops it, unless it has ended. What has arrived stays in the cache, to be resumed.
function Download:cancel()
  check_self(self)
  if not self._has_ended then
    finish(self, "it was cancelled", "cancelled")
    self._transfer:stop()
  end
end

---@return true? succeeded
---@return string? message
---@return resman.Code? code
function Download:wait()
  check_self(self)
  local rm = self._rm
  if not (self._has_ended and rm:_is_busy()) and rm._downloads then
    rm:_check_outside_hooks("a download's wait")
    download.poll(rm)
    while not self._has_ended do
      download.nap(math.huge)
      download.poll(rm)
    end
  end
  if self._code then
    return nil, self._message, self._code
  end
  return true
end

---@param self resman.Download
local function advance(self)
  local rm, options = self._rm, self._options
  local is_done, received, total, cause, code = self._transfer:look()
  local has_moved = received ~= self._received or total ~= self._total
  self._received, self._total = received, total
  if is_done and not code and options.mount ~= false then
    local how = { key = options.key, under_mods = options.under_mods }
    cause, code = select(2, rm:mount(self.path, how))
  end
  if is_done then
    finish(self, cause, code)
  end
  if options.on_progress and (has_moved or is_done) and not code then
    rm:_protect("on_progress", self._label, options.on_progress, self:progress())
  end
end

---Leaves the list first, so that `on_done` runs once whatever it does.
---@param self resman.Download
local function conclude(self)
  local rm, others, is_listed = self._rm, {}, false
  for _, other in ipairs(rm._downloads or {}) do
    others[#others + 1] = other ~= self and other or nil
    is_listed = is_listed or other == self
  end
  rm._downloads = others[1] and others
  if is_listed and self._options.on_done then
    rm:_protect("on_done", self._label, self._options.on_done, self, self._message, self._code)
  end
end

---@param list resman.Download[]
local function poll_each(list)
  for i = 1, #list do
    if not list[i]._has_ended then
      advance(list[i])
    end
    if list[i]._has_ended then
      conclude(list[i])
    end
  end
end

---Mounts what has arrived, and runs callbacks.
---@param rm resman.Manager which has downloads
function download.poll(rm)
  rm._is_polling = true
  local ok, problem = pcall(poll_each, rm._downloads)
  rm._is_polling = false
  if not ok then
    error(problem, 0)
  end
end

---Sleeps until it is worth polling again.
---@param at_most number seconds
function download.nap(at_most)
  local curl = package.loaded["resman.curl"]
  if type(curl) == "table" then
    curl.nap(math.min(at_most, 0.005))
  end
end

---@param rm resman.Manager which has downloads, and is closing
function download.cancel_all(rm)
  local list = rm._downloads --[[@as resman.Download[] ]]
  for _, each in ipairs(list) do
    each:cancel()
  end
  for _, each in ipairs(list) do
    if each._transfer then
      each._transfer:join()
    end
    conclude(each)
  end
end

---@return string
local function default_cache()
  return (system.cache_folder() or check.misuse("fetch needs a cache folder")) .. "/resman"
end

---@param url any
---@param options any
local function check_arguments(url, options)
  check.string(url, "the URL")
  check.options(options, OPTIONS, "fetch options")
  if not (options.sha256 or ""):find("^" .. ("%x"):rep(64) .. "$") then
    check.misuse("fetch needs the file's sha256, as 64 hex digits")
  elseif options.cache and (options.cache == "" or options.cache:find("\0", 1, true)) then
    check.misuse("fetch options: cache must be a folder's path")
  end
end

---@param rm resman.Manager
---@param url string
---@param options resman.FetchOptions
---@return resman.Download
function download.start(rm, url, options)
  check_arguments(url, options)
  local self = setmetatable({
    _rm = rm,
    _label = url:gsub("[?#].*", ""):gsub("//[^/]*@", "//"):gsub("%c", "?"),
    _options = {},
    _received = 0,
    _total = 0,
  }, download_meta)
  for name in pairs(OPTIONS) do
    self._options[name] = options[name]
  end
  local has_module, curl = pcall(require, "resman.curl")
  if not url:lower():find("^https?://") then
    finish(self, "only http:// and https:// are allowed", "denied")
  elseif url:find("%c") then
    finish(self, "the URL has a control character", "invalid")
  elseif not has_module then
    finish(self, NO_MODULE:format(tostring(curl):gsub(":?\n\t+no .*", ""):gsub("%s+", " ")), "io")
  else
    local cache, hash = options.cache or default_cache(), options.sha256:lower()
    local authorities = (system.variable("SSL_CERT_FILE") or ""):match(".+")
    self._transfer, self.path = curl.start(url, cache, hash, download.patience, authorities)
  end
  rm._downloads = rm._downloads or {}
  table.insert(rm._downloads, self)
  return self
end

return download
