/* References to resources. lifetime.c tells the whole story. */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct cache;
struct label;
struct resource;
struct type;

enum standing {
    STANDING_ABSENT,
    STANDING_LIVE,
    STANDING_ORPHAN,
    STANDING_UNWANTED,
};

enum holder {
    HOLDER_HANDLE,
    HOLDER_ANIMATOR,
};

/* Who points at a resource. */
struct counts {
    enum standing standing;
    uint32_t holders[2]; /* owning references, by enum holder */
    uint32_t edges;      /* references from the contents that depend on it */
    uint32_t pins;       /* calls that are using its data, which no sweep may free meanwhile */
    uint32_t anchors;    /* everything but edges that keeps the struct itself in memory */
    uint32_t generation; /* `destroy` starts a new one, which kills the owning references */
};

/* What a handle or an animator has of a resource. Zero refers to nothing. */
struct reference {
    struct resource *resource;
    struct label *label; /* says who holds it, for `why`; may be NULL */
    uint32_t generation;
    enum {
        REFERENCE_DEAD,
        REFERENCE_BORROWED,
        REFERENCE_OWNING
    } kind;
    enum holder holder;
};

/* The resource for a normalised name. With no reference it lasts until the next safe point. */
struct resource *lifetime_get(struct cache *cache, struct type *type, const char *name,
                              const char *params, struct error *error);

/* Counts a hit or a miss. Call it before the reference is taken. */
void lifetime_count_request(const struct resource *resource);

void reference_borrow(struct reference *reference, struct resource *resource);
void reference_own(struct reference *reference, struct resource *resource, enum holder holder);

/* False once it is released, or its resource destroyed. */
bool reference_is_live(const struct reference *reference);

/* Gives an owning reference back. Returns false, having done nothing, for any other. */
bool reference_release(struct reference *reference);

/* Releases a live reference, and leaves it borrowing the same resource. */
void reference_make_borrowed(struct reference *reference);

/* Releases it, and lets go of the struct too. */
void reference_clear(struct reference *reference);

/* Kills every owning reference. */
void lifetime_disown(struct resource *resource);

/* Call this after a resource's references or its state have changed. */
void lifetime_recount(struct resource *resource);

bool lifetime_has_expired(const struct resource *orphan, double now);

/* Frees the struct of an absent resource, unless something still points at it. */
void lifetime_forget(struct resource *resource);
