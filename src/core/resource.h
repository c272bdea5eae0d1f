/* A resource is an identity, and for now perhaps a content: what one load made, or is making.
 *
 * The identity stays in the cache while anything points at it, even with no data, which is why a
 * borrowed handle cannot dangle. Contents come and go. */
#pragma once

#include "core/cache.h"
#include "core/reference.h"
#include "vfs/watch.h"

enum state {
    STATE_UNLOADED,
    STATE_LOADING,
    STATE_LOADED,
    STATE_FAILED,
};

/* Follows from the state and the references. */
enum standing {
    STANDING_ABSENT,   /* no reference and no data: as good as gone */
    STANDING_LIVE,     /* referenced */
    STANDING_ORPHAN,   /* loaded, with no reference */
    STANDING_UNWANTED, /* loading, with no reference */
};

/* Of a member of a reload; see leftover.h. */
enum fate {
    FATE_SWITCHES,
    FATE_LEFT_OVER,
    FATE_KEPT,      /* a leftover that goes back to its old content */
    FATE_HELD_BACK, /* it does so because the whole reload failed */
    FATE_LOST,      /* it is held, and has neither that nor a new one */
};

/* `order` tells apart uses at the same reading of the clock. */
struct moment {
    double time;
    uint64_t order;
};

struct resource {
    struct map_entry entry;
    struct cache *cache;
    struct type *type;
    struct content *content; /* NULL when unloaded, or failed for want of memory */
    uint64_t version; /* changes with every load, unload and write; never repeats in a cache */
    enum state state;
    enum standing standing;

    uint32_t holders[2]; /* owning references, by enum holder */
    uint32_t edges;      /* references from other contents */
    uint32_t anchors;    /* all that points at the identity, but for edges */
    uint32_t pins;       /* calls that are using it */
    uint32_t generation;

    /* idle.c */
    struct link in_order; /* its type's idle list, or the cache's touched, unwanted or absent */
    struct heap_node out_of_order;
    struct moment last_use;
    uint64_t borrowed_in_frame;
    bool needs_stamp;

    /* notice.c */
    bool has_callback;
    struct link in_settled;

    /* settle.c */
    unsigned chores;
    struct link in_chores;

    /* reload.c */
    struct link in_stale;
    enum change change;
    enum fate fate;
    bool outdated;            /* it kept old data, because a reload failed */
    bool was_wanted;          /* by a holder or a dependent, when it kept that */
    bool is_affected;         /* it is stale, or depends on something that is */
    bool is_reloading;        /* for its own sake, not only as a dependency */
    struct content *previous; /* set aside while a reload is tried */
    struct resource *next_member;

    /* graph.c */
    struct link dependents;
    uint64_t walk;
    struct resource *walk_next, *walk_from;
    struct resource *next_undone;

    struct choice *choice; /* may be NULL; see choice.h */
    struct link labels;
    const char *name, *params;
    char id[];
};

struct label {
    struct link in_resource;
    enum holder holder;
    char text[];
};

/* Adds the id to `out`. Two different resources never have the same. */
void resource_spell_id(struct text *out, const char *type, const char *name, const char *params);

/* Not in the cache yet. NULL if memory ran out. */
struct resource *resource_new(struct cache *cache, struct type *type, const char *id,
                              const char *name, const char *params);
void resource_free(struct resource *resource);

uint32_t resource_holders(const struct resource *resource);
uint32_t resource_references(const struct resource *resource);
size_t resource_bytes(const struct resource *resource);

/* Whether a handle, an animator or a running call wants it, not counting dependents. */
bool resource_is_held(const struct resource *resource);

/* Why it failed, or why it shows a fallback; otherwise NULL. */
const struct error *resource_error(const struct resource *resource);

/* The content that has a loaded resource's data: its own, or a lender's. */
struct content *resource_data_content(const struct resource *resource);

/* Replaces the content, keeping every count right, and returns the old one. */
struct content *resource_swap(struct resource *resource, struct content *content, enum state state);

/* Changes the version of a resource whose data was written in place. */
void resource_written(struct resource *resource);

/* Changes what a content costs, whether or not its resource has it yet. */
void content_resize(struct content *content, size_t bytes);

/* To be called after its references or its state changed. */
void resource_recount(struct resource *resource);

/* Kills every owning reference. */
void resource_disown(struct resource *resource);

/* Keeps the identity in the cache. */
void resource_anchor(struct resource *resource);
void resource_unanchor(struct resource *resource);

/* Keeps the data from sweeps too, without showing in the reference count. */
void resource_pin(struct resource *resource);
void resource_unpin(struct resource *resource);

bool resource_needs_reload(const struct resource *resource);

/* An edit does not hide a redefinition that has yet to take effect. */
void resource_note_change(struct resource *resource, enum change change);

/* Notes the change, and queues a reload. */
void resource_mark_stale(struct resource *resource, enum change change);
