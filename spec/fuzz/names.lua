-- The pieces of the input are a name, which is also tried as a glob, and a JSON object of params.
local png = require("spec.support.png")
local rig = require("spec.fuzz.rig")

local NAMES = { "a.png", "a/a/ab.txt", "a/b.txt", "b/b/b/aba", "b/\195\137.txt" }

local files = rig.folder {}
for _, name in ipairs(NAMES) do
  files:write(name, png(5, 3, { 9, 9, 9, 255 }))
end

--- Tries every way to match, which the product must not.
local function matches(glob, name)
  if glob == "" then
    return name == ""
  elseif glob == "/**" or glob:find("^/%*%*/") then
    local deeper = name:match("^/[^/]*(/.*)")
    return matches(glob == "/**" and "/*" or glob:sub(4), name) or deeper and matches(glob, deeper)
  elseif glob:find("^%*") then
    return matches(glob:match("^%*+(.*)"), name)
      or name:find("^[^/]") and matches(glob, name:sub(2))
  end
  return glob:byte() == name:byte() and matches(glob:sub(2), name:sub(2))
end

local function check_name(rm, name)
  rig.result(rm:read(name))
  local normal = rig.result(rm._core.normalise(name))
  if not normal then
    return
  end
  assert(rm._core.normalise(normal) == normal)
  local path = "/" .. normal:match("[^|]*") .. "/"
  assert(path == "//" or not path:find("/%.?%.?/") and not path:find("\\"))
  local listed = {}
  for _, file in ipairs(NAMES) do
    listed[#listed + 1] = matches("/" .. normal, "/" .. file) and file or nil
  end
  assert(table.concat(assert(rm:list(name)), " ") == table.concat(listed, " "))
end

local function check_params(rm, name, values)
  local spelled = type(values) == "table" and rm._core.spell_params(values)
  if not spelled then
    return
  end
  assert(rm._core.spell_params(rm._core.read_params(spelled)) == spelled)
  for _, kind in ipairs { "image", "imageset", "sprite" } do
    local returned, handle, message, code = pcall(rm.get, rm, kind, name, values)
    if returned then
      rig.result(handle, message, code)
    else -- wrong params raise, but not by accident
      local is_quoted = (name .. spelled):find("lua/resman/")
      assert(not handle:find(is_quoted and "^lua/resman/" or "lua/resman/"), handle)
    end
  end
end

local function try(input)
  local pieces = rig.pieces(input)
  rig.with_manager(files, function(rm)
    check_name(rm, pieces[1])
    check_params(rm, pieces[1], rm._core.parse_json(pieces[2] or "{}", "params"))
  end)
end

return try, require("spec.fuzz.markup")
