#include "bind/types/drawing.h"

#include "bind/handles/record.h"
#include "bind/manager/manager.h"
#include "bind/types/animator.h"
#include "core/graph.h"
#include "core/load.h"
#include "types/image/image_source.h"

static const char uploader_key, never_drawn_key;

static bool is_image(const struct resource *resource) {
    return resource->type->native == &image_loader;
}

/* Takes the visitor and the content's record from the stack. True if it returned a number. */
static bool visit(lua_State *L, struct content *content) {
    struct image_source pixels = image_source_of(content->data);
    struct pixel_loan *loan = lua_newuserdatauv(L, sizeof *loan, 0);
    *loan = (struct pixel_loan){.tag = PIXEL_LOAN_TAG};
    lua_pushvalue(L, -1);
    lua_insert(L, -4); /* this copy keeps it from the collector */
    lua_pushlightuserdata(L, &pixels.source);
    lua_pushinteger(L, pixels.source.width);
    lua_pushinteger(L, pixels.source.height);
    lua_pushinteger(L, (lua_Integer)content->version);

    loan->source = &pixels.source;
    int status = lua_pcall(L, 6, 1, 0);
    loan->source = NULL;
    if (status != LUA_OK)
        lua_error(L);

    bool answered = lua_type(L, -1) == LUA_TNUMBER;
    if (answered)
        content_resize(content, content->bytes + (size_t)lua_tointeger(L, -1));
    lua_pop(L, 2);
    return answered;
}

int drawing_visit_pixels(struct call *call) {
    struct resource *image = check_loaded(call, 1, "image");
    struct content *content = resource_data_content(image);
    lua_settop(call->L, 2);
    push_record(call->L, image);
    visit(call->L, content);
    return 0;
}

struct uploading {
    struct load *load;
    bool is_paused;
};

static void upload_own_image(lua_State *L, void *context) {
    struct uploading *uploading = context;
    lua_rawgetp(L, STATE, &uploader_key);
    push_load_record(L, uploading->load);
    uploading->is_paused = !visit(L, uploading->load->content);
}

static void upload_dependencies(lua_State *L, void *context) {
    struct uploading *uploading = context;
    lua_rawgetp(L, STATE, &never_drawn_key);
    lua_getfield(L, -1, uploading->load->content->owner->type->name);
    if (lua_toboolean(L, -1))
        return;
    LIST_EACH (at, &uploading->load->content->dependencies) {
        struct resource *dependency = edge_from_dependencies(at)->dependency;
        if (resource_slot(dependency)->state != STATE_LOADED || !is_image(dependency))
            continue;
        struct content *content = resource_data_content(dependency);
        lua_rawgetp(L, STATE, &uploader_key);
        push_record(L, dependency);
        uploading->is_paused = !visit(L, content);
        if (uploading->is_paused)
            return;
    }
}

/* An image that is only the source of another, or of a texture, is never drawn itself. A failed
 * upload does not fail the load: the first draw tries again, and has a caller to tell. */
static enum step complete(struct load *load) {
    const struct resource *resource = load->content->owner;
    struct manager *manager = manager_of(load->cache);
    struct uploading uploading = {.load = load};
    if (is_image(resource) && load->content->data) {
        if (resource_holders(resource) > 0)
            call_protected(manager, upload_own_image, &uploading, NULL);
    } else if (!list_is_empty(&load->content->dependencies)) {
        call_protected(manager, upload_dependencies, &uploading, NULL);
    }
    return uploading.is_paused ? STEP_PAUSED : STEP_DONE;
}

int drawing_set_uploader(struct call *call) {
    lua_settop(call->L, 2);
    lua_rawsetp(call->L, STATE, &never_drawn_key);
    bool is_set = lua_toboolean(call->L, 1);
    lua_rawsetp(call->L, STATE, &uploader_key);
    call->manager->cache.host.complete = is_set ? complete : NULL;
    return 0;
}

int drawing_peek_image(lua_State *L) {
    const struct handle *handle = object_test(L, 1, &handle_class);
    if (!handle || handle->object.manager != call_manager(L))
        return 0;
    const struct resource *resource = peek_loaded(&handle->object, &handle->reference);
    if (!resource || !is_image(resource) || !resource_data_content(resource)->record)
        return 0;
    push_record_if_any(L, resource_data_content(resource));
    return 1;
}

int drawing_shown_frame(lua_State *L) {
    const struct animator *animator = object_test(L, 1, &animator_class);
    if (!animator) {
        lua_pushboolean(L, false);
        return 1;
    }
    if (animator->object.manager->is_open && reference_is_live(&animator->reference) &&
        resource_slot(animator->reference.resource)->state == STATE_LOADING) {
        lua_pushnil(L);
        return 1;
    }
    return animator_frame(L);
}

void drawing_note_write(lua_State *L, const struct resource *image) {
    const struct content *content = resource_data_content(image);
    if (!content->record)
        return;
    push_record_if_any(L, content);
    set_boolean(L, "is_uploaded", false);
    lua_pop(L, 1);
}
