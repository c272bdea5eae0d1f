-- Keeps the objects of an adopted game in step with their files.
--
-- Each file that has objects has one resource of the type here. That holds no data, and only
-- watches the file. When it reloads it decodes the file once, and the objects take the data.
local failure = require("resman.support.failure")
local kinds = require("resman.adopt.kinds")

---@class resman.FollowedFile
---@field path string
---@field handle? resman.Handle
---@field stamps table<userdata, string> of the file as each object has it; the keys are weak

---@class resman.Following
---@field package rm resman.Manager
---@field package origin resman.Origin
---@field package decoding resman.Decoding
---@field package files table<string, resman.FollowedFile> by path
---@field font? userdata from `setNewFont`, which LÖVE keeps without its Lua object
---@field package has_collected boolean the collector has run since the last sweep
local Following = {}
Following.__index = Following

local TYPE = "adopted"
local WEAK_KEYS = { __mode = "k" }

local OUT_OF_DATE = "%s has changed, but LÖVE cannot change %s; the next call gets the new file"

---@param followed resman.FollowedFile
---@return boolean has_objects
local function drop_dead_objects(followed)
  for object in pairs(followed.stamps) do
    if not kinds.is_alive(object) then
      followed.stamps[object] = nil
    end
  end
  return next(followed.stamps) ~= nil
end

---@param self resman.Following
---@param ctx resman.Context
---@param name string
---@return table news the file's stamp, and its data in each form that an object can take
local function load(self, ctx, name)
  local followed, news = self.files[self.origin:path_of(name)], {}
  ctx:size(0)
  ctx:exists(name)
  if name:lower():find("%.png$") then
    self.rm._core.watch_topic("type", "image") -- a mod may add a loader
  end
  if not (followed and drop_dead_objects(followed)) then
    return news
  end
  local file = self.origin:find(followed.path)
  if not file then
    failure.raise(followed.path .. ": the file is gone", "not_found")
  end
  ---@cast file -nil
  local forms = {}
  for object in pairs(followed.stamps) do
    forms[kinds.form_for(object) or false] = true
  end
  for form in pairs(forms) do
    news[form] = form and self.decoding:decode(ctx, file, form) or nil
  end
  news.stamp = file.stamp
  return news
end

---@param self resman.Following
---@param followed resman.FollowedFile
local function pass_on_news(self, followed)
  local news, left_behind = followed.handle.value, nil
  drop_dead_objects(followed)
  for object, stamp in pairs(news.stamp and followed.stamps or {}) do
    local form = kinds.form_for(object)
    -- An image is also refilled when only its loader has changed. One made since the reload began
    -- may have no data here, and needs none.
    if (stamp ~= news.stamp or object:type() == "Image") and (news[form] or not form) then
      followed.stamps[object] = news.stamp
      left_behind = not kinds.refill(object, news[form]) and stamp ~= news.stamp and object
        or left_behind
    end
  end
  for _, form in ipairs({ "pixels", "samples" }) do
    if news[form] then
      news[form]:release()
      news[form] = nil
    end
  end
  if left_behind then
    self.rm:_log("warning", OUT_OF_DATE:format(followed.path, kinds.describe(left_behind)))
  end
end

---@param self resman.Following
local function await_collection(self)
  self.has_collected = false
  getmetatable(rawget(_G, "newproxy")(true)).__gc = function()
    self.has_collected = true
  end
end

---@param rm resman.Manager
---@param origin resman.Origin
---@param decoding resman.Decoding
---@return resman.Following
function Following.new(rm, origin, decoding)
  local self = { rm = rm, origin = origin, decoding = decoding, files = {} }
  setmetatable(self, Following)
  rm:register(TYPE, {
    load = function(ctx, name)
      return load(self, ctx, name)
    end,
  })
  rm._backend.never_drawn[TYPE] = true
  rm:on("reloaded", function(id)
    local name = id:match("^" .. TYPE .. ":(.*)$")
    local followed = name and self.files[origin:path_of(name)]
    if followed then
      pass_on_news(self, followed)
    end
  end)
  await_collection(self)
  return self
end

---@param object userdata
---@param file resman.AdoptedFile that it was made from
function Following:add(object, file)
  local path = self.origin:path_of(file.name)
  if not self.files[path] and not self.rm._core.running() then
    local handle = self.rm:get(TYPE, file.name)
    self.files[path] = handle
      and { path = path, handle = handle, stamps = setmetatable({}, WEAK_KEYS) }
  end
  if self.files[path] then
    self.files[path].stamps[object] = file.stamp
  end
end

---@param object userdata
function Following:remove(object)
  for _, followed in pairs(self.files) do
    followed.stamps[object] = nil
  end
end

---Lets go of the files whose objects have all been collected or released.
function Following:sweep()
  if not self.has_collected or self.rm._is_closed then
    return
  end
  await_collection(self)
  if self.font and self.font ~= rawget(_G, "love").graphics.getFont() then
    self.font = nil
  end
  for path, followed in pairs(self.files) do
    if not drop_dead_objects(followed) then
      self.files[path] = nil
      followed.handle:release("now")
    end
  end
end

return Following
