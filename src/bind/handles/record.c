#include "bind/handles/record.h"

#include "bind/manager/manager.h"
#include "core/load.h"

void push_record_if_any(lua_State *L, const struct content *content) {
    lua_rawgeti(L, STATE, SLOT_RECORDS);
    lua_rawgetp(L, -1, content);
    lua_remove(L, -2);
}

void set_record(lua_State *L, struct content *content, int index) {
    index = lua_absindex(L, index);
    lua_rawgeti(L, STATE, SLOT_RECORDS);
    lua_pushvalue(L, index);
    lua_rawsetp(L, -2, content);
    lua_pop(L, 1);
    content->has_record = true;
}

void take_record(lua_State *L, struct content *content) {
    push_record_if_any(L, content);
    lua_rawgeti(L, STATE, SLOT_RECORDS);
    lua_pushnil(L);
    lua_rawsetp(L, -2, content);
    lua_pop(L, 1);
    content->has_record = false;
}

/* `has_record` decides, not the table: if memory ran out while a record was being dropped, the
 * table still has it, under an address that a new content may get. */
static void push_own_record(lua_State *L, struct content *content) {
    if (!content->has_record) {
        lua_newtable(L);
        if (!content->has_record) /* unless a finalizer has just made one */
            set_record(L, content, -1);
        lua_pop(L, 1);
    }
    push_record_if_any(L, content);
}

void push_record(lua_State *L, struct resource *resource) {
    push_own_record(L, resource_data_content(resource));
}

void push_load_record(lua_State *L, struct load *load) {
    push_own_record(L, load->content);
}

struct load *check_running_load(struct call *call) {
    struct load *load = call->manager->cache.loads.running;
    if (!load || load->loader_is_done || load->next_stage.loader)
        misuse(call->L, "this works only while its loader runs");
    return load;
}

int push_load_result(struct call *call, struct load *load, bool succeeded) {
    if (!succeeded)
        error_move(&call->error, &load->error);
    return push_result(call, succeeded);
}
