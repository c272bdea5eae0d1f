---@meta resman.curl

--- One file on its way into a cache.
---@class resman.Transfer
local Transfer = {}

---@return boolean is_done
---@return integer received
---@return integer total 0 until it is known
---@return string? message if it is done, and failed
---@return resman.Code? code
function Transfer:look() end

--- Asks its thread to end.
function Transfer:stop() end

--- The same, and waits until it has.
function Transfer:join() end

local curl = {}

---@param url string
---@param folder string
---@param sha256 string in lower case
---@param patience { timeout: number, pause: number, in_a_row: integer, in_all: integer }
---@param authorities? string a file of certificates to trust, in place of libcurl's own
---@return resman.Transfer
---@return string path where the file will be
function curl.start(url, folder, sha256, patience, authorities) end

---@param seconds number less than 1
function curl.nap(seconds) end

return curl
