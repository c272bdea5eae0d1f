#include "bind/loaders/tag.h"

#include "bind/handles/record.h"
#include "bind/loaders/builder.h"
#include "bind/loaders/document.h"
#include "bind/loaders/script.h"
#include "bind/manager/manager.h"
#include "types/sprite/attributes.h"

struct tag_run {
    struct load *load;
    const struct xml_node *node;
    const struct tag_site *site;
    bool failed;
};

static void call_handler(lua_State *L, void *context) {
    struct tag_run *run = context;
    struct draft *draft = push_draft(L, run->load);
    push_hook(L, "tag");
    push_load_record(L, run->load);
    lua_pushvalue(L, -3);
    lua_setfield(L, -2, "tag_draft");
    lua_pushstring(L, run->node->tag);
    push_xml_node(L, run->node);

    /* The builder is lent, and must come back however the handler ends. */
    draft->tag = run->node;
    draft->site = *run->site;
    int status = lua_pcall(L, 3, 2, 0);
    *draft = (struct draft){.object = draft->object};
    if (status != LUA_OK)
        lua_error(L);
    run->failed = !lua_isnil(L, -2);
    take_hook_failure(L, load_error(run->load));
}

bool run_tag(struct cache *cache, struct load *load, const void *node, void *builder) {
    struct tag_run run = {.load = load, .node = node, .site = builder};
    if (!call_protected(manager_of(cache), call_handler, &run, load_error(load)))
        return blame(load, place_of(node));
    return !run.failed;
}
