require("resman.love").adopt { watch = true }

-- The rest is plain LÖVE: `make adopted`. Catch the potions with the arrow keys, and paint on a
-- picture in art/ while you play.
love.graphics.setDefaultFilter("nearest", "nearest")

local SCALE, GROUND, CELL = 4, 140, 32

local sheet = love.graphics.newImage("art/slime.png")
local potion = love.graphics.newImage("art/potion.png")
local catch = love.audio.newSource("sounds/catch.wav", "static")
love.graphics.setNewFont("art/ui.ttf", 8)

local hops = {}
for i = 1, 6 do
  hops[i] = love.graphics.newQuad((i - 1) * CELL, CELL, CELL, CELL, sheet:getDimensions())
end

local x, time, score = 100, 0, 0
local falling = { x = 100, y = 20 }

function love.update(dt)
  local way = (love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0)
  x, time = math.max(10, math.min(190, x + way * 120 * dt)), time + dt
  falling.y = falling.y + (50 + 4 * score) * dt

  local is_caught = falling.y > GROUND - 20 and math.abs(falling.x - x) < 14
  if is_caught then
    catch:play()
  end
  if is_caught or falling.y > GROUND then
    score, falling = is_caught and score + 1 or 0, { x = love.math.random(10, 190), y = 0 }
  end
end

function love.draw()
  love.graphics.clear(0.47, 0.7, 0.37)
  love.graphics.scale(SCALE)
  love.graphics.draw(sheet, hops[math.floor(time * 10) % #hops + 1], x - CELL / 2, GROUND - CELL)
  love.graphics.draw(potion, falling.x - potion:getWidth() / 2, falling.y - potion:getHeight())
  love.graphics.print("Potions: " .. score, 4, 4)
end
