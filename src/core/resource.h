/* A resource is a type, a name and params. Its data lives in a `content`, which is NULL until it
 * loads. During a reload it also has a next content, which only the reload's own loads can see. */
#pragma once

#include "core/cache.h"
#include "core/graph.h"
#include "core/lifetime.h"

struct resource {
    struct map_entry entry;
    struct cache *cache;
    struct type *type;
    struct slot current;
    uint64_t version; /* changes with every load, unload and write; never repeats in a cache */

    /* Each belongs to the mechanism whose header defines it. */
    struct counts counts;
    struct idle idle;
    struct callback callback;
    struct node node;
    struct membership member;
    struct chores chores;
    struct choice *choice; /* may be NULL */

    struct link labels;
    const char *name, *params;
    char id[];
};

/* Says who holds an owning reference. */
struct label {
    struct link in_resource;
    enum holder holder;
    char text[];
};

/* Adds the id to `out`. Two different resources never have the same. */
void resource_spell_id(struct text *out, const char *type, const char *name, const char *params);

/* Adds a resource to the cache. NULL if memory ran out. */
struct resource *resource_new(struct cache *cache, struct type *type, const char *id,
                              const char *name, const char *params);
void resource_free(struct resource *resource);

struct resource *resource_find(const struct cache *cache, const char *id, size_t length);

/* The resource after `resource`, or the first for NULL, in no useful order. */
struct resource *resource_after(const struct cache *cache, const struct resource *resource);

uint32_t resource_holders(const struct resource *resource);
uint32_t resource_references(const struct resource *resource);

/* Whether a handle, an animator or a running call wants it, not counting dependents. */
bool resource_is_held(const struct resource *resource);

/* Whether it is held or on the screen. A reload loads such a resource again, and frees others. */
bool resource_is_wanted(const struct resource *resource);

/* Asks the next safe point to do something to it. */
void resource_defer(struct resource *resource, enum chore chore);

void resource_anchor(struct resource *resource);
void resource_unanchor(struct resource *resource);
void resource_pin(struct resource *resource);
void resource_unpin(struct resource *resource);

/* Labels an owning reference. If memory is short it stays anonymous. */
void label_set(struct reference *reference, const char *text);

/* Accepts NULL. */
void label_free(struct label *label);

/* ---- What a caller sees ---- */

struct slot *resource_slot_in(const struct resource *resource, enum view view);

/* The functions below answer in the view of the running load, or else in the current one. */
struct slot *resource_slot(const struct resource *resource);
size_t resource_bytes(const struct resource *resource);
uint64_t resource_version(const struct resource *resource);

/* Why it failed, or why it shows a fallback; otherwise NULL. */
const struct error *resource_error(const struct resource *resource);
const struct error *slot_error(const struct slot *slot);

/* The content that has a loaded resource's data: its own, or a lender's. */
struct content *resource_data_content(const struct resource *resource);

/* False for a content that is retired, or not placed yet. */
bool content_is_placed(const struct content *content);

/* Changes the version of a resource whose data was written in place. */
void resource_written(struct resource *resource);
