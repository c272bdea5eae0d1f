/* A sprite while it is being built. Only the builder's own files include this. */
#pragma once

#include "base/map.h"
#include "types/sprite/builder.h"

/* Each kind of entry starts with its map_entry, and has its key behind it in the same block. */

/* A name, stored once however often it is used. */
struct symbol {
    struct map_entry entry;
    size_t offset;                        /* among the finished sprite's strings */
    const struct animation_draft *labels; /* the last animation seen to have a label of this name */
    uint32_t label;
};

struct named_sheet {
    struct map_entry entry;
    struct sheet sheet;
};

/* What a name means at one hp level. */
struct definition {
    struct map_entry entry;
    const struct symbol *name;
    int hp;
    struct action_draft *action;
    bool implied; /* by an action of another name */
};

struct step_draft {
    struct sprite_step step;
    struct symbol *target;
    struct place place;
};

struct animation_draft {
    struct animation_draft *next;
    struct step_draft *steps;
    size_t count, capacity;
    uint32_t first; /* among the finished sprite's steps; NO_STEP if no action uses it */
    bool holds;
};

struct action_draft {
    struct action_draft *next;
    struct animation_draft *animations[DIRECTION_COUNT];
};

struct builder {
    struct load *load;
    struct map symbols, sheets, definitions;
    struct action_draft *actions;
    struct animation_draft *animations, **animations_end; /* in the order they were made */
    size_t step_count, string_bytes;
    double shift_x, shift_y;
};
