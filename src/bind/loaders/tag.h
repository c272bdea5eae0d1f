/* Hands an element of sprite XML to the script that has registered its tag. */
#pragma once

#include "core/cache.h"

/* For `host.run_tag`: `node` is a `struct xml_node`, and `builder` a `struct tag_site`. */
bool run_tag(struct cache *cache, struct load *load, const void *node, void *builder);
