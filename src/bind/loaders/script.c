#include "bind/loaders/script.h"

#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/loaders/patch.h"
#include "bind/loaders/tag.h"
#include "bind/manager/manager.h"
#include "core/load.h"
#include "core/params.h"
#include "core/tags.h"
#include "types/image/image.h"

#include <string.h>

void take_hook_failure(lua_State *L, struct error *error) {
    if (lua_type(L, -2) != LUA_TSTRING)
        return;
    enum error_code code = ERROR_LOADER;
    for (int known = ERROR_NONE + 1; error_code_names[known]; known++)
        if (lua_type(L, -1) == LUA_TSTRING &&
            strcmp(lua_tostring(L, -1), error_code_names[known]) == 0)
            code = (enum error_code)known;
    fail(error, code, "%s", lua_tostring(L, -2));
}

struct script_load {
    struct load *load; /* NULL before the first step */
    int loader;        /* an index into the type's list of loaders, or 0 while none is chosen */
    bool may_have_patches;
};

/* In the list of a type that is written in C, that loader comes first. */
static bool is_native(const struct script_load *script) {
    return script->load->content->owner->type->native && script->loader == 1;
}

static void call_choose(lua_State *L, void *context) {
    struct script_load *script = context;
    const struct resource *resource = script->load->content->owner;
    push_hook(L, "choose");
    lua_pushstring(L, resource->type->name);
    lua_pushstring(L, resource->name);
    lua_pushstring(L, resource->params);
    lua_pushinteger(L, script->loader);
    lua_pushboolean(L, script->may_have_patches);
    lua_call(L, 5, 1);
    script->loader = (int)lua_tointeger(L, -1);
}

/* Takes the loader that the request has chosen, if its file is still the same. Where the loader may
 * be the one in C, it must be known now, so that such a load needs neither record nor coroutine. */
static bool begin(struct script_load *script, struct load *load) {
    struct resource *resource = load->content->owner;
    choice_check(resource);
    *script = (struct script_load){load, choice_loader(resource), false};
    if (!choice_share_watch(resource, &load->content->watches))
        return fail_out_of_memory(&load->error);
    bool is_picture =
        resource->type->native == &image_loader && !params_find(resource->params, "width");
    if (is_picture && !tags_watch_patches(load, resource->name, false, &script->may_have_patches))
        return false;
    return !resource->type->native || (is_native(script) && !script->may_have_patches) ||
           call_protected(manager_of(load->cache), call_choose, script, &load->error);
}

static void call_step(lua_State *L, void *context) {
    const struct script_load *script = context;
    push_hook(L, "step");
    push_load_record(L, script->load);
    lua_pushinteger(L, script->loader);
    lua_call(L, 2, 2);
    take_hook_failure(L, &script->load->error);
}

/* Every load starts here. One that a script drives keeps the rest of its state in its record. */
static enum step step(struct load *load, void *state) {
    struct script_load *script = state;
    if (!script->load && !begin(script, load))
        return STEP_FAILED;
    if (is_native(script))
        load_hand_over(load, load->content->owner->type->native);
    else
        call_protected(manager_of(load->cache), call_step, script, &load->error);
    return load_answer(load);
}

static const struct loader script_loader = {.state_size = sizeof(struct script_load), .step = step};

static void call_clock(lua_State *L, void *seconds) {
    push_hook(L, "clock");
    lua_call(L, 0, 1);
    if (lua_type(L, -1) == LUA_TNUMBER)
        *(double *)seconds = lua_tonumber(L, -1);
}

/* Time stands still while the clock fails, or while it is itself calling the manager. */
double read_script_clock(struct cache *cache) {
    struct manager *manager = manager_of(cache);
    if (!manager->is_reading_clock) {
        manager->is_reading_clock = true;
        call_protected(manager, call_clock, &manager->time, NULL);
        manager->is_reading_clock = false;
    }
    return manager->time;
}

struct use_query {
    const struct content *content;
    bool is_in_use;
};

static void call_in_use(lua_State *L, void *context) {
    struct use_query *query = context;
    push_hook(L, "in_use");
    push_record_if_any(L, query->content);
    lua_call(L, 1, 1);
    query->is_in_use = lua_toboolean(L, -1);
}

static bool in_use(struct cache *cache, struct content *content) {
    struct use_query query = {.content = content};
    call_protected(manager_of(cache), call_in_use, &query, NULL);
    return query.is_in_use;
}

static void call_swap(lua_State *L, void *context) {
    struct content **pair = context;
    push_hook(L, "swap");
    for (int i = 0; i < 2; i++) {
        if (!pair[i]->record)
            return;
        push_record_if_any(L, pair[i]);
    }
    lua_call(L, 2, 0);
}

