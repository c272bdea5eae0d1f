/* The life of a resource. Read this file first.
 *
 *                    get                     share: one more reference
 *        ABSENT ------------->  LIVE  <---------------------.
 *          ^                   |    ^  `--------------------'
 *          |       release the |    | revive: a get that
 *          |    last reference |    | reads no file
 *          |                   v    |
 *          `----------------- ORPHAN
 *         expire: idle for too long, or over a budget
 *
 * A resource that loses its last reference while it still loads is UNWANTED instead of an orphan,
 * and the next update cancels its load.
 *
 * Nothing here frees data or runs a script, so a finalizer may release at any moment. load.c makes
 * the data, idle.c keeps the orphans in order, and sweep.c frees those that have expired. */
#include "core/resource.h"

/* ---- Get: a type, a name and params lead to one resource ---- */

struct resource *lifetime_get(struct cache *cache, struct type *type, const char *name,
                              const char *params, struct error *error) {
    struct text id = {0};
    resource_spell_id(&id, type->name, name, params);
    struct resource *resource = id.failed ? NULL : resource_find(cache, id.chars, id.length);
    if (!resource && !id.failed)
        resource = resource_new(cache, type, id.chars, name, params);
    if (!resource)
        fail_out_of_memory(error);
    text_clear(&id);
    return resource;
}

void lifetime_count_request(const struct resource *resource) {
    struct stats *stats = &resource->cache->stats;
    enum state state = resource_slot(resource)->state;
    if (state == STATE_LOADED || state == STATE_LOADING)
        stats->hits++;
    else
        stats->misses++;
    stats->revivals += resource->counts.standing == STANDING_ORPHAN;
}

/* ---- Share and revive: both just take a reference ---- */

/* A borrowed reference keeps the struct, but not the data: it never dangles, and can load again. */
void reference_borrow(struct reference *reference, struct resource *resource) {
    *reference = (struct reference){.resource = resource, .kind = REFERENCE_BORROWED};
    resource_anchor(resource);
}

void reference_own(struct reference *reference, struct resource *resource, enum holder holder) {
    reference_borrow(reference, resource);
    reference->kind = REFERENCE_OWNING;
    reference->generation = resource->counts.generation;
    reference->holder = holder;
    resource->counts.holders[holder]++;
    lifetime_recount(resource);
}

static bool owns(const struct reference *reference) {
    return reference->kind == REFERENCE_OWNING &&
           reference->generation == reference->resource->counts.generation;
}

bool reference_is_live(const struct reference *reference) {
    return reference->kind == REFERENCE_BORROWED || owns(reference);
}

/* ---- Release ---- */

bool reference_release(struct reference *reference) {
    if (!owns(reference))
        return false;
    struct resource *resource = reference->resource;
    label_free(reference->label);
    reference->kind = REFERENCE_DEAD;
    resource->counts.holders[reference->holder]--;
    resource->idle.needs_stamp = true;
    lifetime_recount(resource);
    notice_callback(resource);
    return true;
}

void reference_make_borrowed(struct reference *reference) {
    reference_release(reference);
    *reference = (struct reference){.resource = reference->resource, .kind = REFERENCE_BORROWED};
}

void reference_clear(struct reference *reference) {
    if (!reference->resource)
        return;
    reference_release(reference);
    resource_unanchor(reference->resource);
    *reference = (struct reference){0};
}

void lifetime_disown(struct resource *resource) {
    struct counts *counts = &resource->counts;
    counts->generation++;
    counts->holders[HOLDER_HANDLE] = counts->holders[HOLDER_ANIMATOR] = 0;
    while (!list_is_empty(&resource->labels))
        label_free(CONTAINER_OF(resource->labels.next, struct label, in_resource));
    lifetime_recount(resource);
    notice_callback(resource);
}

/* ---- Orphan: data that nobody references ---- */

static enum standing standing_of(const struct resource *resource) {
    if (resource_references(resource) > 0)
        return STANDING_LIVE;
    if (resource->current.state == STATE_LOADED)
        return STANDING_ORPHAN;
    return resource->current.state == STATE_LOADING ? STANDING_UNWANTED : STANDING_ABSENT;
}

void lifetime_recount(struct resource *resource) {
    enum standing was = resource->counts.standing;
    enum standing is = resource->counts.standing = standing_of(resource);
    struct type *type = resource->type;
    type->live += (size_t)(is == STANDING_LIVE) - (size_t)(was == STANDING_LIVE);
    type->orphans += (size_t)(is == STANDING_ORPHAN) - (size_t)(was == STANDING_ORPHAN);
    idle_touch(resource);
    /* Data whose file is gone was kept for its holders alone. The next reload frees it. */
    if (is == STANDING_ORPHAN && resource->current.content->is_kept &&
        resource->member.batch == BATCH_NONE && !idle_was_just_borrowed(resource))
        batch_note_change(resource->current.content, CHANGE_EDITED);
}

/* ---- Expire ---- */

bool lifetime_has_expired(const struct resource *orphan, double now) {
    double ttl = orphan->type->settings.orphan_ttl;
    if (ttl < 0)
        ttl = orphan->cache->orphan_ttl;
    return ttl == 0 || now - orphan->idle.last_use.time > ttl;
}

void lifetime_forget(struct resource *resource) {
    if (resource->counts.anchors > 0 || resource->member.batch != BATCH_NONE)
        return;
    map_remove(&resource->cache->resources, &resource->entry);
    resource_free(resource);
}
