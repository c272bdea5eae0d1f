---@meta

---@class resman.Core
local core = {}

---@param bytes string
---@return string digest 64 hexadecimal digits
function core.sha256(bytes) end

---@return string? key 32 random bytes
---@return string? message
---@return string? code
function core.new_key() end

--- Writes a file whole or not at all.
---@param path string
---@param bytes string
---@param secret? boolean for its owner alone, and never in place of another file
---@return true? ok
---@return string? message
---@return string? code
function core.write_file(path, bytes, secret) end

---@class resman.PackOrder
---@field name string
---@field grids integer[] width, height, margin and spacing of each atlas to make
---@field known? string a SHA-256; a file that has it is left out
---@field original? resman.PackedFile what it was, if a source pack has it only in compiled form

--- Packs the manager's files. `on_file` hears of each in turn: its place in `files`, the bytes
--- that it takes in the pack, its size and hash, and whether the pack now has its source, its
--- sheet and its atlases.
---@param path string
---@param key string?
---@param keep_sources boolean?
---@param files resman.PackOrder[]
---@param on_file fun(i: integer, stored: integer, size: integer, sha256: string, ...: boolean)
---@param finish fun(): string, string, string[], string[] manifest, ids, removed names, aliases
---@return integer? bytes
---@return string? message
---@return string? code
function core.write_pack(path, key, keep_sources, files, on_file, finish) end
