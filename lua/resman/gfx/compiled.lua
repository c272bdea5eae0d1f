-- Lets LuaJIT compile what an animator does in most frames. A call of an ordinary C function ends a
-- trace, which with thousands of animators costs more than drawing them.
local has_ffi, ffi = pcall(require, "ffi")

local getmetatable, type = getmetatable, type

-- As in src/bind/types/animator.h.
local SHORTCUTS = has_ffi
  and ffi.typeof([[const struct {
    bool (*update)(void *animator, double time);
    double (*shown_key)(void *animator, void *manager);
  } *]])

---@param value any
---@return boolean
local function is_animator(value)
  return type(value) == "userdata" and getmetatable(value) == "an animator"
end

---@param core resman.Core
---@return (fun(value: any): number)? shown_key which gives 0 for "ask the core"; nil without LuaJIT
return function(core)
  if not (SHORTCUTS and jit and jit.status()) then
    return nil
  end
  local shown_key
  core.index_animators(function(ordinary, field, address, manager)
    local shortcuts, methods = ffi.cast(SHORTCUTS, address), {}
    local try_update, key, update = shortcuts.update, shortcuts.shown_key, ordinary.update
    manager = ffi.cast("void *", manager) -- passing a light userdata is not compiled
    for name, method in pairs(ordinary) do
      methods[name] = method
    end

    function methods.update(self, dt)
      if not (is_animator(self) and type(dt) == "number" and try_update(self, dt)) then
        update(self, dt)
      end
    end

    function shown_key(value)
      return is_animator(value) and key(value, manager) or 0
    end

    return function(self, name)
      return methods[name] or field(self, name)
    end
  end)
  return shown_key
end
