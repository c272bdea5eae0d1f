---@meta

--- An XML element.
---@class resman.Node
---@field tag string
---@field attr table<string, string>
---@field text string its own character data; empty if that is all white space
---@field file string
---@field line integer
---@field [integer] resman.Node its children

---@alias resman.DocumentKind "blob"|"text"|"json"|"xml"|"aseprite"

--- The keys of each table that was a JSON object, in the file's order.
---@class resman.KeyOrder
---@field [table] string[]
---@field repeated? string the first key that an object has twice

---@class resman.Core
local core = {}

--- Gives the workers a file to read and parse for the running load. The results are like those of
--- `take_document`, with true for a value. With `now` it does all of the work itself.
---@param kind resman.DocumentKind
---@param name string normalised
---@param now boolean?
---@param with_order boolean?
---@param bytes string? to parse in place of the file; `name` is then only for messages and nodes
---@return any value nil on failure
---@return any bytes_read_or_message
---@return any order_or_code
function core.start_document(kind, name, now, with_order, bytes) end

--- In the next step: the value, the file's size and, if asked, a `resman.KeyOrder`. Without a size,
--- the frame's time ran out: yield, and call it again. A failure does not fail the load.
---@param value any from the last call, as `order` is
---@param order resman.KeyOrder?
---@return any value nil on failure, and never else; JSON's `false` is a value
---@return any bytes_read_or_message
---@return any order_or_code
function core.take_document(value, order) end

---@param bytes string
---@param name string for messages
---@return any value nil on failure
---@return string? message
---@return string? code
function core.parse_json(bytes, name) end

--- Whether the file exists. The running load watches it either way.
---@param name string normalised
---@return boolean? exists nil on failure
---@return string? message
---@return string? code
function core.watch_file(name) end

---@alias resman.Codec "base64"|"csv"|"zlib"|"gzip"|"zstd"|"distinct"

--- Returns the decoded bytes, or true if the workers were given the job. `now` forbids that.
---@param format resman.Codec
---@param data string
---@param max_bytes number
---@param now boolean?
---@return string|true|nil result nil on failure
---@return string? message
---@return string? code
function core.start_decoding(format, data, max_bytes, now) end

--- In the step after `start_decoding` returned true. A failure does not fail the load.
---@return string? bytes
---@return string? message
---@return string? code
function core.take_decoded() end
