---@meta resman.core

--- The functions of one manager, called with a dot. They are resman's own and no interface.
---@class resman.Core
---@field members table<string, any> what every handle has; Lua adds methods here
---@field handle_metatable table
---@field native_methods table<string, table<string, function>> by type, for the types written in C
local core = {}

---@class resman.Holders: resman.Summary
---@field handles integer without a label
---@field animators integer without a label
---@field labels string[]
---@field dependents resman.Handle[]

-- Settings -------------------------------------------------------------------------------------

---@param settings table the options, with `orphan_ttl` and `budget` as numbers
function core.configure(settings) end

---@param limits resman.Limits every one of them
function core.set_limits(limits) end

--- Adds the type if it is new. See `struct type_settings`.
---@param settings table<string, string|number|boolean> its fields, and `name`
function core.configure_type(settings) end

---@param wanted boolean
function core.want_events(wanted) end

---@alias resman.TopicKind "file"|"id"|"tag"|"patches"|"type"

--- Says whether scripts handle a tag, or patch a file. What has met it reloads.
---@param kind "tag"|"patches"
---@param tag string
---@param known boolean
function core.set_tag(kind, tag, known) end

--- Reloads whatever watches a topic.
---@param kind resman.TopicKind
---@param name string
function core.announce(kind, name) end

-- Requests -------------------------------------------------------------------------------------

--- Wraps `get`, `request` or `create`. The result answers at once if it is called on `rm`, the
--- request is known to lead to a loaded resource, and nothing else is due.
---@generic F: function
---@param rm resman.Manager
---@param method F
---@return F
function core.with_fast_hits(rm, method) end

--- What a request led to before; see src/core/choice.h. A load that is running then watches the
--- file that had a say in it.
---@param type string?
---@param name string
---@param written_params string spelled, with any defaults that the request wrote out
---@return string? type
---@return string spelled_params
function core.recall(type, name, written_params) end

---@param type string?
---@param name string
---@param written_params string
---@param handle resman.Handle
---@param loader? integer its index
---@param seen? string the stamp of the file that had a say, or "" if there was no such file
function core.remember(type, name, written_params, handle, loader, seen) end

function core.forget_choices() end

--- Params in their one spelling, which src/core/params.h describes.
---@param values table
---@param spelled_defaults? string params that have these values are left out
---@return string? spelled
---@return string? message
---@return resman.Code? code `invalid` if they are not plain data
function core.spell_params(values, spelled_defaults) end

--- A new table of the params in all the spellings, where a later one wins.
---@param ... string?
---@return table
function core.read_params(...) end

---@param type string
---@param name string normalised
---@param spelled_params string
---@param insists? boolean fail rather than give data from before a mount
---@return resman.Handle? handle
---@return string? message
---@return resman.Code? code
function core.create(type, name, spelled_params, insists) end

--- Like `create`, but the handle is borrowed, and no dependency of the running load.
---@param type string
---@param name string normalised
---@param spelled_params string
---@return resman.Handle? handle
---@return string? message
---@return resman.Code? code
function core.link(type, name, spelled_params) end

---@param handle resman.Handle
---@param priority? number
---@param optional? boolean in a loader: wants the failure rather than a fallback
function core.start(handle, priority, optional) end

--- In a loader: whether it must yield, to be resumed when the resource has loaded or failed.
---@param handle resman.Handle
---@return boolean
function core.await(handle) end

--- Puts a load ahead of all that is less urgent.
---@param handle resman.Handle
---@param urgency? integer by default a new one, above all others
---@return integer urgency
function core.hurry(handle, urgency) end

--- Blocks until the resource has loaded or failed.
---@param handle resman.Handle
---@param urgency? integer
---@param insists? boolean also wait for a reload that the resource has to take part in
---@return true? loaded
---@return string? message
---@return resman.Code? code
function core.finish(handle, urgency, insists) end

--- Why the resource failed, or shows a fallback.
---@param handle resman.Handle
---@return string? message
---@return resman.Code? code
function core.error(handle) end

---@param handle resman.Handle
---@param record table
---@param bytes integer
---@param may_be_in_use any
---@return true? ok
---@return string? message
---@return resman.Code? code
function core.put(handle, record, bytes, may_be_in_use) end

--- Inside another call it only queues the reload.
---@param handle resman.Handle
---@return true? ok
---@return string? message
---@return resman.Code? code
function core.reload(handle) end

--- Queues a reload.
---@param handle resman.Handle
function core.invalidate(handle) end

---@param handle resman.Handle
function core.unload(handle) end

---@param handle resman.Handle
function core.destroy(handle) end

-- Handles --------------------------------------------------------------------------------------

---@param value any
---@return boolean
function core.is_handle(value) end

---@param handle resman.Handle
---@return boolean
function core.is_borrowed(handle) end

---@param handle resman.Handle
---@return resman.Handle
function core.borrow(handle) end

--- An owning handle, even while a loader runs.
---@param handle resman.Handle
---@return resman.Handle
function core.own(handle) end

--- Says who holds an owning handle, for `why`.
---@param handle resman.Handle
---@param text string
function core.label(handle, text) end

--- Has `take_due` report the resource once, at its next change.
---@param handle resman.Handle
---@param at_once boolean do not wait for a change
function core.notify(handle, at_once) end

---@class resman.Roster: userdata

