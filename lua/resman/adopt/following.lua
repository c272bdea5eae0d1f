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
---@field is_saved? boolean the latest object was made from a file in the save folder

---@class resman.FollowedPixels
---@field followed resman.FollowedFile
---@field checksum number of the pixels as the file has them

---@class resman.Following
---@field package rm resman.Manager
---@field package origin resman.Origin
---@field package decoding resman.Decoding
---@field package files table<string, resman.FollowedFile> by path
---@field package pixels table<userdata, resman.FollowedPixels> by ImageData; the keys are weak
---@field package made_from table<userdata, userdata> the ImageData of an Image; all are weak
---@field package is_altered table<userdata, true> Images of other pixels than their file's; weak
---@field package has_collected boolean the collector has run since the last sweep
local Following = {}
Following.__index = Following

local TYPE = "adopted"
local NAME_IN_ID = "^" .. TYPE .. ":(.*)$"
local WEAK_KEYS = { __mode = "k" }

local OUT_OF_DATE = "%s has changed, but LÖVE cannot change %s; the next call gets the new file"
local ALTERED = "an Image that was made from altered pixels"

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
  if not file and followed.is_saved then
    return news -- the game has removed a file of its own
  end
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
---@param pixels any an ImageData
---@return number
local function checksum(self, pixels)
  return self.rm._core.checksum(pixels:getPointer(), pixels:getSize())
end

---@param self resman.Following
---@param followed resman.FollowedFile
local function pass_on_news(self, followed)
  local news = followed.handle.value --[[@as resman.FileNews]]
  if not news.objects then
    return
  end
  drop_dead_objects(followed)
  local left_behind
  for object in pairs(news.objects) do
    if followed.stamps[object] then
      followed.stamps[object] = news.stamp
      if self.is_altered[object] then
        left_behind = ALTERED
      elseif not kinds.refill(object, news.data[kinds.form_for(object)]) then
        left_behind = kinds.describe(object)
      elseif self.pixels[object] then
        self.pixels[object].checksum = checksum(self, object)
      end
    end
  end
  for _, data in pairs(news.data) do
    data:release()
  end
  news.objects, news.data = nil, {}
  if left_behind then
    self.rm:_log("warning", OUT_OF_DATE:format(followed.path, left_behind))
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
  self.pixels, self.is_altered = setmetatable({}, WEAK_KEYS), setmetatable({}, WEAK_KEYS)
  self.made_from = setmetatable({}, { __mode = "kv" })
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

---A game that saves a file anew and loads it at once may be passing one picture after another
---through it. The earlier objects must stay as they are.
---@param followed resman.FollowedFile
---@param stamp string
local function drop_earlier_objects(followed, stamp)
  for object, own_stamp in pairs(followed.stamps) do
    followed.stamps[object] = own_stamp == stamp and stamp or nil
  end
end

---@param object any
---@param file resman.AdoptedFile that it was made from
function Following:add(object, file)
  local path = self.origin:path_of(file.name)
  if not self.files[path] and not self.rm._core.running() then
    local handle = self.rm:request(TYPE, file.name)
    self.files[path] = handle
      and { path = path, handle = handle, stamps = setmetatable({}, WEAK_KEYS) }
  end
  local followed = self.files[path]
  if followed then
    if followed.is_saved and file.is_saved then
      drop_earlier_objects(followed, file.stamp)
    end
    followed.stamps[object], followed.is_saved = file.stamp, file.is_saved
    if object:type() == "ImageData" then
      self.pixels[object] = { followed = followed, checksum = checksum(self, object) }
    end
  end
end

---@param value any
---@return boolean
function Following:has_pixels(value)
  return self.pixels[value] ~= nil and not self.rm._is_closed
end

---An Image follows the file of its ImageData, unless the game has altered that in between.
---@param image userdata
---@param pixels userdata for which `has_pixels` holds
function Following:add_image_of(image, pixels)
  local source = self.pixels[pixels]
  source.followed.stamps[image], self.made_from[image] = source.followed.stamps[pixels], pixels
  self.is_altered[image] = source.checksum ~= checksum(self, pixels) or nil
end

---Stops following an ImageData, and the Images that were made from it.
---@param pixels userdata
function Following:remove_pixels(pixels)
  local source = self.pixels[pixels]
  if not source then
    return
  end
  self.pixels[pixels], source.followed.stamps[pixels] = nil, nil
  for image, made_from in pairs(self.made_from) do
    if rawequal(made_from, pixels) then
      source.followed.stamps[image] = nil
    end
  end
end

---Lets go of the files whose objects have all been collected or released.
function Following:sweep()
  if not self.has_collected or self.rm._is_closed then
    return
  end
  await_collection(self)
  for path, followed in pairs(self.files) do
    if not drop_dead_objects(followed) then
      self.files[path] = nil
      followed.handle:release("now")
    end
  end
end

return Following
