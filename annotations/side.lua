---@meta

---@class resman.Core
local core = {}

--- See src/bind/side/side_job.h.
---@param code string
---@param c_function? function
---@param runs_scripts? boolean
---@return userdata states
function core.new_side_states(code, c_function, runs_scripts) end

--- Copies a table of plain data into a parcel, or goes on with a parcel that is not yet whole.
--- Fails with `invalid` for anything else, and the message is then what that is.
---@param source table|userdata
---@param may_pause? boolean when the running load's time is up
---@return userdata? parcel
---@return boolean|string is_whole_or_message
---@return string? code
function core.wrap(source, may_pause) end

---@param parcel userdata which is whole, and empty in the end
---@param may_pause? boolean
---@return table? copy nil if it paused, and is to be called again
function core.unwrap(parcel, may_pause) end

--- Gives the running load a job.
---@param states userdata
---@param parcel userdata which is whole, and is left empty
---@param image? resman.Image whose `struct pixel_source` the job gets
---@param is_metered? boolean the job goes on with the count of the meter that is running
---@return true? ok
---@return string? message
---@return string? code
function core.start_side_job(states, parcel, image, is_metered) end

--- In the load's next step. Fails as `wrap` does if the job returned what is not plain data.
---@return userdata? parcel
---@return string? message
---@return string? code
function core.end_side_job() end

--- Does what those two do, at once and on this thread.
---@param states userdata
---@param parcel userdata
---@param image? resman.Image
---@param is_metered? boolean
---@return userdata? parcel
---@return string? message
---@return string? code
function core.run_side_job(states, parcel, image, is_metered) end
