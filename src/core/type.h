/* A resource type in one manager: who loads it, its settings, and its share of the counts. */
#pragma once

#include "base/map.h"
#include "core/loader.h"

struct cache;

#define SHARED_TYPE_BIT ((uint64_t)1 << 63)

struct type_settings {
    double orphan_ttl; /* negative: the manager's */
    size_t budget;
    const char *fallback; /* a normalised name, or "" */
    const char *root;
    bool has_loader; /* false once the last one has been taken away */
};

struct type {
    struct map_entry entry;
    struct link in_cache;
    const struct loader *native; /* NULL for a type that only scripts load */
    struct type_settings settings;
    char *strings; /* what the settings point into */

    size_t live, orphans, bytes;
    uint64_t bit;          /* stands for this type in a set; types past the 63rd share the last */
    uint64_t types_within; /* at least those that its orphans are or depend on, at any depth */

    /* The orphans, longest idle first. A dependency that is let go counts as idle from the moment
     * that its dependent became idle, which may be earlier than the end of the list. It then goes
     * into the heap, so that no insertion has to search the list. */
    struct link idle;
    struct heap idle_out_of_order;

    char name[];
};

struct type *type_find(const struct cache *cache, const char *name);

/* Types last as long as their cache. NULL if memory ran out. */
struct type *type_add(struct cache *cache, const char *name, const struct loader *native);
void type_free(struct type *type);

/* Copies the settings. False if memory ran out, and nothing has changed. */
bool type_configure(struct type *type, const struct type_settings *settings);
