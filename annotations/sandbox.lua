---@meta

---@class resman.Core
local core = {}

--- What one call into a mod's code may use.
---@param owner table
---@param instructions number
---@param bytes number
---@param own_folder string how the names of resman's own chunks begin
---@return userdata meter
function core.new_meter(owner, instructions, bytes, own_folder) end

--- Calls `action` under a meter, or under none, in place of the one that is running. Nothing can
--- yield across it.
---@param meter userdata?
---@param thread thread? the one to watch, if `action` resumes it; by default this one
---@param string_index table? the `__index` of strings meanwhile
---@param action function
---@return any first_result
---@return any second_result
function core.run_metered(meter, thread, string_index, action, ...) end

--- Whether a meter is watching this thread.
---@param owner? table whose it must be
---@return boolean
function core.is_metered(owner) end

---@param meter? userdata by default the running one
---@return "instructions"|"bytes"|"stack"|"additions"|"branches"|nil passed a limit
---@return string? place the file and line at which the mod was stopped
function core.read_meter(meter) end

--- Puts the running meter, if there is one, past a limit that Lua keeps.
---@param limit "additions"|"branches"
function core.stop_meter(limit) end

--- The load that has brought about the running one, through any others between them.
---@return resman.Record record which is the running load's own if no other has asked for it
---@return integer depth how many dependencies lead from that one to this
function core.first_asker() end

--- From now on, the message of each load that fails goes through the hook `credit_mods`.
function core.name_mods_in_errors() end