---@return resman.Roster
function core.new_roster() end

--- Makes the resource a member, if it is not one, and turns `handle` into a borrowed one.
---@param roster resman.Roster
---@param handle resman.Handle
---@param label string for `why`
---@param must_own boolean take a reference even if `handle` has none
---@return integer? serial of the member; nil if the roster has been collected
---@return boolean adds_work whether it is new, or is loading again
---@return boolean owns whether the roster has a reference to it
function core.enlist(roster, handle, label, must_own) end

---@param roster resman.Roster
---@param handle resman.Handle
---@return integer? serial
function core.find_member(roster, handle) end

---@param roster resman.Roster
---@return integer finished
---@return integer total
function core.count_members(roster) end

---@param roster resman.Roster
---@param only_failed? boolean
---@return resman.Handle[] borrowed
function core.list_members(roster, only_failed) end

--- Releases every member.
---@param roster resman.Roster
---@param frees_now boolean
function core.dismiss(roster, frees_now) end

---@param handle resman.Handle
---@return string
function core.spelled_params(handle) end

--- Loads the resource if need be.
---@param handle resman.Handle
---@return table
function core.record(handle) end

---@param handle resman.Handle
---@return table? record if the resource is loaded and has one
function core.peek_record(handle) end

--- An `__index` that gives the `value` of `handles[key]`, or that itself if it is no handle.
---@param handles table<any, resman.Handle|table>
---@param on_use_in_loader fun(handle: resman.Handle)
---@return function
function core.value_index(handles, on_use_in_loader) end

-- The frame ------------------------------------------------------------------------------------

--- Cancels unwanted loads, looks for changed files, and reloads.
---@param deadline number on the clock of `now`, for reloads in the background
---@param is_new_frame boolean
function core.refresh(deadline, is_new_frame) end

--- Works until a load ends or the deadline passes.
---@param deadline number on the clock of `now`
---@param may_sleep boolean
---@return boolean was_busy
function core.pump(deadline, may_sleep) end

function core.sweep() end

--- From here to `end_frame`, Lua's collector works only in slices.
---@param frame_time number seconds
function core.begin_frame(frame_time) end

function core.end_frame() end

---@return integer count
---@return integer bytes
function core.collect() end

function core.close() end

---@return boolean
function core.has_news() end

--- Whether changes are waiting for a reload to take them in.
---@return boolean
function core.has_changes() end

--- Whether nothing is loading or reloading, and no callback is due.
---@return boolean
function core.is_at_rest() end

--- Appends the ids of the resources that have news for a callback.
---@param ids string[]
---@return integer events how many `next_event` has to give
function core.take_due(ids) end

--- Call it as often as `take_due` said.
---@return resman.Event event
---@return string id
---@return string? message
function core.next_event() end

--- Whether another of the manager's calls is on the stack.
---@return boolean
function core.is_nested() end

--- Monotonic seconds, whatever the `clock` option is.
---@return number
function core.now() end

--- Calls a function where it cannot yield.
---@param callback function
---@param ... any
---@return boolean ok
---@return any result its first, or what it raised with the traceback
function core.protect(callback, ...) end

-- Inspection -----------------------------------------------------------------------------------

---@return resman.Stats
function core.stats() end

---@return resman.Summary[]
function core.resources() end

---@param type string
---@return resman.Handle[] borrowed
function core.handles_of_type(type) end

---@param id string
---@return resman.Handle? borrowed
function core.find(id) end

---@param handle resman.Handle
---@return resman.Holders
function core.holders(handle) end

--- The topics of one kind that its load met. Files are those that it found, spelled as it asked for
--- them. A resource that failed has the topics of its dependencies too.
---@param handle resman.Handle
---@param kind resman.TopicKind
---@return string[]? names
---@return string? message
---@return resman.Code? code
function core.names_used(handle, kind) end

-- The running load -----------------------------------------------------------------------------

---@return table? record
function core.running() end

---@return string type
---@return string name
---@return string spelled_params
function core.describe_load() end

--- Ends the load. `record` takes the place of its record, and has the `value`.
---@param bytes number
---@param may_be_in_use any
---@param record table
---@param wants_swap any whether the hook `swap` is to hear when a reload swaps it in
function core.finish_value(bytes, may_be_in_use, record, wants_swap) end

--- Ends the load with the data of another resource of its type.
---@param handle resman.Handle
function core.lend(handle) end

--- Fails under `strict`.
---@param message string
---@return true? ok
---@return string? message
---@return resman.Code? code
function core.warn(message) end

--- Does nothing outside a load.
---@param kind resman.TopicKind
---@param name string
---@param is_found? boolean the name has a meaning now, so that losing it makes the resource gone
---@return true? ok
---@return string? message
---@return resman.Code? code
function core.watch_topic(kind, name, is_found) end

--- Has the load reload when the folder gains or loses an entry. Does nothing outside a load.
---@param prefix string a normalised name and a slash, or "" for the top
---@return true? ok
---@return string? message
---@return resman.Code? code
function core.watch_folder(prefix) end

---@return boolean
function core.should_pause() end

local native = {}

---@type lightuserdata
native.null = nil

---@type resman.System
native.system = nil

---@param hooks table<string, function>
---@param threads integer -1 for the cores
---@return resman.Core
function native.new(hooks, threads) end

return native
