/* Animators: a playback, and a reference to the sprite that it plays.
 *
 * An animator keeps no pointer into its sprite. It remembers the version that it last saw; when
 * that has changed, it finds its action again by name. For all but animator_new, it is at stack
 * index 1. */
#pragma once

#include "bind/handles/handle.h"
#include "types/sprite/playback.h"

struct animator {
    struct object object;
    struct reference reference;
    uint64_t version;
    bool has_listeners;
    double speed;
    struct playback playback;
};

/* What it keeps in its user value. Animators without listeners share that table with all that play
 * the same action: a game goes through thousands in a frame, at a speed that their size decides. */
enum kept {
    KEPT_STEPS = 1, /* the step tables of that version, prepared for all that can come to play */
    KEPT_ACTION,    /* the name that the caller gave */
    KEPT_LISTENERS,
    KEPT_END, /* these two strings, so that pushing them allocates nothing */
    KEPT_LOOP,
    KEPT_STAND,
    KEPT_COUNT = KEPT_STAND,
};

extern const struct class animator_class;

/* Guarded. `sprite:animator([options])`. */
int animator_new(struct call *call);

struct animator *check_animator(lua_State *L);

/* Replaces the steps and the action on top of the stack with a new user value that holds them. */
void animator_make_kept(lua_State *L);

/* None of these allocates. */
void animator_push(lua_State *L, enum kept what);
void animator_push_step_field(lua_State *L, uint32_t step, const char *field);
void animator_push_action(lua_State *L, const struct playback *playback);

/* ---- Choosing what plays; all guarded ---- */

/* Starts a new animator on its loaded sprite. */
void animator_begin(lua_State *L, struct animator *animator, struct resource *resource);

/* Loads the sprite if need be, and moves over to its current version. */
const struct sprite *animator_catch_up(struct call *call, struct animator *animator);

int animator_play(struct call *call);
int animator_face(struct call *call);
int animator_set_hp(struct call *call);
int animator_reset(struct call *call);
int animator_seek(struct call *call);

/* ---- Passing time ---- */

int animator_update(lua_State *L);
int animator_frame(lua_State *L);
int animator_index(lua_State *L);
int animator_set_speed(struct call *call);
int animator_on(struct call *call);

/* ---- For LuaJIT, which compiles calls through its FFI, but not calls of a lua_CFunction ---- */

/* These never enter Lua. Each answers 0 where the ordinary binding must be called instead. */
struct animator_shortcuts {
    /* Does an update that no listener would hear of. */
    bool (*update)(struct animator *, double time);
    /* A number that stands for the step that shows, and for no other in that manager, ever. */
    double (*shown_key)(const struct animator *, const struct manager *);
};

extern const struct animator_shortcuts animator_shortcuts;

/* Guarded. `index_animators(make)` calls `make(methods, field, shortcuts, manager)`, and gives the
 * animators that are made afterwards one metatable, with the result as its `__index`. */
int animator_set_index(struct call *call);
