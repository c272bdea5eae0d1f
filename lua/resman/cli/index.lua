-- `resman index`
local console = require("resman.cli.console")
local find_moves = require("resman.cli.moves")
local json = require("resman.offline.json")
local names = require("resman.support.names")
local read_exactly = require("resman.cli.exact_json")
local sorted_keys = require("resman.support.sorted_keys")
local sources = require("resman.cli.sources")
local utf8 = require("resman.offline.utf8")

local FILE = "resources.json"

---@param run resman.Run
---@param rm resman.Manager
---@return resman.Hashes hashes
---@return table<string, true> skipped the files that are there, but cannot be read
local function hash_files(run, rm)
  local files, hashes, skipped = console.need(rm:list("**")), {}, {}
  for i, file in ipairs(files) do
    run.console:progress("hashing", i, #files)
    if not utf8.is_valid(file) then
      run.console:complain(("warning: %s gets no id: its name is not UTF-8"):format(file))
    elseif file ~= FILE then
      local bytes, problem = rm:read(names.literal(file))
      if bytes then
        hashes[file] = rm._core.sha256(bytes)
      else
        skipped[file] = true
        run.console:complain("warning: skipped " .. problem)
      end
    end
  end
  return hashes, skipped
end

---Whether this command made the entry, and keeps it up to date. Any other "hash" is the user's.
---@param entry table
---@return boolean
local function is_indexed(entry)
  return type(entry.hash) == "string" and #entry.hash == 64 and not entry.hash:find("%X")
end

---@param rm resman.Manager
---@param entry table
---@param skipped table<string, true>
---@return string? file nil if the entry names another id, or a file whose content is not known
local function file_of(rm, entry, skipped)
  local file = not names.is_id(entry.name) and rm._core.normalise(names.path(entry.name))
  return file and not skipped[file] and not names.is_hidden(file) and file or nil
end

---Where the entries of a file disagree, as after a name was corrected by hand, the right one wins.
---@param rm resman.Manager
---@param entries table<string, table>
---@param now resman.Hashes
---@param skipped table<string, true>
---@return resman.Hashes
local function recorded_hashes(rm, entries, now, skipped)
  local before = {}
  for _, id in ipairs(sorted_keys(entries)) do
    local entry = entries[id]
    local file = is_indexed(entry) and file_of(rm, entry, skipped)
    if file and (not before[file] or entry.hash == now[file]) then
      before[file] = entry.hash
    end
  end
  return before
end

---Readable, and the same on every machine, yet unlikely to be any other file's, in a mod too.
---@param rm resman.Manager
---@param entries table<string, table>
---@param file string
---@param hash string
---@return string
local function new_id(rm, entries, file, hash)
  local stem = file:match("[^/]*$"):match("^[^.]*"):gsub("[^%w_-]+", "_")
  local id
  repeat
    hash = rm._core.sha256(file .. "\0" .. hash)
    id = stem .. "-" .. hash:sub(1, 8)
  until not entries[id]
  return id
end

---@param rm resman.Manager
---@param entries table<string, table> changed in place
---@param hashes resman.Hashes
---@param skipped table<string, true>
---@param prune boolean
---@return table changes
local function update(rm, entries, hashes, skipped, prune)
  local changes, has_id = { added = {}, moved = {}, kept = {}, missing = {}, removed = {} }, {}
  local moves, doubts = find_moves(recorded_hashes(rm, entries, hashes, skipped), hashes)
  for _, id in ipairs(sorted_keys(entries)) do
    local entry = entries[id]
    local file = file_of(rm, entry, skipped)
    local doubt = doubts[file]
    if doubt then
      local kept = { id = id, name = file, copy = doubt.copy, replaced_by = doubt.replaced_by }
      table.insert(changes.kept, kept)
    elseif moves[file] then
      table.insert(changes.moved, { id = id, name = moves[file], from = file })
      file = moves[file]
      entry.name = names.literal(file) .. entry.name:sub(#names.path(entry.name) + 1)
    end
    if is_indexed(entry) and file and hashes[file] then
      entry.hash, has_id[file] = hashes[file], true
    elseif is_indexed(entry) and file then
      table.insert(prune and changes.removed or changes.missing, { id = id, name = file })
      entries[id] = not prune and entry or nil
    end
  end
  for _, file in ipairs(sorted_keys(hashes)) do
    if not has_id[file] then
      local id = new_id(rm, entries, file, hashes[file])
      entries[id] = { name = names.literal(file), hash = hashes[file] }
      table.insert(changes.added, { id = id, name = file })
    end
  end
  return changes
end

---@param out resman.Console
---@param changes table
local function print_changes(out, changes)
  local counts = {}
  for i, kind in ipairs({ "added", "moved", "kept", "missing", "removed" }) do
    for _, change in ipairs(changes[kind]) do
      local from = change.from and change.from .. " -> " or ""
      local why = change.copy and (" (changed; its old content is in %s)"):format(change.copy)
        or change.replaced_by and (" (replaced by %s)"):format(change.replaced_by)
      out:print(("%s @%s: %s%s%s"):format(kind, change.id, from, change.name, why or ""))
    end
    counts[i] = #changes[kind] .. " " .. kind
  end
  out:print(table.concat(counts, ", "))
end

---@param run resman.Run
---@return integer status
return function(run)
  local folder = run.args.folder
  local rm = sources.new_manager(run, function(level, message)
    -- What is written back is UTF-8, so there is nothing for the user to do.
    if not message:find(FILE .. ": this is not UTF-8", 1, true) then
      run.console:complain(level .. ": " .. message)
    end
  end)
  if rm._core.is_archive(folder) then
    console.fail(folder .. " is not a folder", 2)
  end
  -- Mounting has checked the entries, so a file that is broken is never overwritten.
  sources.mount(rm, { folder })
  local handle, message, code = rm:get("text", FILE)
  console.need(handle or code == "not_found", message)
  local old = handle and handle.value
  local entries = json.object(read_exactly(rm._core, old or "{}", FILE))
  local hashes, skipped = hash_files(run, rm)
  local changes = update(rm, entries, hashes, skipped, run.args.prune)
  local new = json.encode(entries) .. "\n"
  if new ~= old then
    console.need(rm._core.write_file(folder .. "/" .. FILE, new))
  end
  if run.args.json then
    run.console:json(changes)
  else
    print_changes(run.console, changes)
  end
  return 0
end
