/* The one way to make a sprite, shared by XML, scripts and tag handlers.
 *
 * A builder belongs to a load, and only builder_free may be called once that has ended. Whatever
 * returns false or NULL has failed the load, unless it says otherwise. Names are copied. */
#pragma once

#include "types/sprite/place.h"
#include "types/sprite/sprite.h"

struct builder;
struct action_draft;
struct animation_draft;

/* An imageset as one sprite uses it. */
struct sheet {
    struct resource *imageset; /* a loaded dependency */
    int ox, oy;
};

/* What load_run_tag is given as its `builder`. */
struct tag_site {
    struct builder *builder;
    struct animation_draft *animation; /* NULL outside one */
};

struct builder *builder_new(struct load *load);
void builder_free(struct builder *builder); /* accepts NULL */

/* The first sheet of a name wins. */
bool builder_add_sheet(struct builder *builder, const char *name, struct sheet sheet);

/* NULL, which is no failure, if there is none of that name. */
const struct sheet *builder_sheet(const struct builder *builder, const char *name);

size_t sheet_cell_count(const struct sheet *sheet);
size_t sheet_column_count(const struct sheet *sheet);

/* Makes `step` show a cell that the sheet has, standing on the sprite's position and then moved by
 * `ox`, `oy`. If the step has `flip_x`, the result is mirrored about that position. */
void sheet_show(const struct sheet *sheet, size_t index, int ox, int oy, struct sprite_step *step);

/* Sets the sprite's `shift_x` and `shift_y`. */
void builder_shift(struct builder *builder, double x, double y);

/* An empty action that replaces any of the same name and hp. As sprite XML has it, `attack_stab`
 * replaces `attack` too. */
struct action_draft *builder_new_action(struct builder *builder, const char *name, int hp);

/* The action that was defined under that name and hp, or else a new one, which replaces no other.
 */
struct action_draft *builder_action(struct builder *builder, const char *name, int hp);

/* An empty animation that replaces any in the same direction. */
struct animation_draft *builder_new_animation(struct builder *builder, struct action_draft *action,
                                              enum direction direction);

/* Makes it stop on its last frame, as those of `dead` do. */
void animation_draft_hold(struct animation_draft *animation);

/* The place's file must last until builder_finish. */
bool builder_add_step(struct builder *builder, struct animation_draft *animation,
                      struct sprite_step step, struct place place);

/* Warns of steps that lead nowhere, and returns a sprite for sprite_done or free. Call it once. */
struct sprite *builder_finish(struct builder *builder);
