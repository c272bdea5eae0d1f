-- The files of a run, in the game's folder, another folder, a zip and two mods.
local catalog = require("spec.core.model_changes.catalog")
local setup = require("spec.core.model_changes.setup")
local support = require("spec.support")

local Files = {}
Files.__index = Files

function Files.new()
  local self = setmetatable({
    folder = support.folder(),
    paths = {}, -- source -> what to mount
    zipped = {}, -- name -> bytes
    flawed = {}, -- a list of { source, name, needs }, where the needs are the sound ones
    edits = 0, -- how many files were written or removed
    last_edit = {}, -- name -> the number of that edit
  }, Files)
  for source, ids in pairs(catalog.SOURCES) do
    self.paths[source] = self.folder:file(source)
    self:store(source, "resources.json", ids)
  end
  for source, script in pairs(setup.MOD_SCRIPTS) do
    self:store(source, "mod.lua", script)
  end
  self:write("game", catalog.FALLBACK, {})
  return self
end

--- Removes the file if there are no bytes.
function Files:store(source, name, bytes)
  self.edits = self.edits + 1
  self.last_edit[name] = self.edits
  for index = #self.flawed, 1, -1 do
    if self.flawed[index].source == source and self.flawed[index].name == name then
      table.remove(self.flawed, index)
    end
  end
  if source == "zip" then
    self.zipped[name] = bytes
    self.folder:write("zip.new", support.zip(self.zipped))
    self.folder:rename("zip.new", "zip")
  elseif bytes then
    self.folder:write(source .. "/" .. name, bytes)
  else
    self.folder:remove(source .. "/" .. name)
  end
end

local function bytes_of(name, edition, needs)
  if name:find("%.png$") then
    return support.png(1, 1, { edition % 256, math.floor(edition / 256) % 256, 0, 255 })
  end
  local list = #needs > 0 and '"' .. table.concat(needs, '","') .. '"' or ""
  return ('{"edition":"e%d","needs":[%s]}'):format(edition, list)
end

--- Writes a new edition. Each word is a need, such as "try:n2.node", or "broken".
function Files:write(source, name, words)
  local needs, sound = {}, {}
  for _, word in ipairs(words) do
    if word ~= "broken" then
      needs[#needs + 1] = word
      sound[#sound + 1] = catalog.RANK[word:match(":(.*)")] > catalog.RANK[name] and word or nil
    end
  end
  local bytes = bytes_of(name, self.edits + 1, needs)
  self:store(source, name, #needs < #words and bytes:sub(1, 20) or bytes)
  if #sound < #words then
    table.insert(self.flawed, { source = source, name = name, needs = sound })
  end
end

function Files:repair()
  while self.flawed[1] do
    self:write(self.flawed[1].source, self.flawed[1].name, self.flawed[1].needs)
  end
end

return Files
