-- Every sprite of The Mana World, against what that game's own client makes of it.
local support = require("spec.support")

local corpus = support.corpus

-- Sanitized and emulated builds are many times slower, and take a sample.
local STRIDE = tonumber(os.getenv("RESMAN_STRIDE"))
  or (support.sanitizer or support.skip.UNDER_QEMU) and 25
  or 1

local function read_expectations()
  local expected = { requests = {}, images = {}, animations = {} }
  for _, row in ipairs(corpus.rows("tmw-expected.tsv")) do
    local kind, name = row[1], row[2]
    if kind == "I" then
      expected.images[name] = table.concat(row, " ", 3, 5)
    elseif kind == "A" then
      local key = name .. " " .. row[3]
      expected.animations[key] = expected.animations[key] or {}
      expected.animations[key][table.concat(row, " ", 4, 6)] = row[7] or ""
    else
      local request = { name = name, variant = tonumber(row[3]), sets = {} }
      request.missing = kind == "X" and row[4]
      for i = 4, kind == "R" and #row or 0 do
        local set, image = row[i]:match("^(.-)=(.*)$")
        if set then
          request.sets[set] = image
        end
      end
      table.insert(expected.requests, request)
    end
  end
  table.sort(expected.requests, function(a, b)
    return a.name < b.name or (a.name == b.name and a.variant < b.variant)
  end)
  return expected
end

local function spell_step(step)
  local word = step.kind .. (step.target and ":" .. step.target or "")
  local milliseconds = math.floor(step.duration * 1000 + 0.5)
  if step.kind == "frame" then
    local numbers = { step.x, step.y, step.w, step.h, step.ox, step.oy, milliseconds }
    word = ("frame:%s,%s"):format(step.image.name, table.concat(numbers, ","))
  elseif step.kind == "pause" then
    word = "pause:" .. milliseconds
  end
  return step.chance == 100 and word or word .. "?" .. step.chance
end

local function each_animation(sprite, visit)
  for _, hp in ipairs(sprite:hp_levels()) do
    for _, action in ipairs(sprite:actions(hp)) do
      for _, direction in ipairs(sprite:directions(action, hp)) do
        visit(action, direction, hp)
      end
    end
  end
end

local function check_steps(sprite, request, animations)
  local wanted, found = {}, {}
  for key, steps in pairs(animations or {}) do
    wanted[key] = steps:gsub("frame:([^,]*)", function(set)
      return "frame:" .. request.sets[set]
    end)
  end
  each_animation(sprite, function(action, direction, hp)
    local words = {}
    for i, step in ipairs(sprite:steps(action, direction, hp)) do
      words[i] = spell_step(step)
    end
    found[("%d %s %s"):format(hp, action, direction)] = table.concat(words, " ")
  end)
  assert.same(wanted, found, sprite.id)
end

local function check_pixels(sprite, request, images, checked)
  local wanted, found = {}, {}
  for _, name in pairs(request.sets) do
    wanted[name] = true
  end
  for _, imageset in ipairs(sprite:dependencies()) do
    local image = imageset:dependencies()[1]
    found[image.name] = true
    if not checked[image.name] then
      checked[image.name] = true
      local width, height = image:size()
      local summary = ("%d %d %08x"):format(width, height, support.image_crc(image))
      assert.equal(images[image.name], summary, image.name)
    end
  end
  assert.same(wanted, found, sprite.id)
end

--- Returns how many frames it compared.
local function check_trimming(sprite, trimmed)
  local compared, count = {}, 0
  each_animation(sprite, function(action, direction, hp)
    local whole, cut = sprite:steps(action, direction, hp), trimmed:steps(action, direction, hp)
    assert(#whole == #cut, trimmed.id)
    for i, step in ipairs(whole) do
      assert(step.kind == cut[i].kind and step.duration == cut[i].duration, trimmed.id)
      if step.kind == "frame" and not compared[step] then
        compared[step], count = true, count + 1
        if support.frame_crc(step) ~= support.frame_crc(cut[i]) then
          error(("%s: step %d of %s %s differs"):format(trimmed.id, i, action, direction))
        end
      end
    end
  end)
  return count
end

describe("the sprites of The Mana World", function()
  corpus.it(
    "have the client's steps and pixels, trimmed or not, and leave by themselves",
    function()
      local expected = read_expectations()
      assert.equal(2237, #expected.requests)
      local rm, world = support.manager({}, { corpus.path("tmw.zip"), threads = 2 })
      local checked, frames = {}, 0

      local function start(request)
        return request
          and {
            rm:request("sprite", request.name, { variant = request.variant, trim = false }),
            rm:request("sprite", request.name, { variant = request.variant }),
          }
      end

      -- The workers load the next request while this one is checked.
      local upcoming = start(expected.requests[1])
      for i = 1, #expected.requests, STRIDE do
        local request, sprite, trimmed = expected.requests[i], upcoming[1], upcoming[2]
        upcoming = start(expected.requests[i + STRIDE])
        if request.missing then
          for _, handle in ipairs { sprite, trimmed } do
            local _, message, code = handle:wait()
            assert.equal("not_found", code, request.name)
            assert.matches(request.missing, message, 1, true)
          end
        else
          local key = request.name:match("^[^|]*") .. " " .. request.variant
          check_steps(assert(sprite:wait()), request, expected.animations[key])
          check_pixels(sprite, request, expected.images, checked)
          frames = frames + check_trimming(sprite, assert(trimmed:wait()))
        end
        sprite:release()
        trimmed:release()
        -- A few requests later they expire, which bounds the memory.
        world:advance(4)
        rm:update()
      end
      assert.is_true(frames > 1000)
      for name in pairs(STRIDE == 1 and expected.images or {}) do
        assert(checked[name], name)
      end

      assert.is_true(rm:stats().bytes > 0)
      world:advance(30.5)
      rm:update()
      assert.same({}, rm:resources())
      assert.equal(0, rm:stats().bytes)
    end
  )
end)
