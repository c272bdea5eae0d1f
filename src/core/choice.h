/* What earlier requests led to, so that asking again is one lookup.
 *
 * Lua works out the type and the loader of a request (lua/resman/loading/choice.lua), which may
 * take a look at the resource's file. The resource's *choice* then keeps the requests as they were
 * written, the loader, and a watch on that file. It does not keep the resource: it goes when the
 * resource has neither a reference nor data, when the file changes, or with choices_forget. */
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "vfs/watch.h"

struct resource;

/* One for each cache. */
struct choices {
    struct link all;
    struct map requests;
    struct text request; /* the one that is being looked up; kept, so that no hit allocates */
};

/* The resource that `choices->request` led to, or NULL. */
struct resource *choice_find(const struct choices *choices);

/* Remembers that the cache's `request` leads to the resource. `loader` is an index into its
 * type's list of loaders, from 1, or 0 if none was chosen. `seen` is the stamp of the resource's
 * file if that had a say, or else NULL. If memory is short, nothing is remembered. */
void choice_remember(struct resource *resource, int loader, const struct stamp *seen);

/* Looks at the file that had a say, and forgets the resource's choice if that has changed. */
void choice_check(struct resource *resource);

/* The loader that was remembered, or 0. */
int choice_loader(const struct resource *resource);

/* Has `watches` hear of a change to the file that had a say. False if memory ran out. */
bool choice_share_watch(const struct resource *resource, struct watch_set *watches);

void choice_forget(struct resource *resource);

/* Forgets every choice, and frees what `choices` holds. */
void choices_forget(struct choices *choices);
