-- What the specs of Aseprite's own files share. Pictures are spelled with a letter for each pixel.
local aseprite = require("spec.support.aseprite")
local support = require("spec.support")

local rig = { fails = require("spec.core.rig").fails }

rig.RGBA = {
  R = "\255\0\0\255",
  G = "\0\255\0\255",
  B = "\0\0\255\255",
  K = "\0\0\0\255",
  ["."] = "\0\0\0\0",
}

function rig.rgba(letters)
  return (letters:gsub("/", ""):gsub(".", rig.RGBA))
end

--- A cel of RGBA, as in "R./.G".
function rig.cel(layer, letters, options)
  options = options or {}
  options.w, options.h = #letters:match("^[^/]*"), 1 + select(2, letters:gsub("/", ""))
  options.pixels = rig.rgba(letters)
  return aseprite.cel(layer, options)
end

--- Any other colour is spelled as its numbers.
function rig.spell(image, x, y, w, h)
  local width, height = image:size()
  local letter_of, rows = {}, {}
  for letter, rgba in pairs(rig.RGBA) do
    letter_of[rgba] = letter
  end
  for row = 1, h or height do
    rows[row] = image:pixels(x or 0, (y or 0) + row - 1, w or width, 1):gsub("....", function(rgba)
      return rgba:byte(4) == 0 and "."
        or letter_of[rgba]
        or ("(%d,%d,%d,%d)"):format(rgba:byte(1, 4))
    end)
  end
  return table.concat(rows, "/")
end

--- A manager with a.aseprite, which is given as bytes or as for `aseprite.file`.
function rig.manager(file, options)
  local bytes = type(file) == "table" and aseprite.file(file) or file
  return support.manager({ ["a.aseprite"] = bytes }, options)
end

function rig.image(file, params, options)
  return rig.manager(file, options):get("image", "a.aseprite", params)
end

function rig.sprite(file, params, options)
  return rig.manager(file, options):get("a.aseprite", params)
end

function rig.drawn(file, params)
  return rig.spell(assert(rig.image(file, params)))
end

--- What each step of an action shows.
function rig.film(sprite, action)
  local pictures = {}
  for i, step in ipairs(sprite:steps(action or "stand")) do
    pictures[i] = step.w == 0 and "-" or rig.spell(step.image, step.x, step.y, step.w, step.h)
  end
  return table.concat(pictures, " ")
end

return rig
