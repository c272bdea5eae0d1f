-- Plays a script, and cuts one that fails down to the lines that matter.
local Game = require("spec.core.model_changes.game")
local cleanup = require("spec.support.cleanup")
local expect = require("spec.core.model.rules").expect
local frame = require("spec.core.model_changes.frame")
local steps = require("spec.core.model_changes.steps")

local unpack = table.unpack or unpack

local play = {}

-- For a crash, which leaves no chance to print the script afterwards.
local SHOWS_LINES = os.getenv("RESMAN_SHOW") ~= nil

local function words_of(line)
  if SHOWS_LINES then
    print(line)
  end
  local words = {}
  for word in line:gmatch("%S+") do
    words[#words + 1] = tonumber(word) or word
  end
  return words
end

local function start(line, tally)
  local options = {}
  for _, word in ipairs { unpack(words_of(line), 2) } do
    local key, value = word:match("^(.-)=(.*)$")
    options[key] = tonumber(value) or value
  end
  return Game.new(options, tally)
end

--- Returns nothing, or what went wrong and the number of its line. The tally counts the resources
--- that were `compared` with a fresh load, and the steps that came `in_a_batch`.
function play.run(lines, tally)
  cleanup.enter()
  local game, number = start(lines[1], tally or { compared = 0, in_a_batch = 0 }), 1
  local ok, problem = pcall(function()
    while number < #lines do
      number = number + 1
      if game.is_in_a_batch then
        game.tally.in_a_batch = game.tally.in_a_batch + 1
      end
      local words = words_of(lines[number])
      steps[words[1]](game, unpack(words, 2))
      frame.check(game)
    end
    game.rm:close()
    expect(not game.complaint, "%s", game.complaint or "")
    expect(not next(game.alive), "close left a value without its unload")
  end)
  game.rm:close()
  cleanup.leave()
  if not ok then
    return tostring(problem), number
  end
end

local function without(list, first, count)
  local rest = {}
  for index, item in ipairs(list) do
    rest[#rest + 1] = (index < first or index >= first + count) and item or nil
  end
  return rest
end

--- Returns a short script that fails the same check, and what goes wrong in it.
function play.shrink(lines, problem)
  local check = problem:match("^.-:%d+:")
  local function adopt(shorter)
    local other, number = play.run(shorter)
    if other and other:match("^.-:%d+:") == check then
      lines, problem = without(shorter, number + 1, math.huge), other
      return true
    end
  end
  local function drop_lines(count)
    local first = 2
    while first <= #lines do
      first = adopt(without(lines, first, count)) and first or first + count
    end
  end
  local function drop_needs(number)
    for need in (lines[number] or ""):gmatch(" %a+:%S+") do
      local shorter = { unpack(lines) }
      local from, to = (shorter[number] or ""):find(need, 1, true)
      if from and shorter[number]:find("^write") then
        shorter[number] = shorter[number]:sub(1, from - 1) .. shorter[number]:sub(to + 1)
        adopt(shorter)
      end
    end
  end

  adopt { lines[1]:gsub("threads=%d+", "threads=0"), unpack(lines, 2) }
  for _, count in ipairs { 32, 8, 3, 1 } do
    drop_lines(count)
  end
  for number = 2, #lines do
    drop_needs(number)
  end
  drop_lines(1)
  drop_lines(1)
  return lines, problem
end

return play
