-- `gfx.play`, and its voices.
local check = require("resman.support.check")
local failure = require("resman.support.failure")

---@class resman.PlayOptions
---@field volume? number from 0 to 1
---@field loop? boolean
---@field pitch? number 2 is an octave higher

local PLAY_OPTIONS = {
  volume = check.amount,
  loop = check.boolean,
  pitch = function(pitch, what)
    check.number(pitch, what, 1 / 16)
    if pitch > 16 then
      check.misuse("%s must be at most 16, got %s", what, pitch)
    end
  end,
}

---@class resman.Voice
---@field package _handle? resman.Handle its reference, until it ends
---@field package _value any what the handle's value was when it started
---@field package _source any
---@field package _is_music boolean
---@field package _is_paused? boolean
---@field package _options resman.PlayOptions
local Voice = {}
local voice_meta = { __index = Voice, __name = "resman.Voice" }

---@param voice resman.Voice
local function silence(voice)
  local source = voice._source
  voice._source = nil
  if source then
    pcall(function() -- a script may have released it
      source:stop()
    end)
  end
end

---Stopping twice, or after the end, does nothing.
function Voice:stop()
  local handle = self._handle
  self._handle, self._value = nil, nil
  silence(self)
  if handle then
    handle:release()
  end
end

---Music plays on the resource's own source, and each sound on a clone, so that they overlap.
---@param voice resman.Voice
---@param value any
local function start(voice, value)
  local source, options = voice._is_music and value or value:clone(), voice._options
  voice._value, voice._source = value, source
  source:stop()
  source:setVolume(math.min(options.volume or 1, 1))
  source:setLooping(options.loop or false)
  source:setPitch(options.pitch or 1)
  source:play()
  if voice._is_paused then
    source:pause()
  end
end

---A script's loader, or `put`, can give a sound any value.
---@param voice resman.Voice
---@param handle resman.Handle its own
---@param value any
---@return string? problem after which the voice has ended
local function try_start(voice, handle, value)
  local ok, raised = pcall(start, voice, value)
  if not ok then
    voice:stop()
    local cause = failure.parse(raised):gsub("^.-:%d+: ", "")
    return ("%s: its value, a %s, cannot be played: %s"):format(handle.id, type(value), cause)
  end
end

---Playing, or paused part of the way through.
---@param source any
---@return boolean
local function is_under_way(source)
  return source:isPlaying()
    or source.isPaused ~= nil and source:isPaused()
    or source.tell ~= nil and source:tell() > 0
end

---@param source any
---@return boolean
local function is_in_use(source)
  local is_whole, answer = pcall(is_under_way, source)
  return is_whole and answer
end

---LÖVE cannot tell a source that was paused at its very start from one that has ended.
---@param voice resman.Voice
---@return boolean
local function goes_on(voice)
  return voice._source ~= nil and (voice._is_paused or is_in_use(voice._source))
end

---Calls a method of the voice's source, unless the voice has ended.
---@param voice resman.Voice
---@param method string
---@param value? number
---@return boolean
local function tell_source(voice, method, value)
  -- A script may have released the source.
  return goes_on(voice) and pcall(voice._source[method], voice._source, value)
end

---A paused voice keeps its place and its reference.
function Voice:pause()
  self._is_paused = tell_source(self, "pause")
end

function Voice:resume()
  tell_source(self, "play")
  self._is_paused = false
end

---@param volume number from 0 to 1
function Voice:set_volume(volume)
  PLAY_OPTIONS.volume(volume, "the volume")
  self._options.volume = volume
  tell_source(self, "setVolume", math.min(volume, 1))
end

---@param pitch number 2 is an octave higher
function Voice:set_pitch(pitch)
  PLAY_OPTIONS.pitch(pitch, "the pitch")
  self._options.pitch = pitch
  tell_source(self, "setPitch", pitch)
end

check.guard_methods(Voice, voice_meta, "a voice", "voice")

---Ends a voice that is over. One that would go on for long moves over to a reloaded file.
---@param rm resman.Manager
---@param voice resman.Voice
local function tend(rm, voice)
  local handle = voice._handle
  local record = handle
    and not rm._is_closed
    and handle.state == "loaded"
    and rm._core.peek_record(handle)
  if not (record and goes_on(voice)) then
    voice:stop()
  elseif record.value ~= voice._value and (voice._is_music or voice._options.loop) then
    silence(voice)
    local problem = try_start(voice, handle --[[@as resman.Handle]], record.value)
    if problem then
      rm:_log("error", problem)
    end
  end
end

---@param rm resman.Manager
---@return resman.Player
return function(rm)
  ---@type resman.Voice[]
  local voices = {}
  ---The type and name of each value, so that `gfx.play` can take one from `rm.assets`.
  local origins = setmetatable({}, { __mode = "k" })
  ---@class resman.Player
  local player = { origins = origins, is_in_use = is_in_use }

  ---@param what any
  ---@return resman.Handle? owning
  ---@return string? message
  ---@return resman.Code? code
  local function open(what)
    if origins[what] then
      return rm:create(origins[what][1], origins[what][2])
    elseif rm._core.is_handle(what) then
      return what:retain()
    elseif type(what) ~= "string" then
      check.misuse("gfx.play takes a name, a handle or a value of rm.assets, got %s", type(what))
    end
    return rm:create(what)
  end

  ---@param what any a name, a handle, or a value from `rm.assets`
  ---@param options? resman.PlayOptions
  ---@return resman.Voice? voice
  ---@return string? message
  ---@return resman.Code? code
  function player.play(what, options)
    options = options == nil and {} or options --[[@as resman.PlayOptions]]
    check.options(options, PLAY_OPTIONS, "play options")
    local handle, message, code = open(what)
    if not handle then
      return nil, message, code
    elseif handle.type ~= "sound" and handle.type ~= "music" then
      handle:release()
      check.misuse("gfx.play takes a sound or music, got %s", handle.id)
    end
    local loaded
    loaded, message, code = handle:load()
    if not loaded then
      handle:release()
      return nil, message, code
    end
    local voice = setmetatable({
      _handle = handle,
      _is_music = handle.type == "music",
      _options = { volume = options.volume, loop = options.loop, pitch = options.pitch },
    }, voice_meta)
    for _, other in ipairs(voices) do
      if voice._is_music and other._is_music then
        other:stop()
      end
    end
    if not rm._core.is_borrowed(handle) then
      rm._core.label(handle, "a voice")
    end
    voices[#voices + 1] = voice
    local problem = try_start(voice, handle, handle.value)
    if problem then
      return nil, problem, "invalid"
    end
    return voice
  end

  function player.update()
    local kept = 0
    for i = 1, #voices do
      tend(rm, voices[i])
    end
    for i = 1, #voices do
      local voice = voices[i]
      voices[i] = nil
      if voice._handle then
        kept = kept + 1
        voices[kept] = voice
      end
    end
  end

  function player.stop_all()
    for _, voice in ipairs(voices) do
      voice:stop()
    end
  end

  return player
end
