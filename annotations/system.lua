---@meta

--- `require("resman.core").system`. Paths and text are UTF-8 on every system, which those of `io`
--- and `os` are not.
---@class resman.System
---@field name "linux"|"macos"|"windows"
local system = {}

--- The path may be that of a pipe.
---@param path string
---@param count? integer how many bytes at most
---@return string? bytes
---@return string? message
function system.read_file(path, count) end

---@param path string
---@return boolean
function system.exists(path) end

---@param name string of an environment variable
---@return string?
function system.variable(name) end

--- Where the user's programs keep their caches.
---@return string?
function system.cache_folder() end

--- Readies the terminal, if there is one, for UTF-8 and escape sequences.
---@return boolean understands_them whether the standard error goes to one that does
function system.ready_terminal() end

---@param text string
---@param start? integer
---@return integer? position of the first byte from there on that is no part of a character
function system.first_non_utf8(text, start) end
