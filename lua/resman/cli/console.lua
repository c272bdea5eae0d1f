-- All that the command prints goes through here, where names from data lose their power over a
-- terminal.
local json = require("resman.offline.json")
local system = require("resman.core").system
local utf8 = require("resman.offline.utf8")

local console = {}

local BAR_WIDTH = 30

-- Controls, and the marks that change the direction of writing.
local UNPRINTABLE = { "%c", "\194[\128-\159]", "\226\128[\168-\174]", "\226\129[\166-\169]" }

---@param bytes string
---@return string
local function in_hex(bytes)
  return ("\\x%02x"):rep(#bytes):format(bytes:byte(1, -1))
end

---One line of harmless UTF-8.
---@param text string
---@return string
function console.printable(text)
  for _, pattern in ipairs(UNPRINTABLE) do
    text = text:gsub(pattern, in_hex)
  end
  return utf8.repair(text, in_hex)
end

---@param count integer
---@param noun string
---@return string
function console.counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---Ends the command with a message.
---@param message string
---@param status? integer 1 if left out
---@return any never
function console.fail(message, status)
  return error({ message = message, status = status or 1 })
end

---The value, or else the end of the command.
---@generic T
---@param value T?
---@param message? string
---@return T
function console.need(value, message)
  return value or console.fail(message or "failed")
end

---@class resman.Console
---@field private has_bar boolean whether progress is shown
---@field private bar? string what is on the screen now
local Console = {}

---@return resman.Console
function console.new()
  return setmetatable({ has_bar = system.ready_terminal() }, { __index = Console })
end

function Console:clear_progress()
  if self.bar then
    io.stderr:write("\r\27[K")
    self.bar = nil
  end
end

---@param label string
---@param done integer
---@param total integer
function Console:progress(label, done, total)
  if not self.has_bar then
    return
  end
  local fraction = total > 0 and math.min(done / total, 1) or 1
  local filled = math.floor(fraction * BAR_WIDTH)
  local track = ("#"):rep(filled) .. ("-"):rep(BAR_WIDTH - filled)
  local bar = ("%s [%s] %3d%%"):format(label, track, math.floor(fraction * 100))
  if bar ~= self.bar then
    io.stderr:write("\r", bar, "\27[K")
    self.bar = bar
  end
end

---Writes text that is safe already to the standard output.
---@param text string
function Console:write(text)
  self:clear_progress()
  local ok, problem = io.stdout:write(text, "\n")
  if ok then
    ok, problem = io.stdout:flush()
  end
  console.need(ok, "cannot write the output: " .. tostring(problem))
end

---@param line string
function Console:print(line)
  self:write(console.printable(line))
end

---@param value any
function Console:json(value)
  self:write(json.encode(value))
end

---Writes to the standard error. Only an indented line may follow the first, so that a name cannot
---pass for a message of its own.
---@param message string
function Console:complain(message)
  self:clear_progress()
  io.stderr:write("resman: ", console.printable(message):gsub("\\x0a\\x09", "\n\t"), "\n")
  io.stderr:flush() -- Windows buffers it, unless it is a console
end

return console
