-- Once all is idle and no file is flawed, what the game holds equals what a fresh manager loads.
-- The one exception: a resource whose file, id or type is gone keeps its data until something that
-- it was made from changes.
--
-- Resources are compared one at a time, down to which dependencies they have. That each was made
-- from what those now show is checked in every frame.
local catalog = require("spec.core.model_changes.catalog")
local expect = require("spec.core.model.rules").expect
local frame = require("spec.core.model_changes.frame")
local setup = require("spec.core.model_changes.setup")

local oracle = {}

local function load_afresh(fresh, handle)
  -- A type that is not registered raises.
  local ok, twin = pcall(fresh.get, fresh, handle.type, handle.name, handle.params)
  return ok and twin or nil
end

local function edition_of(fresh, name)
  local file = fresh:get("json", name)
  return file and file.value.edition
end

local function has_own_data(handle)
  return handle ~= nil and handle.state == "loaded" and not handle.error
end

--- Whether a value that cannot be made any more has had a new file, loader or id since. That is a
--- bad edit: the new version needs something that is not there, so it may hold others back.
local function is_badly_edited(game, fresh, handle)
  local value = setup.shown(handle)
  local edition = value.parts and edition_of(fresh, handle.name)
  if not edition or (handle.type == "extra" and not (game.undo.extra or game.undo.mod)) then
    return false
  end
  local wraps = handle.type == "node"
      and (game.undo.wrapper and 1 or 0) + (game.undo.tweak and 1 or 0)
    or 0
  if edition ~= value.edition or wraps ~= value.wraps then
    return true
  end
  for _, part in ipairs(value.parts) do
    local target = part.handle and not catalog.type_of(part.name) and fresh:request(part.name)
    if target and target.id ~= part.handle.id then
      return true
    end
  end
  return false
end

local function expect_unchanged(game, fresh, handle)
  local value = setup.shown(handle)
  local function same(name, was, is)
    expect(was == (is or was), "%s keeps its data, though %s has changed", handle.id, name)
  end
  if value.parts then
    local has_file = fresh:exists(handle.name)
    same(handle.name, value.edition, edition_of(fresh, handle.name))
    for _, part in ipairs(value.parts) do
      if part.how == "read" then
        -- An edit that fails only for want of a dependency is a bad one, and takes no data away.
        local is_bad_edit = has_file and game.files.last_edit[part.name] > value.edits_before
        same(part.name, part.seen, not is_bad_edit and edition_of(fresh, part.name))
      elseif part.how == "exists" and part.seen == "false" then
        same(part.name, part.seen, tostring(fresh:exists(part.name)))
      end
    end
  end
end

--- What a part stands for. A try cannot find what is gone, but it may find what was made from that.
local function target_of(part, fresh)
  local other = part.handle
  if other and (part.how == "try" or part.how == "guess") and fresh:exists(other.name) then
    return has_own_data(load_afresh(fresh, other)) and other.id or "nothing"
  end
  return other and other.id or part.seen
end

local function describe(handle, fresh)
  local value = setup.shown(handle)
  if type(value) == "string" or not value.parts then
    return value.edition or value
  end
  local words = { value.name, value.edition .. ("+wrap"):rep(value.wraps) }
  for _, part in ipairs(value.parts) do
    words[#words + 1] = ("%s:%s=%s"):format(part.how, part.name, target_of(part, fresh))
  end
  return table.concat(words, " ")
end

local function outcome(handle, fresh)
  if not handle or handle.state == "failed" then
    return "a failure"
  end
  return (handle.error and "the fallback " or "") .. describe(handle, fresh)
end

local function compare_get(game, fresh, name)
  local ok, twin = pcall(catalog.ask, fresh, "get", name)
  if ok and has_own_data(twin) then
    local handle, message = catalog.ask(game.rm, "get", name)
    expect(handle, "get fails for %s, which a fresh manager loads: %s", name, tostring(message))
    local is, wanted = outcome(handle, fresh), outcome(twin, fresh)
    expect(is == wanted, "get gives [%s] for %s, but a fresh one gives [%s]", is, name, wanted)
    handle:release()
  end
end

local function compare_with(game, fresh, name)
  local handles, twins = frame.visible(game), {}
  for _, handle in ipairs(handles) do
    twins[handle] = load_afresh(fresh, handle)
    if has_own_data(handle) and not has_own_data(twins[handle]) then
      if is_badly_edited(game, fresh, handle) then
        return
      end
    end
  end
  frame.check(game, true)
  for _, handle in ipairs(handles) do
    expect(handle.state ~= "loading", "%s is still loading", handle.id)
    if has_own_data(handle) and not has_own_data(twins[handle]) then
      expect_unchanged(game, fresh, handle)
    elseif handle.state ~= "unloaded" then
      local is, wanted = outcome(handle, fresh), outcome(twins[handle], fresh)
      expect(is == wanted, "%s is [%s], but a fresh load gives [%s]", handle.id, is, wanted)
      game.tally.compared = game.tally.compared + 1
    end
  end
  if name then
    compare_get(game, fresh, name)
  end
end

local function nothing_lingers(game)
  local stats, loaded = game.rm:stats(), {}
  expect(stats.loading + stats.reloading == 0, "something is still under way")
  for _, row in ipairs(game.rm:resources()) do
    loaded[row.name] = loaded[row.name] or row.state == "loaded" and row.type ~= "json"
  end
  for value in pairs(game.alive) do
    if not value.is_wrapped then
      expect(loaded[value.name], "an old value of %s was never unloaded", value.name)
      loaded[value.name] = false
    end
  end
  for id, count in pairs(game.unannounced) do
    expect(count <= 0, "no listener heard of a new version of %s", id)
  end
  for _, callback in ipairs(game.callbacks) do
    expect(callback.calls == 1, "on_done ran %d times", callback.calls)
  end
end

--- The manager must be idle, and no file flawed. A `name` is compared too, held or not.
function oracle.check(game, name)
  nothing_lingers(game)
  local fresh = game:fresh_manager()
  local ok, problem = pcall(compare_with, game, fresh, name)
  fresh:close()
  return ok or error(problem, 0)
end

return oracle
