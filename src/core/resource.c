#include "core/resource.h"

#include "core/content.h"
#include "core/idle.h"
#include "core/notice.h"

#include <stdlib.h>
#include <string.h>

/* Params hold no space, so an id that ends in `}` splits at its last space, and no other does. */
void resource_spell_id(struct text *out, const char *type, const char *name, const char *params) {
    size_t length = strlen(name);
    if (!*params && length > 0 && name[length - 1] == '}')
        params = "{}";
    text_add(out, "%s:%s%s%s", type, name, *params ? " " : "", params);
}

struct resource *resource_new(struct cache *cache, struct type *type, const char *id,
                              const char *name, const char *params) {
    size_t id_size = strlen(id) + 1;
    size_t name_size = strlen(name) + 1;
    struct resource *resource = calloc(1, sizeof *resource + id_size + name_size);
    if (!resource)
        return NULL;
    memcpy(resource->id, id, id_size);
    resource->name = memcpy(resource->id + id_size, name, name_size);
    resource->params = resource->id + id_size - 1 - strlen(params);
    resource->cache = cache;
    resource->type = type;
    resource->version = ++cache->version;
    list_init(&resource->in_order);
    list_init(&resource->in_settled);
    list_init(&resource->in_chores);
    list_init(&resource->in_stale);
    list_init(&resource->dependents);
    list_init(&resource->labels);
    return resource;
}

void resource_free(struct resource *resource) {
    choice_forget(resource);
    list_remove(&resource->in_order);
    list_remove(&resource->in_settled);
    list_remove(&resource->in_chores);
    list_remove(&resource->in_stale);
    free(resource);
}

uint32_t resource_holders(const struct resource *resource) {
    return resource->holders[HOLDER_HANDLE] + resource->holders[HOLDER_ANIMATOR];
}

uint32_t resource_references(const struct resource *resource) {
    return resource_holders(resource) + resource->edges;
}

bool resource_is_held(const struct resource *resource) {
    return resource_holders(resource) > 0 || resource->pins > 0;
}

size_t resource_bytes(const struct resource *resource) {
    return resource->state == STATE_LOADED ? resource->content->bytes : 0;
}

const struct error *resource_error(const struct resource *resource) {
    static const struct error out_of_memory = {.code = ERROR_LIMIT};
    if (resource->state == STATE_UNLOADED || resource->state == STATE_LOADING)
        return NULL;
    if (!resource->content)
        return &out_of_memory;
    return resource->content->error.code ? &resource->content->error : NULL;
}

struct content *resource_data_content(const struct resource *resource) {
    struct content *content = resource->content;
    while (content->lender)
        content = content->lender->content;
    return content;
}

void *resource_data(const struct resource *resource) {
    return resource_data_content(resource)->data;
}

void resource_written(struct resource *resource) {
    resource->version = resource->content->version = ++resource->cache->version;
}

static void count_bytes(struct resource *resource, size_t old_bytes) {
    struct cache *cache = resource->cache;
    size_t bytes = resource_bytes(resource);
    resource->type->bytes = resource->type->bytes - old_bytes + bytes;
    cache->bytes = cache->bytes - old_bytes + bytes;
    if (cache->bytes > cache->peak_bytes)
        cache->peak_bytes = cache->bytes;
}

void content_resize(struct content *content, size_t bytes) {
    size_t old_bytes = resource_bytes(content->owner);
    content->bytes = bytes;
    count_bytes(content->owner, old_bytes);
}

struct content *resource_swap(struct resource *resource, struct content *content,
                              enum state state) {
    struct cache *cache = resource->cache;
    struct content *old = resource->content;
    size_t old_bytes = resource_bytes(resource);
    if (state == STATE_LOADED)
        resource->version = content->version;
    else if (resource->state == STATE_LOADED)
        resource->version = ++cache->version;
    cache->loading += (size_t)(state == STATE_LOADING) - (size_t)(resource->state == STATE_LOADING);
    resource->content = content;
    resource->state = state;
    count_bytes(resource, old_bytes);

    if (content != old) {
        resource->outdated = false;
        list_remove(&resource->in_stale);
    }
    resource_recount(resource);
    notice_callback(resource);
    return old;
}

static enum standing standing_of(const struct resource *resource) {
    if (resource_references(resource) > 0)
        return STANDING_LIVE;
    if (resource->state == STATE_LOADED)
        return STANDING_ORPHAN;
    return resource->state == STATE_LOADING ? STANDING_UNWANTED : STANDING_ABSENT;
}

void resource_recount(struct resource *resource) {
    enum standing was = resource->standing;
    enum standing is = resource->standing = standing_of(resource);
    struct type *type = resource->type;
    type->live += (size_t)(is == STANDING_LIVE) - (size_t)(was == STANDING_LIVE);
    type->orphans += (size_t)(is == STANDING_ORPHAN) - (size_t)(was == STANDING_ORPHAN);
    idle_touch(resource);
    /* Old data was kept for its holders' sake, and must not be revived for anyone else. If it was
     * an orphan already, the reference came from the failed reload, which would only fail again. */
    if (resource->outdated && resource->was_wanted && is == STANDING_ORPHAN && was == STANDING_LIVE)
        resource_mark_stale(resource, resource->change);
}

void resource_disown(struct resource *resource) {
    resource->generation++;
    resource->holders[HOLDER_HANDLE] = resource->holders[HOLDER_ANIMATOR] = 0;
    for (struct link *link; (link = list_pop(&resource->labels));)
        free(CONTAINER_OF(link, struct label, in_resource));
    resource_recount(resource);
    notice_callback(resource);
}

void resource_anchor(struct resource *resource) {
    resource->anchors++;
}

void resource_unanchor(struct resource *resource) {
    if (--resource->anchors == 0 && resource->standing == STANDING_ABSENT)
        idle_touch(resource);
}

void resource_pin(struct resource *resource) {
    resource->pins++;
    resource_anchor(resource);
}

void resource_unpin(struct resource *resource) {
    resource->pins--;
    resource_unanchor(resource);
}

bool resource_needs_reload(const struct resource *resource) {
    return resource->outdated || !list_is_empty(&resource->in_stale);
}

void resource_note_change(struct resource *resource, enum change change) {
    if (change == CHANGE_REDEFINED || !resource_needs_reload(resource))
        resource->change = change;
}

void resource_mark_stale(struct resource *resource, enum change change) {
    resource_note_change(resource, change);
    list_append(&resource->cache->stale, &resource->in_stale);
}
