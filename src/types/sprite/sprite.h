/* The sprite type: named actions, each with an animation for some directions, and how one is looked
 * up. A sprite is a single block of memory that never changes. */
#pragma once

#include "core/loader.h"
#include "types/image/grid.h"

enum {
    FULL_HP = 100,
    CERTAIN = 100, /* the chance of a step that is always taken */
};

/* In the order in which a missing one is replaced. */
enum direction {
    DIRECTION_DEFAULT,
    DIRECTION_UP,
    DIRECTION_DOWN,
    DIRECTION_LEFT,
    DIRECTION_RIGHT,
    DIRECTION_UPLEFT,
    DIRECTION_UPRIGHT,
    DIRECTION_DOWNLEFT,
    DIRECTION_DOWNRIGHT,
    DIRECTION_COUNT,
};

enum step_kind {
    KIND_FRAME,
    KIND_PAUSE,
    KIND_END,
    KIND_JUMP,
    KIND_GOTO,
    KIND_LABEL,
    KIND_EVENT,
    KIND_COUNT,
};

extern const char *const direction_names[DIRECTION_COUNT];
extern const char *const step_kind_names[KIND_COUNT];

/* Each gives its enum's count for a name that is not one. */
enum direction direction_named(const char *name);
enum step_kind step_kind_named(const char *name);

#define NO_STEP UINT32_MAX

struct sprite_step {
    double duration; /* of a frame or pause, in seconds; 0 holds */
    union {
        struct { /* a frame */
            struct resource *image;
            struct cell cell; /* its offset is from the sprite's position */
        };
        struct { /* the kinds that have a target */
            const char *target;
            uint32_t label; /* where in its animation a goto leads, or NO_STEP */
            int data;       /* a script's key to an event's data; 0 for none */
        };
    };
    uint8_t kind, chance;
    bool flip_x;
};

static inline bool step_is_timed(const struct sprite_step *step) {
    return step->kind == KIND_FRAME || step->kind == KIND_PAUSE;
}

static inline bool step_has_target(const struct sprite_step *step) {
    return !step_is_timed(step) && step->kind != KIND_END;
}

/* A run of the sprite's steps. */
struct animation {
    uint32_t first, count;
    bool holds; /* it stops on its last frame */
};

struct action {
    const char *name;
    int hp;
    uint16_t directions; /* a bit for each that is defined */
    bool holds;          /* all its animations do */
    struct animation animations[DIRECTION_COUNT];
};

struct sprite {
    size_t bytes;
    size_t step_count, action_count;
    /* Moves every frame, and a mirrored one the other way. A step's own offset is in whole pixels,
     * which keeps steps small. */
    double shift_x, shift_y;
    struct sprite_step *steps;
    struct action *actions; /* sorted by name, then hp */
};

extern const struct loader sprite_loader;

/* The order of `actions`, for qsort. */
int action_compare(const void *a, const void *b);

/* The `stand` of each hp level, from the lowest: every level has one. */
const struct action *sprite_levels(const struct sprite *sprite, size_t *count);

/* The level that serves `hp`. */
int sprite_level(const struct sprite *sprite, double hp);

/* The action that plays for that name, after fallbacks; NULL if it is unknown. */
const struct action *sprite_action(const struct sprite *sprite, const char *name, double hp);

/* Whether the name leads to an action at any level. */
bool sprite_knows(const struct sprite *sprite, const char *name);

bool action_defines(const struct action *action, enum direction direction);

/* What plays in that direction, after fallbacks. It has no steps if the action has no animation. */
struct animation action_animation(const struct action *action, enum direction direction);

/* Ends the load with a sprite that the builder made. */
enum step sprite_done(struct load *load, struct sprite *sprite);
