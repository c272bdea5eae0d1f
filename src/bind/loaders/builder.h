/* The sprite builder in the hands of scripts: loaders of sprites, and tag handlers. */
#pragma once

#include "bind/object.h"
#include "types/sprite/builder.h"

struct xml_node;

/* The userdata behind a script's builder. Its user value is the record of its load, and it works
 * only while that load is the running one, which keeps every pointer in it good. */
struct draft {
    struct object object;
    struct tag_site site;       /* without a builder once it is built, or its handler is over */
    const struct xml_node *tag; /* set if the builder is lent to this element's handler */
    struct animation_draft *filling; /* where add_step puts steps */
    struct resource *last_image;     /* known to be a dependency */
    struct sprite *built;
};

extern const struct binding builder_bindings[];

/* Pushes a draft of that load, which has no builder yet. */
struct draft *push_draft(lua_State *L, struct load *load);
