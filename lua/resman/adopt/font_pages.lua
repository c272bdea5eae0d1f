-- The pages that LÖVE would load for love.graphics.newFont(file, second).

---@param origin resman.Origin
---@param file resman.AdoptedFile
---@param second any
---@return any[] pages in order, each a path or whatever else the game gave; none unless a BMFont
return function(origin, file, second)
  if type(second) == "table" then
    return { unpack(second) }
  elseif second ~= nil then
    return { type(second) ~= "number" and second or nil }
  end
  local pages, folder = {}, file.path:match("^.*/") or ""
  local text = origin:read(file, 4) == "info" and origin:read(file) or ""
  for line in text:gmatch("\n%s*page (%C*)") do
    local id = tonumber(line:match("id=(%d+)"))
    local name = line:match('file="([^"]*)"') or line:match("file=(%S+)")
    if id and name then
      pages[id + 1] = folder .. name
    end
  end
  return pages
end
