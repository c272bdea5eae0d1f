/* Decides which members of the open batch keep their old data. There are two rules.
 *
 * A broken file *holds back* whoever wants it, what those were made from, and what would have been
 * made from any of that. They are parked together.
 *
 * A resource whose file, id or type is *gone* holds nobody back. It keeps its data until something
 * that it was made from changes. Then it fails, or shows its fallback. */
#pragma once

#include "core/resource.h"

/* Who is blocked on the reload of one resource, and gets its failure in place of a warning. */
struct caller {
    const struct resource *resource; /* NULL for nobody */
    struct error *error;
    bool was_refused;
};

/* Whether a member has data to lose, and its reload made none. A fallback counts as data only for
 * a member that is wanted; to others it comes and goes with those who ask. */
bool verdict_has_failed(const struct resource *member);

/* Why the resource had to keep its old data, if another try would end the same way. Otherwise NULL.
 * Looks at the files concerned, with or without `watch`. */
const struct error *verdict_recall(struct resource *resource);

/* For a change of settings, after which another try might end better. */
void verdict_forget(struct cache *cache);

/* At a safe point, once the batch's loads have ended: takes those that keep their data out of the
 * batch, so that all the rest can swap. False if some must first load their fallbacks. */
bool verdict_reach(struct cache *cache, struct caller *caller);
