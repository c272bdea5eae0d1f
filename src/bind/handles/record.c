#include "bind/handles/record.h"

#include "bind/manager/manager.h"
#include "core/load.h"

/* Records are numbered from 1, and kept on small pages. One large table would stall a frame each
 * time that it grew, and again whenever Lua's collector had to go through it at once. */
enum {
    PAGE = 256
};

static int place_of(uint32_t number) {
    return (int)(number % PAGE) + 1;
}

/* Pushes nil for a page that has not been made. */
static void push_page(lua_State *L, int pages, uint32_t number) {
    lua_rawgeti(L, pages, (int)(number / PAGE) + 1);
}

static void push_own_page(lua_State *L, uint32_t number) {
    lua_rawgeti(L, STATE, SLOT_RECORDS);
    push_page(L, -1, number);
    lua_remove(L, -2);
}

void push_record_from(lua_State *L, int pages, const struct content *content) {
    push_page(L, pages, content->record);
    lua_rawgeti(L, -1, place_of(content->record));
}

void push_record_if_any(lua_State *L, const struct content *content) {
    if (!content->record) {
        lua_pushnil(L);
        return;
    }
    lua_rawgeti(L, STATE, SLOT_RECORDS);
    push_record_from(L, -1, content);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

/* A free place holds the number of the next free one. */
static void free_place(lua_State *L, uint32_t number) {
    struct records *records = &call_manager(L)->records;
    push_own_page(L, number);
    lua_pushinteger(L, records->first_free);
    lua_rawseti(L, -2, place_of(number));
    lua_pop(L, 1);
    records->first_free = number;
}

static void add_page(lua_State *L) {
    struct records *records = &call_manager(L)->records;
    lua_rawgeti(L, STATE, SLOT_RECORDS);
    lua_createtable(L, PAGE, 0);
    lua_rawseti(L, -2, (int)records->pages + 1);
    lua_pop(L, 1);
    uint32_t first = records->pages++ * PAGE;
    for (uint32_t number = first + PAGE; number-- > first && number > 0;)
        free_place(L, number);
}

void set_record(lua_State *L, struct content *content, int index) {
    struct records *records = &call_manager(L)->records;
    index = lua_absindex(L, index);
    if (!records->first_free)
        add_page(L);
    uint32_t number = content->record ? content->record : records->first_free;
    push_own_page(L, number);
    if (!content->record) {
        lua_rawgeti(L, -1, place_of(number));
        records->first_free = (uint32_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, place_of(number));
    lua_pop(L, 1);
    content->record = number;
}

void take_record(lua_State *L, struct content *content) {
    push_record_if_any(L, content);
    free_place(L, content->record);
    content->record = 0;
}

static void push_own_record(lua_State *L, struct content *content) {
    if (!content->record) {
        lua_newtable(L);
        if (!content->record) /* unless a finalizer has just made one */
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
