-- Keeps the objects of an adopted game in step with their files.
--
-- Each file that has objects has one resource of the type here. That holds no data, and only
-- watches the file. It loads in the background, to cost the game's call nothing. A load that finds
-- objects out of date decodes the file once, and they take the data.
local failure = require("resman.support.failure")
local kinds = require("resman.adopt.kinds")

---@class resman.FollowedFile
---@field path string
---@field handle resman.Handle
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
local NAME_IN_ID = "^" .. TYPE .. ":(.*)$"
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

---What a load has found, until it is passed on.
---@class resman.FileNews
---@field stamp? string
---@field objects? table<userdata, true> those that were made from another state of the file
---@field data table<resman.Decoded, any> in each form that those can take

---@param self resman.Following
---@param ctx resman.Context
---@param name string
---@return resman.FileNews
local function load(self, ctx, name)
  local followed, news = self.files[self.origin:path_of(name)], { data = {} }
  ctx:size(0)
  self.rm._core.watch_file(name)
  self.rm._core.watch_topic("type", "image") -- a mod may add a loader
  if not (followed and drop_dead_objects(followed)) then
    return news
  end
  local file = self.origin:find(followed.path)
  file = failure.unwrap(file, followed.path .. ": the file is gone", "not_found")
  local forms = {}
  for object, stamp in pairs(followed.stamps) do
    if stamp ~= file.stamp then
      news.stamp, news.objects = file.stamp, news.objects or setmetatable({}, WEAK_KEYS)
      news.objects[object], forms[kinds.form_for(object) or false] = true, true
    end
  end
  for form in pairs(forms) do
    news.data[form] = form and self.decoding:decode(ctx, file, form) or nil
  end
  return news
end

---@param self resman.Following
---@param followed resman.FollowedFile
local function pass_on_news(self, followed)
  local news, left_behind =
    followed.handle.value, --[[@as resman.FileNews]]
    nil
  if not news.objects then
    return
  end
  drop_dead_objects(followed)
  for object in pairs(news.objects) do
    if followed.stamps[object] then
      followed.stamps[object] = news.stamp
      if not kinds.refill(object, news.data[kinds.form_for(object)]) then
        left_behind = object
      end
    end
  end
  for _, data in pairs(news.data) do
    data:release()
  end
  news.objects, news.data = nil, {}
  if left_behind then
    self.rm:_log("warning", OUT_OF_DATE:format(followed.path, kinds.describe(left_behind)))
  end
end

---@param self resman.Following
---@param id string of a resource that has loaded, reloaded or failed
---@param message? string
local function hear(self, id, message)
  local name = id:match(NAME_IN_ID)
  local followed = name and self.files[self.origin:path_of(name)]
  if followed and followed.handle.state == "loaded" then
    pass_on_news(self, followed)
  elseif followed and message then
    self.rm:_log("warning", message) -- the manager itself logs only a reload that fails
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
  for _, event in ipairs({ "loaded", "reloaded", "failed" }) do
    rm:on(event, function(id, message)
      hear(self, id, message)
    end)
  end
  await_collection(self)
  return self
end

---@param object userdata
---@param file resman.AdoptedFile that it was made from
function Following:add(object, file)
  local path = self.origin:path_of(file.name)
  if not self.files[path] and not self.rm._core.running() then
    local handle = self.rm:request(TYPE, file.name)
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
