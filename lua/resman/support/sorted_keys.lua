-- Nothing that users see or store may depend on the order of `pairs`.

---@generic K
---@param map table<K, any> whose keys are all strings or all numbers
---@return K[]
return function(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end
