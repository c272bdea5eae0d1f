#include "core/resource.h"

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
    if (!resource || !map_add(&cache->resources, &resource->entry,
                              memcpy(resource->id, id, id_size), id_size - 1)) {
        free(resource);
        return NULL;
    }
    resource->name = memcpy(resource->id + id_size, name, name_size);
    resource->params = resource->id + id_size - 1 - strlen(params);
    resource->cache = cache;
    resource->type = type;
    resource->version = ++cache->contents.version;
    list_init(&resource->idle.in_order);
    list_init(&resource->callback.in_due);
    list_init(&resource->callback.waiters);
    list_init(&resource->chores.in_queue);
    list_init(&resource->member.in_batch);
    list_init(&resource->member.in_parked);
    list_init(&resource->node.dependents);
    list_init(&resource->labels);
    idle_touch(resource);
    return resource;
}

void resource_free(struct resource *resource) {
    choice_forget(resource);
    list_remove(&resource->idle.in_order);
    list_remove(&resource->callback.in_due);
    list_remove(&resource->chores.in_queue);
    free(resource);
}

struct resource *resource_find(const struct cache *cache, const char *id, size_t length) {
    struct map_entry *entry = map_find(&cache->resources, id, length);
    return entry ? CONTAINER_OF(entry, struct resource, entry) : NULL;
}

struct resource *resource_after(const struct cache *cache, const struct resource *resource) {
    struct map_entry *entry = map_next(&cache->resources, resource ? &resource->entry : NULL);
    return entry ? CONTAINER_OF(entry, struct resource, entry) : NULL;
}

uint32_t resource_holders(const struct resource *resource) {
    return resource->counts.holders[HOLDER_HANDLE] + resource->counts.holders[HOLDER_ANIMATOR];
}

uint32_t resource_references(const struct resource *resource) {
    return resource_holders(resource) + resource->counts.edges;
}

bool resource_is_held(const struct resource *resource) {
    return resource_holders(resource) > 0 || resource->counts.pins > 0;
}

bool resource_is_wanted(const struct resource *resource) {
    return resource_is_held(resource) || idle_was_just_borrowed(resource);
}

void resource_defer(struct resource *resource, enum chore chore) {
    resource->chores.due |= chore;
    list_append(&resource->cache->chores, &resource->chores.in_queue);
}

void resource_anchor(struct resource *resource) {
    resource->counts.anchors++;
}

void resource_unanchor(struct resource *resource) {
    if (--resource->counts.anchors == 0 && resource->counts.standing == STANDING_ABSENT)
        idle_touch(resource);
}

void resource_pin(struct resource *resource) {
    resource->counts.pins++;
    resource_anchor(resource);
}

void resource_unpin(struct resource *resource) {
    resource->counts.pins--;
    resource_unanchor(resource);
}

void label_set(struct reference *reference, const char *text) {
    size_t size = strlen(text) + 1;
    struct label *label = malloc(sizeof *label + size);
    if (!label)
        return;
    label_free(reference->label);
    reference->label = label;
    label->holder = reference->holder;
    memcpy(label->text, text, size);
    list_init(&label->in_resource);
    list_append(&reference->resource->labels, &label->in_resource);
}

void label_free(struct label *label) {
    if (!label)
        return;
    list_remove(&label->in_resource);
    free(label);
}

struct slot *resource_slot_in(const struct resource *resource, enum view view) {
    bool sees_next = view == VIEW_NEXT && resource->member.batch == BATCH_OPEN;
    return (struct slot *)(sees_next ? &resource->member.next : &resource->current);
}

struct slot *resource_slot(const struct resource *resource) {
    return resource_slot_in(resource, resource->cache->loads.view);
}

size_t resource_bytes(const struct resource *resource) {
    const struct slot *slot = resource_slot(resource);
    return slot->state == STATE_LOADED ? slot->content->bytes : 0;
}

uint64_t resource_version(const struct resource *resource) {
    const struct slot *slot = resource_slot(resource);
    return slot->state == STATE_LOADED ? slot->content->version : resource->version;
}

const struct error *slot_error(const struct slot *slot) {
    static const struct error out_of_memory = {.code = ERROR_LIMIT};
    if (slot->state == STATE_UNLOADED || slot->state == STATE_LOADING)
        return NULL;
    if (!slot->content)
        return &out_of_memory;
    return slot->content->error.code ? &slot->content->error : NULL;
}

const struct error *resource_error(const struct resource *resource) {
    return slot_error(resource_slot(resource));
}

struct content *resource_data_content(const struct resource *resource) {
    struct content *content = resource_slot(resource)->content;
    while (content->lender)
        content = resource_slot_in(content->lender, content->view)->content;
    return content;
}

void *resource_data(const struct resource *resource) {
    return resource_data_content(resource)->data;
}

void resource_written(struct resource *resource) {
    struct content *content = resource_slot(resource)->content;
    content->version = ++resource->cache->contents.version;
    if (content->view == VIEW_CURRENT)
        resource->version = content->version;
}

bool content_is_placed(const struct content *content) {
    return resource_slot_in(content->owner, content->view)->content == content;
}
