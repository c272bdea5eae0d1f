-- Finds the levels of a world that touch or overlap, without comparing each with all the others.
--
-- Each level is filed by its top-left corner, in a grid of squares that are just large enough for
-- it. Their sides are powers of two, so there are few grids. A level then looks only into the
-- squares around it, in its own grid and in the coarser ones.
local floor = math.floor

local NONE = {}

---@param level resman.Level
---@return number
local function side_for(level)
  local side = 1
  while side < level.width or side < level.height do
    side = side * 2
  end
  return side
end

---@param a resman.Level
---@param b resman.Level
---@return boolean
local function touch(a, b)
  local meet_across = b.x <= a.x + a.width and a.x <= b.x + b.width
  return meet_across and b.y <= a.y + a.height and a.y <= b.y + b.height
end

---@param ctx resman.Context
---@param levels resman.Level[]
---@return table<number, integer[][][]> grids by their side: the levels' numbers, by row and column
local function file_levels(ctx, levels)
  local grids = {}
  for i, level in ipairs(levels) do
    if level.width > 0 then
      local side = side_for(level)
      local row, column = floor(level.y / side), floor(level.x / side)
      grids[side] = grids[side] or {}
      grids[side][row] = grids[side][row] or {}
      grids[side][row][column] = grids[side][row][column] or {}
      table.insert(grids[side][row][column], i)
    end
    ctx:yield()
  end
  return grids
end

---Calls `visit` once for each pair. A level whose size the world does not state touches none.
---@param ctx resman.Context
---@param levels resman.Level[]
---@param visit fun(i: integer, j: integer) with their numbers in `levels`
return function(ctx, levels, visit)
  local grids = file_levels(ctx, levels)

  ---Passes over the levels before `first`, whose own search has found this one.
  local function search(i, side, first)
    local level = levels[i]
    for row = floor(level.y / side) - 1, floor((level.y + level.height) / side) do
      for column = floor(level.x / side) - 1, floor((level.x + level.width) / side) do
        for _, j in ipairs((grids[side][row] or NONE)[column] or NONE) do
          if j >= first and touch(level, levels[j]) then
            visit(i, j)
          end
        end
      end
    end
  end

  for i, level in ipairs(levels) do
    local own_side = side_for(level)
    for side in pairs(level.width > 0 and grids or NONE) do
      if side >= own_side then
        search(i, side, side == own_side and i + 1 or 1)
      end
    end
    ctx:yield()
  end
end
