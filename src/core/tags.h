/* The XML tags that scripts handle, and the files that they patch. Keeping both sets here lets a
 * file that meets neither load with no call into a script. */
#pragma once

#include "core/cache.h"
#include "vfs/watch.h"

/* `kind` is TOPIC_TAG or TOPIC_PATCHES. Also reloads what has met the name. False if memory ran
 * out. */
bool tags_set(struct cache *cache, enum topic_kind kind, const char *name, bool known);

void tags_clear(struct cache *cache);

/* Whether the file may have patches, which only a script can tell for sure. Either way the resource
 * reloads when they change. The name's suffix is ignored. */
bool tags_watch_patches(struct load *load, const char *name, bool as_text, bool *may_have);
