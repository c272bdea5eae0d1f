-- The textures behind images and frames. Each lives in its image's record, counts among that
-- image's bytes, and is freed with it. Scripts see one only through `gfx.quad`.
local Transfer = require("resman.gfx.transfer")
local check = require("resman.support.check")

---@class resman.ImageRecord
---@field texture any
---@field width integer
---@field height integer
---@field is_uploaded? boolean the texture shows the pixels; the core clears this on a write
---@field is_given? boolean a script may hold the texture, so it is left to the collector
---@field shrinks_linear? boolean these two are its filters, when a map last drew it
---@field grows_linear? boolean
---@field texture_bytes? integer
---@field transfer? resman.Transfer
---@field has_waited? boolean
---@field made? table as in resman.Record

---@param rm resman.Manager
---@param device resman.Device
---@param filter? string|string[]
return function(rm, device, filter)
  local core = rm._core

  ---@param record resman.ImageRecord
  ---@return integer change in the image's bytes
  local function free(record)
    local texture, bytes = record.texture, record.texture_bytes or 0
    record.texture, record.texture_bytes, record.is_uploaded, record.transfer = nil, nil, false, nil
    if texture and not record.is_given then
      texture:release()
    end
    return -bytes
  end
  local as_loader = { type = "image", unload = free }

  ---@param record resman.ImageRecord
  ---@param should_pause? fun(): boolean
  ---@return integer? change in the image's bytes; nil if there is more to send
  local function send(record, loan, address, width, height, version, should_pause)
    if record.is_uploaded then
      return 0
    end
    local transfer = record.transfer
    if not transfer or transfer.version ~= version then
      transfer = Transfer.new(device, width, height, record.texture)
      record.transfer, transfer.version = transfer, version
    end
    if not transfer:send(loan, address, should_pause) then
      return nil
    end
    -- Each new field can run out of memory, so the one that vouches for the others is set last.
    record.texture, record.is_uploaded = transfer:finish(filter), false
    record.width, record.height, record.transfer = width, height, nil
    local change = 0
    if not record.texture_bytes then
      record.made = record.made or {}
      table.insert(record.made, { as_loader, record })
      change = transfer:bytes()
      record.texture_bytes = change
    end
    record.is_uploaded = true
    return change
  end

  local function send_while_loading(record, loan, address, width, height, version)
    if not device.can_draw() then
      return 0
    end
    -- An upload is put off only once, so that it ends even if there is never time left.
    if not (record.is_uploaded or record.has_waited) and core.should_pause() then
      record.has_waited = true
      return nil
    end
    return send(record, loan, address, width, height, version, core.should_pause)
  end

  local visited
  local function send_now(record, ...)
    local change = send(record, ...)
    visited = record
    return change
  end

  ---A load of one of the types in `never_drawn` only copies its images, so they are not uploaded.
  local uploads = { never_drawn = { texture = true, font = true } }

  ---The record of an image with its texture up to date, or nil while the image is loading.
  ---@param image any
  ---@return resman.ImageRecord?
  function uploads.uploaded(image)
    if not core.is_handle(image) or image.type ~= "image" then
      check.misuse("a frame's image must be the handle of an image, got %s", tostring(image))
    elseif image.state == "loading" then
      return nil
    end
    local record = core.record(image) --[[@as resman.ImageRecord]]
    if not record.is_uploaded then
      local ok, problem = pcall(core.visit_pixels, image, send_now)
      if not ok then
        check.misuse("cannot draw %s: %s", image.id, tostring(problem))
      end
      record, visited = visited, nil
    end
    return record
  end

  function uploads.stop()
    core.set_uploader(nil)
    for _, image in ipairs(core.handles_of_type("image")) do
      if core.peek_record(image) then
        core.visit_pixels(image --[[@as resman.Image]], free)
      end
    end
  end

  core.set_uploader(send_while_loading, uploads.never_drawn)
  return uploads
end
