-- The input is an Aseprite file. Each frame of its sprite must show what that frame's canvas does.
local native = require("spec.native")
local rig = require("spec.fuzz.rig")

debug.sethook() -- this parser is in C

local MOST_COMPARED = 4

local files = rig.folder {}

local function checksum(image, x, y, w, h, ox, oy)
  local pixels, pitch = image:pointer()
  return native.frame_crc(pixels, pitch, x, y, w, h, ox, oy)
end

local function compare(rm, layers)
  local atlas = rig.result(rm:image("a.ase", { frames = "trimmed", layers = layers }))
  for frame = 1, atlas and MOST_COMPARED or 0 do
    if rm._core.image_cell(atlas, frame) then
      local canvas = assert(rm:image("a.ase", { frame = frame, layers = layers }))
      local w, h = canvas:size()
      local trimmed = checksum(atlas, rm._core.image_cell(atlas, frame))
      assert(trimmed == checksum(canvas, 0, 0, w, h, 0, 0))
    end
  end
end

return function(input)
  files:write("a.ase", input)
  rig.with_manager(files, function(rm)
    local sprite = rig.result(rm:sprite("a.ase", { trim = #input % 2 == 0 }))
    rig.touch(sprite and sprite:steps("stand")[1])
    compare(rm, #input % 3 == 0 and { "group/top", "map" } or nil)
  end)
end