static void swapped(struct cache *cache, struct content *current, struct content *old) {
    call_protected(manager_of(cache), call_swap, (struct content *[]){current, old}, NULL);
}

static void call_drop(lua_State *L, void *content) {
    take_record(L, content);
    push_hook(L, "drop");
    lua_insert(L, -2);
    lua_call(L, 1, 0);
}

static void drop_record(struct cache *cache, struct content *content) {
    if (!content->owner->type->native)
        manager_of(cache)->collector.dropped_bytes += content->bytes;
    call_protected(manager_of(cache), call_drop, content, NULL);
}

struct expansion {
    const char *name;
    struct text *out;
    struct error *error;
};

static void call_expand(lua_State *L, void *context) {
    const struct expansion *expansion = context;
    push_hook(L, "expand");
    lua_pushstring(L, expansion->name);
    lua_call(L, 1, 3);
    if (lua_type(L, 1) == LUA_TSTRING)
        text_add(expansion->out, "%s", lua_tostring(L, 1));
    take_hook_failure(L, expansion->error);
}

static bool expand_id(struct cache *cache, const char *name, struct text *out,
                      struct error *error) {
    struct expansion expansion = {name, out, error};
    return call_protected(manager_of(cache), call_expand, &expansion, error) && !error->code;
}

const struct host script_host = {
    .script_loader = &script_loader,
    .in_use = in_use,
    .swapped = swapped,
    .drop_record = drop_record,
    .expand_id = expand_id,
    .run_tag = run_tag,
    .patch = patch_file,
};

static int push_running_record(struct call *call) {
    push_load_record(call->L, call->manager->cache.loads.running);
    return 1;
}

static int running(lua_State *L) {
    const struct manager *manager = call_manager(L);
    if (!manager->is_open || !manager->cache.loads.running)
        return 0;
    if (!manager->cache.loads.running->content->record)
        return call_guarded(L, push_running_record);
    push_record_if_any(L, manager->cache.loads.running->content);
    return 1;
}

static int describe_load(struct call *call) {
    const struct resource *resource = check_running_load(call)->content->owner;
    lua_pushstring(call->L, resource->type->name);
    lua_pushstring(call->L, resource->name);
    lua_pushstring(call->L, resource->params);
    return 3;
}

static int finish_value(struct call *call) {
    size_t bytes = check_size(call->L, 1, "the size");
    struct load *load = check_running_load(call);
    if (load->content->owner->type->native || !load->content->record)
        misuse(call->L, "%s cannot hold a Lua value", load->content->owner->id);
    luaL_checktype(call->L, 3, LUA_TTABLE);
    set_record(call->L, load->content, 3);
    load->content->may_be_in_use = lua_toboolean(call->L, 2);
    load->content->wants_swap = lua_toboolean(call->L, 4);
    load_done(load, NULL, bytes, NULL);
    return 0;
}

static int lend(struct call *call) {
    struct resource *lender =
        check_loaded(call, 1, check_running_load(call)->content->owner->type->name);
    load_lend(check_running_load(call), lender);
    return 0;
}

static int warn(struct call *call) {
    const char *message = luaL_checkstring(call->L, 1);
    struct load *load = check_running_load(call);
    return push_load_result(call, load, load_warn(load, "%s", message));
}

static int watch_topic(struct call *call) {
    enum topic_kind kind = check_topic_kind(call->L, 1);
    const char *name = check_string(call->L, 2, "the topic");
    struct load *load = call->manager->cache.loads.running;
    bool is_found = lua_toboolean(call->L, 3);
    return push_load_result(call, load,
                            !load || (is_found ? load_watch_found : load_watch)(load, kind, name));
}

static int watch_folder(struct call *call) {
    const char *prefix = check_string(call->L, 1, "the folder");
    struct cache *cache = &call->manager->cache;
    const struct load *load = cache->loads.running;
    return push_result(call, !load ||
                                 watch_add_folder(cache->vfs, &load->content->watches, prefix) ||
                                 fail_out_of_memory(&call->error));
}

static int should_pause(lua_State *L) {
    const struct manager *manager = call_manager(L);
    struct load *load = manager->is_open ? manager->cache.loads.running : NULL;
    lua_pushboolean(L, load && load_should_pause(load));
    return 1;
}

const struct binding script_bindings[] = {
    {"running", .bare = running},
    {"describe_load", .guarded = describe_load},
    {"finish_value", .guarded = finish_value},
    {"lend", .guarded = lend},
    {"warn", .guarded = warn},
    {"watch_topic", .guarded = watch_topic},
    {"watch_folder", .guarded = watch_folder},
    {"should_pause", .bare = should_pause},
    {0},
};
