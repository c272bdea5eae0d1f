-- Opens archives that lie among a manager's own files.
local nested = {}

---Looks beside the root that a back end has mounted, where a game keeps the pack of that root.
---@param rm resman.Manager
---@param name string
---@param secret string?
---@return integer? key
---@return string? message
---@return string? code
local function open_outside_root(rm, name, secret)
  local outer, message, code = rm._core.open_mount(rm._game_source --[[@as string]])
  if not outer then
    return nil, message, code
  end
  local key
  key, message, code = rm._core.open_nested(name, outer, secret)
  rm._core.close_mount(outer)
  return key, message, code
end

---@param rm resman.Manager
---@param name string a file's, or an id
---@param secret string? the key of an encrypted pack
---@return integer? key
---@return integer|string|nil depth_or_message how many mounts it lies in
---@return string? code
function nested.open(rm, name, secret)
  local function refuse(message, code)
    local prefix = message:find("^cannot mount ") and "" or ("cannot mount %s: "):format(name)
    return nil, prefix .. message, code
  end

  local file, message, code = rm:_expand(name)
  if not file then
    return refuse(message, code)
  end
  local holder = (rm._mounts or {})[rm._core.find_file(file) or 0] --[[@as resman.Mount?]]
  local depth, most = (holder and holder.depth or 0) + 1, rm._options.limits.mount_depth
  if depth > most then
    return refuse(
      ("it lies %d mounts deep, over limits.mount_depth (%d)"):format(depth, most),
      "limit"
    )
  end
  local key
  key, message, code = rm._core.open_nested(file, nil, secret)
  if code == "not_found" and rm._game_source then
    key, message, code = open_outside_root(rm, file, secret)
  end
  if not key then
    return refuse(message, code)
  end
  return key, depth
end

return nested
