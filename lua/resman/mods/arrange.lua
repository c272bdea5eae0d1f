-- Puts loaded mods in another order, without loading them again.

---Puts the mods' mounts on top, in the order of `rm._mods`. Going from the top down, a mount passes
---only those that it must end up above, so no file changes hands only to change back.
---@param rm resman.Manager
local function raise_mounts(rm)
  local stack, above = nil, nil
  for i = #rm._mods, 1, -1 do
    local key = rm._mods[i].mount
    if rm._mounts[key] then
      if not stack or stack[#stack] ~= key then
        rm:_move_mount(key --[[@as integer]], above)
        stack = rm._core.mount_order()
      end
      repeat
        above = table.remove(stack)
      until above == key
    end
  end
end

---Gives the mods new ranks, above all others, and moves the files and patches of the loaded ones.
---@param rm resman.Manager
---@param list resman.LoadedMod[]
return function(rm, list)
  for _, mod in ipairs(list) do
    mod.owner.rank = rm:_next_rank()
  end
  table.sort(rm._mods, function(a, b)
    return a.owner.rank < b.owner.rank
  end)
  raise_mounts(rm)
  rm:_order_patches()
end
