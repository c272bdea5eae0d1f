---@meta

--- What a loader or a tag handler is given. A failure raises, which fails the load with its code.
---@class resman.Context
local Context = {}

---@param name string
---@return string bytes
function Context:read(name) end

---@param name string
---@return string utf8
function Context:text(name) end

---@param name string
---@param options? { order?: boolean }
---@return any value
---@return resman.KeyOrder? order if asked for
function Context:json(name, options) end

---@param name string
---@return resman.Node
function Context:xml(name) end

--- Decodes data that came out of a file; a worker does it if there is much. The failure is
--- returned, for the loader to say where the data came from.
---@param format resman.Codec|"image"|"json"|"xml"
---@param data string
---@param max_bytes? number of a result that is bytes; `limits.file_bytes` applies too
---@return any result bytes, or else a borrowed image, a JSON value or an XML node; nil on failure
---@return string? message
---@return resman.Code? code
function Context:decode(format, data, max_bytes) end

--- Calls a function on a worker, in a Lua state of its own. The loader is suspended meanwhile.
---@param action function without upvalues
---@param ... any plain data
---@return any ... what it returned, which must be plain data too
function Context:work(action, ...) end

--- The sorted names that match. The resource reloads when such a file comes or goes.
---@param glob string
---@return string[]
function Context:list(glob) end

--- A handle that is no dependency, and loads only when it is used.
---@param ... any as for `rm:get`
---@return any borrowed
function Context:link(...) end

--- A loaded dependency.
---@param ... any as for `rm:get`
---@return any borrowed
function Context:get(...) end

--- A dependency that loads beside the others.
---@param ... any as for `rm:request`
---@return any borrowed
function Context:request(...) end

--- A dependency that may fail. It sees no fallback.
---@param ... any as for `rm:get`
---@return any borrowed
---@return string? message
---@return resman.Code? code
function Context:try(...) end

--- The name of `path` as seen from the file being loaded, or from the file `from`.
---@param path string
---@param from? string
---@return string
function Context:resolve(path, from) end

--- Whether there is such a file. The resource reloads when that changes.
---@param name string
---@return boolean
function Context:exists(name) end

--- One of the manager's `limits`.
---@param name string
---@return number
function Context:limit(name) end

--- The value from the loader that this one was put in front of.
---@return any
function Context:next() end

---@param message string
---@param node? { file: string?, line: integer? }
function Context:warn(message, node) end

--- Gives the frame back if `frame_time` is used up.
function Context:yield() end

--- What the value costs, in place of the bytes that were read.
---@param bytes number
function Context:size(bytes) end

--- The value for a loader of type `image`.
---@param width integer
---@param height integer
---@param rgba string
---@return userdata
function Context:image(width, height, rgba) end

---@return resman.Builder
function Context:sprite() end
