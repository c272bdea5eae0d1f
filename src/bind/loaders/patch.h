/* Brings the XML that a native loader reads to the patches in lua/resman/patch/, and back. */
#pragma once

#include "bind/call.h"
#include "core/cache.h"

/* For `host.patch_xml`: both roots are of `struct xml_node`. */
bool patch_xml(struct cache *cache, struct load *load, const void *root, void **patched);

/* A guarded binding. */
int patches_tag(struct call *call);
