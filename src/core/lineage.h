/* What a content was made from, and so which changes must reload it.
 *
 * A loaded dependency passes a change on through its edge. A dependency that failed is let go, so
 * the content must watch whatever that one had tried. */
#pragma once

#include "core/resource.h"

/* Has `heir` watch all that `resource` and everything below it has tried, since a change to any of
 * that may mend a failure. False if memory ran out. */
bool lineage_inherit(struct content *heir, struct resource *resource);

/* For a load whose dependencies have all ended: sums up those that loaded, and inherits from the
 * others. False if memory ran out. */
bool lineage_sum_up(struct content *content);

/* Whether one of the content's dependencies has data that the open batch is about to replace. */
bool lineage_has_member(const struct content *content);

/* For a content that has just ended in its slot: queues it if it is out of date already. */
void lineage_finish(struct content *content);

/* Frees the edges to dependencies that did not load. */
void lineage_drop_misses(struct content *content);
