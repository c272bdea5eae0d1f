-- Pixels on their way to a texture, in strips, so that a large image can take several frames.

local STRIP_PIXELS = 256 * 1024

---@class resman.Transfer
---@field device resman.Device
---@field width integer
---@field height integer
---@field old any the texture whose pixels it replaces
---@field draft any
---@field row integer the next to send
---@field version? integer of the image
local Transfer = {}
Transfer.__index = Transfer

---@param device resman.Device
---@param width integer
---@param height integer
---@param old any
---@return resman.Transfer
function Transfer.new(device, width, height, old)
  local draft = device.begin_draft(width, height, old)
  local self =
    { device = device, width = width, height = height, old = old, draft = draft, row = 0 }
  return setmetatable(self, Transfer)
end

---Sends one strip, and more until `should_pause` says so.
---@param loan userdata
---@param address lightuserdata
---@param should_pause? fun(): boolean
---@return boolean is_complete
function Transfer:send(loan, address, should_pause)
  local strip = should_pause and math.ceil(STRIP_PIXELS / self.width) or self.height
  while self.row < self.height do
    local count = math.min(strip, self.height - self.row)
    self.device.write_rows(self.draft, loan, address, self.row, count)
    self.row = self.row + count
    if should_pause and should_pause() then
      break
    end
  end
  return self.row == self.height
end

---@param filter? string|string[]
---@return any texture
function Transfer:finish(filter)
  if self.old then
    self.device.refill(self.old, self.draft)
  end
  return self.old or self.device.new_texture(self.draft, { filter = filter })
end

---@return integer
function Transfer:bytes()
  return self.width * self.height * 4
end

return Transfer
