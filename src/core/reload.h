/* Reloading, beside the data that is in use.
 *
 *     a change --> the open batch: what read that name, and all that depends on it
 *              --> the ordinary scheduler loads a next content for each member that is wanted
 *              --> when no load is left, verdict.c decides who has to keep old data
 *              --> all other members swap their next content in, at once
 *
 * A change that arrives meanwhile joins the batch, and restarts the members that it touches. A
 * blocking reload is the same thing, waited for. Every function here needs a safe point. */
#pragma once

#include "core/resource.h"

/* The reloading of one update or wait: looks for edits, and moves the batch on. In the background
 * it leaves the loads to the scheduler, and stops at `deadline`. */
void reload_advance(struct cache *cache, double deadline, bool is_new_frame);

/* Takes the changes so far into the open batch, unless they have to wait for the next. */
void reload_gather_due(struct cache *cache);

/* Whether no batch is open, and the data that the last one replaced has been freed. */
bool reload_is_over(const struct cache *cache);

/* Whether changes are waiting for a batch to take them in. */
bool reload_has_changes(const struct cache *cache);

/* Gathers, and blocks until the batch has ended. */
void reload_wait(struct cache *cache);

/* Reloads a resource that is pinned, and waits. False if it has to keep its old data. */
bool reload_now(struct resource *resource, struct error *error);

/* The same, but a reload that failed is not run again while its files are as they were. */
bool reload_retry(struct resource *resource, struct error *error);

/* Gets a resource ready for a request that does not block. */
void reload_for_request(struct resource *resource);

/* Gets a resource ready for a `get`: waits for the reload that concerns it. Returns whether its
 * data is still from before a mount or another loader, which a `get` must not hand out. */
bool reload_for_get(struct resource *resource);

/* Whether both of those would have nothing to do for a loaded resource. Needs no safe point. */
bool reload_is_needless(const struct resource *resource);
