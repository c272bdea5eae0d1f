-- What must hold whenever the game can look, even in the middle of a reload.
local expect = require("spec.core.model.rules").expect
local setup = require("spec.core.model_changes.setup")

local frame = {}

--- The handles that the game holds, and those that their values were made from, each once.
function frame.visible(game)
  local list, listed = {}, {}
  local function visit(handle)
    if handle and handle.state ~= "released" and not listed[handle.id] then
      list[#list + 1], listed[handle.id] = handle, true
      local value = handle.state == "loaded" and setup.shown(handle)
      for _, part in ipairs(type(value) == "table" and value.parts or {}) do
        visit(part.handle)
      end
    end
  end
  for slot = 1, game.last_slot do
    visit(game.slots[slot])
  end
  return list
end

local function is_put(value)
  return type(value) == "table" and value.is_put
end

local function shows_no_mix(game, handle, is_sound)
  local value = setup.shown(handle)
  local known = game.versions[handle.version] or value
  expect(known == value, "%s changed, but not its version", handle.id)
  if not game.versions[handle.version] then
    game.versions[handle.version] = value
    game.unannounced[handle.id] = (game.unannounced[handle.id] or 0) + 1
  end
  if type(value) ~= "table" or not value.parts then
    return
  end
  expect(game.alive[value], "%s shows a value that was unloaded", handle.id)
  expect(value.name == handle.name or handle.error, "%s shows %s", handle.id, value.name)
  for _, part in ipairs(value.parts) do
    local other = part.handle
    -- A put cannot be refused, so a dependent that is held back lags behind it.
    if other and (is_sound or not (other.state == "loaded" and is_put(setup.shown(other)))) then
      expect(
        other.state == "loaded",
        "%s is made of %s, which is %s",
        handle.id,
        other.id,
        other.state
      )
      expect(setup.shown(other) == part.seen, "%s is made of another %s", handle.id, other.id)
      expect(other.version == part.version, "%s saw another version of %s", handle.id, other.id)
    end
  end
end

--- Asking for the stats takes waiting changes into the batch, so this is not done after every step.
function frame.check_stats(game)
  local rm, stats = game.rm, game.rm:stats()
  game.is_in_a_batch = stats.reloading > 0
  local sums, listed = { live = 0, orphans = 0, loading = 0, bytes = 0 }, {}
  for _, row in ipairs(rm:resources()) do
    expect(not listed[row.id], "%s is listed twice", row.id)
    listed[row.id] = true
    sums.bytes = sums.bytes + row.bytes
    sums.live = sums.live + (row.refcount > 0 and 1 or 0)
    sums.orphans = sums.orphans + (row.state == "loaded" and row.refcount == 0 and 1 or 0)
    sums.loading = sums.loading + (row.state == "loading" and 1 or 0)
  end
  for key, sum in pairs(sums) do
    expect(stats[key] == sum, "stats().%s is %d, the list gives %d", key, stats[key], sum)
  end
  expect(stats.peak_bytes >= stats.bytes, "the peak is below the present")
end

--- No edit, however bad, takes data away. Only what is gone or unloaded does.
local function keeps_its_data(game, handles)
  local had_data = game.has_data
  game.has_data = {}
  for _, handle in ipairs(handles) do
    game.has_data[handle.id] = handle.state == "loaded" and not handle.error
    local is_fine = game.has_data[handle.id] or not had_data[handle.id] or game.may_lose_data
    expect(is_fine, "%s lost its data", handle.id)
  end
end

--- `is_sound` says that no file can be holding a reload back.
function frame.check(game, is_sound)
  if not game.in_background then
    pcall(frame.visible, game) -- a use of data may run a blocking reload that is due
  end
  local loads, handles = game.loads, frame.visible(game)
  expect(game.loads == loads or not game.in_background, "a handle waited for a reload")
  keeps_its_data(game, handles)
  for _, handle in ipairs(handles) do
    if handle.state == "loaded" then
      shows_no_mix(game, handle, is_sound)
    elseif handle.state == "failed" then
      expect(handle.error, "%s failed without an error", handle.id)
    end
  end
  expect(not game.complaint, "%s", game.complaint or "")
end

return frame
