-- What specs share. docs/building.md has an overview.
local cleanup = require("spec.support.cleanup")
local clock = require("spec.support.clock")
local native = require("spec.native")
local settle = require("spec.support.settle")

local support = {
  corpus = require("spec.support.corpus"),
  defer = cleanup.defer,
  faults = require("spec.support.faults"),
  folder = require("spec.support.folder"),
  png = require("spec.support.png"),
  read = require("spec.support.read"),
  shell = require("spec.support.shell"),
  skip = require("spec.support.skip"),
  zip = require("spec.support.zip"),
}

--- "address" or "thread" in a sanitized build.
support.sanitizer = (os.getenv("RESMAN_SANITIZE") or ""):match(".+")

--- Under a sanitizer, wine or qemu, where a heavy spec may want a smaller input.
support.is_slow = (support.sanitizer or support.skip.PLATFORM) ~= nil

--- A manager without workers over a scratch folder of `files`; `options` go to `resman.new`, and
--- mounts among them come after the folder. Also returns the manager's world: that folder, with
--- `log` (a list of { level, message }), `logged(text)` (the first message that contains the text),
--- `advance(seconds)` and `now`, their sum. Only `advance` moves the idle clock, which all managers
--- share.
function support.manager(files, options)
  local world = support.folder(files)
  world.now, world.log = 0, {}
  clock.stop()

  function world:advance(seconds)
    self.now = self.now + seconds
    clock.advance(seconds)
  end

  function world:logged(text)
    for _, entry in ipairs(self.log) do
      if entry.message:find(text, 1, true) then
        return entry.message
      end
    end
  end

  local settings = {
    world.path,
    threads = 0,
    log = function(level, message)
      table.insert(world.log, { level = level, message = message })
    end,
  }
  for key, value in pairs(options or {}) do
    settings[type(key) == "number" and key + 1 or key] = value
  end

  -- Held weakly, so that a spec can watch a manager being collected.
  local made = setmetatable({}, { __mode = "v" })
  local rm = require("resman").new(settings)
  made.rm = rm
  settle.before_updates(rm)
  cleanup.defer(function()
    if made.rm then
      made.rm:close()
    end
  end)
  return rm, world
end

--- Collects until finalizers have run, and what they let go of is gone too.
function support.collect()
  for _ = 1, 3 do
    collectgarbage()
  end
end

--- The bytes that `action` has Lua allocate. LuaJIT's compiler allocates too, at moments that
--- change from run to run, so it is off meanwhile.
function support.garbage(action)
  if jit then
    jit.off()
    jit.flush()
  end
  collectgarbage()
  collectgarbage("stop")
  -- The collector has just shrunk the stack, and growing it back is not the action's doing.
  local function deepen(n)
    return n > 0 and deepen(n - 1) + 1 or 0
  end
  deepen(100)
  local before = collectgarbage("count")
  action()
  local bytes = (collectgarbage("count") - before) * 1024
  collectgarbage("restart")
  if jit then
    jit.on()
  end
  return bytes
end

--- A checksum of an image in which all invisible pixels are equal.
function support.image_crc(image)
  local pixels, pitch = image:pointer()
  return native.image_crc(pixels, pitch, image:size())
end

--- A checksum of what a frame draws and where, which trimming does not change.
function support.frame_crc(frame)
  local width, height = frame.image:size()
  local x, y, w, h = frame.x, frame.y, frame.w, frame.h
  assert(x >= 0 and y >= 0 and x + w <= width and y + h <= height, "frame outside its image")
  local pixels, pitch = frame.image:pointer()
  return native.frame_crc(pixels, pitch, x, y, w, h, frame.ox, frame.oy)
end

return support
