-- A set of the words in a string, for lists that would take many lines as tables.

---@param words string
---@return table<string, true>
return function(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end
