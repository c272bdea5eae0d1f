#include "bind/mods/sandbox.h"

#include "bind/handles/record.h"
#include "bind/manager/manager.h"
#include "bind/mods/meter.h"
#include "core/load.h"

void sandbox_adopt(lua_State *L, int index) {
    index = lua_absindex(L, index);
    push_hook(L, "adopt");
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
    lua_replace(L, index);
}

/* A load that is waiting for this one, or NULL. */
static struct load *asker_of(const struct load *load) {
    LIST_EACH (at, &load->content->owner->node.dependents) {
        const struct edge *edge = edge_from_dependents(at);
        if (edge->dependent->load && edge_slot(edge)->content == load->content)
            return edge->dependent->load;
    }
    return NULL;
}

static int first_asker(struct call *call) {
    struct load *first = check_running_load(call);
    int depth = 0;
    for (struct load *above; (above = asker_of(first)); first = above)
        depth++;
    push_load_record(call->L, first);
    lua_pushinteger(call->L, depth);
    return 2;
}

struct crediting {
    struct load *load;
    struct text files;
};

static void call_credit_mods(lua_State *L, void *context) {
    const struct crediting *crediting = context;
    struct error *error = &crediting->load->error;
    push_hook(L, "credit_mods");
    lua_pushstring(L, error_message(error));
    lua_pushstring(L, load_name(crediting->load));
    lua_pushlstring(L, crediting->files.length ? crediting->files.chars : "",
                    crediting->files.length);
    lua_call(L, 3, 1);
    if (lua_type(L, -1) == LUA_TSTRING)
        fail(error, error->code, "%s", lua_tostring(L, -1));
}

/* If this goes wrong, the message stays as it is. */
static void credit_mods(struct load *load) {
    struct crediting crediting = {.load = load};
    watch_list(&load->content->watches, TOPIC_FILE, &crediting.files);
    if (!crediting.files.failed)
        call_protected(manager_of(load->cache), call_credit_mods, &crediting, NULL);
    text_clear(&crediting.files);
}

static int name_mods_in_errors(struct call *call) {
    call->manager->cache.host.explain_failure = credit_mods;
    return 0;
}

const struct binding sandbox_bindings[] = {
    {"new_meter", .bare = meter_new},
    {"run_metered", .bare = meter_run},
    {"is_metered", .bare = meter_is_running},
    {"read_meter", .bare = meter_read},
    {"stop_meter", .bare = meter_stop},
    {"first_asker", .guarded = first_asker},
    {"name_mods_in_errors", .guarded = name_mods_in_errors},
    {0},
};
