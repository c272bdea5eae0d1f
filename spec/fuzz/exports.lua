-- The pieces of the input are the JSON of a sheet, and another that its multipack may name.
local png = require("spec.support.png")
local rig = require("spec.fuzz.rig")

local files = rig.folder { ["sheet.png"] = png(32, 16, { 9, 9, 9, 255 }) }

return function(input)
  local pieces = rig.pieces(input)
  files:write("a.json", pieces[1])
  files:write("b.json", pieces[2] or "")
  rig.with_manager(files, function(rm)
    rig.result(rm:get("a.json"))
    local atlas, sprite = rig.result(rm:get("atlas", "a.json")), rig.result(rm:sprite("a.json"))
    for _, name in ipairs(atlas and atlas:names() or {}) do
      rig.touch(atlas:frame(name, { pivot = true }))
    end
    for _, action in ipairs(sprite and sprite:actions() or {}) do
      rig.touch(sprite:steps(action)[1])
    end
  end)
end
