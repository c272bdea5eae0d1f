-- `rm:fetch`. Its workings are loaded at the first call, and libcurl with them.

---@class resman.FetchOptions
---@field sha256 string the file's hash, in hex
---@field cache? string a folder on disk
---@field key? string for an encrypted pack
---@field mount? boolean false leaves the file in the cache, and does not mount it
---@field under_mods? boolean as for `mount`
---@field on_progress? fun(fraction: number, received: integer, total: integer?)
---@field on_done? fun(download: resman.Download, message: string?, code: resman.Code?)

---@class resman.Manager
local Manager = {}

---Downloads a pack or an archive in the background, unless the cache has it, and mounts it.
---@param url string
---@param options resman.FetchOptions
---@return resman.Download
function Manager:fetch(url, options)
  self:_check_open()
  return require("resman.fetch.download").start(self, url, options)
end

return Manager
