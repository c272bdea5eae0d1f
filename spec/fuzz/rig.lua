-- What the fuzz targets in Lua share.
local folder = require("spec.support.folder")
local resman = require("resman")

local rig = {}

--- Stands between the pieces of an input.
rig.BREAK = "\n~~\n"

--- Low, so that an input which asks for much is refused rather than slow.
local LIMITS = {
  mod_instructions = 100000,
  mod_bytes = 1000000,
  file_bytes = 65536,
  image_pixels = 65536,
  cells = 1024,
  steps = 2000,
  depth = 8,
}

function rig.pieces(input)
  local pieces = {}
  for piece in (input .. rig.BREAK):gmatch("(.-)" .. rig.BREAK) do
    pieces[#pieces + 1] = piece
  end
  return pieces
end

rig.folder = folder

--- Passes on a call's result. It may have failed, but `loader` would mean an error in our own code.
function rig.result(value, message, code)
  assert(value ~= nil or type(message) == "string" and code and code ~= "loader", message)
  return value
end

--- Calls `action` with a new manager over the folder.
function rig.with_manager(files, action)
  local rm = resman.new { files.path, threads = 0, limits = LIMITS, log = function() end }
  action(rm)
  rm:close()
end

--- Reads the pixels that drawing the frame would.
function rig.touch(frame)
  if frame and frame.image and frame.w > 0 and frame.h > 0 then
    assert(#frame.image:pixels(frame.x, frame.y, frame.w, frame.h) == frame.w * frame.h * 4)
  end
end

return rig
