/* lua/resman/loading/builder.lua checks the arguments and gives the messages; the checks here only
 * keep memory safe. Each binding returns true, or the failure that the script then raises. */
#include "bind/loaders/builder.h"

#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/types/sprite.h"
#include "types/image/image.h"
#include "types/sprite/attributes.h"
#include "types/sprite/placeholders.h"
#include "vfs/name.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static const struct class draft_class;

static int finalize(lua_State *L) {
    struct draft *draft = object_test(L, 1, &draft_class);
    if (draft) {
        if (!draft->tag)
            builder_free(draft->site.builder);
        free(draft->built);
        *draft = (struct draft){.object = draft->object};
    }
    return 0;
}

static const struct binding metamethods[] = {{"__gc", .bare = finalize}, {0}};

static const struct class draft_class = {
    .name = "a sprite builder",
    .size = sizeof(struct draft),
    .has_user_value = true,
    .metamethods = metamethods,
};

struct draft *push_draft(lua_State *L, struct load *load) {
    struct draft *draft = object_new(L, &draft_class);
    push_load_record(L, load);
    lua_setuservalue(L, -2);
    return draft;
}

static bool belongs_to(lua_State *L, struct load *load) {
    lua_getuservalue(L, 1);
    push_load_record(L, load);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return same;
}

/* Call it after anything that can run a script, which may finish the draft. */
static struct draft *check_draft(struct call *call, struct load **load) {
    struct draft *draft = check_object(call->L, 1, &draft_class, "the builder");
    *load = check_running_load(call);
    if (!belongs_to(call->L, *load))
        misuse(call->L, "this sprite builder belongs to another load");
    if (!draft->site.builder)
        misuse(call->L, "this sprite builder is finished");
    return draft;
}

static struct place place_of_draft(const struct draft *draft, const struct load *load) {
    return draft->tag ? place_of(draft->tag) : (struct place){load_name(load), 0};
}

static void depend_on(struct call *call, struct resource *resource) {
    struct reference reference = {0};
    hold(call, &reference, resource, HOLDER_HANDLE);
    reference_clear(&reference);
}

static int check_offset(lua_State *L, int index) {
    return check_integer(L, index, "an offset", INT_MIN, INT_MAX);
}

/* new_draft() */
static int new_draft(struct call *call) {
    struct load *load = check_running_load(call);
    struct draft *draft = push_draft(call->L, load);
    draft->site.builder = builder_new(load);
    return draft->site.builder ? 1 : push_load_result(call, load, false);
}

/* draft_source(draft, src): the name with its placeholders filled. */
static int fill_source(struct call *call) {
    const char *src = check_string(call->L, 2, "src");
    struct load *load = NULL;
    const struct draft *draft = check_draft(call, &load);
    if (!placeholders_fill(load, place_of_draft(draft, load), src, name_suffix(load_name(load)),
                           &call->text))
        return push_load_result(call, load, false);
    lua_pushstring(call->L, text_string(&call->text));
    return 1;
}

/* draft_cells(draft, set): how many it has, and how many in a row; or nil if there is no such
 * imageset. */
static int count_cells(struct call *call) {
    const char *name = check_string(call->L, 2, "the imageset's name");
    struct load *load = NULL;
    const struct sheet *sheet = builder_sheet(check_draft(call, &load)->site.builder, name);
    if (!sheet)
        return 0;
    lua_pushinteger(call->L, (lua_Integer)sheet_cell_count(sheet));
    lua_pushinteger(call->L, (lua_Integer)sheet_column_count(sheet));
    return 2;
}

/* draft_shift(draft, x, y) */
static int shift(struct call *call) {
    double x = check_number(call->L, 2, "x"), y = check_number(call->L, 3, "y");
    if (fabs(x) >= 1 || fabs(y) >= 1)
        misuse(call->L, "a shift is less than a pixel; move by whole ones with ox and oy");
    struct load *load = NULL;
    builder_shift(check_draft(call, &load)->site.builder, x, y);
    return 0;
}

/* draft_imageset(draft, set, imageset, ox, oy) */
static int add_imageset(struct call *call) {
    lua_State *L = call->L;
    const char *name = check_string(L, 2, "the imageset's name");
    struct sheet sheet = {.ox = check_offset(L, 4), .oy = check_offset(L, 5)};
    sheet.imageset = check_loaded(call, 3, "imageset");
    depend_on(call, sheet.imageset);
    struct load *load = NULL;
    const struct draft *draft = check_draft(call, &load);
    return push_load_result(call, load, builder_add_sheet(draft->site.builder, name, sheet));
}

/* draft_animation(draft, action, direction, hp, hold) */
static int begin_animation(struct call *call) {
    lua_State *L = call->L;
    const char *name = check_string(L, 2, "the action");
    enum direction direction = check_direction(L, 3);
    int hp = check_integer(L, 4, "hp", 0, INT_MAX);
    struct load *load = NULL;
    struct draft *draft = check_draft(call, &load);
    struct builder *builder = draft->site.builder;
    struct action_draft *action = builder_action(builder, name, hp);
    draft->filling = action ? builder_new_animation(builder, action, direction) : NULL;
    if (draft->filling && lua_toboolean(L, 5))
        animation_draft_hold(draft->filling);
    if (!draft->tag)
        draft->site.animation = draft->filling;
    return push_load_result(call, load, draft->filling != NULL);
}

/* The arguments that all steps start with: draft, chance, duration. */
static struct sprite_step check_step(lua_State *L, enum step_kind kind) {
    struct sprite_step step = {.kind = kind};
    step.chance = (uint8_t)check_integer(L, 2, "the chance", 0, CERTAIN);
    step.duration = step_is_timed(&step) ? check_number(L, 3, "the duration") : 0;
    if (step.duration < 0 || isinf(step.duration))
        misuse(L, "the duration must be finite and not negative");
    return step;
}

static int add(struct call *call, struct sprite_step step) {
    struct load *load = NULL;
    const struct draft *draft = check_draft(call, &load);
    if (!draft->filling)
        misuse(call->L, "the builder has no animation yet");
    struct place place = place_of_draft(draft, load);
    return push_load_result(call, load,
                            builder_add_step(draft->site.builder, draft->filling, step, place));
}

/* draft_cell(draft, chance, duration, flip_x, ox, oy, set, cell) */
static int add_cell(struct call *call) {
    lua_State *L = call->L;
    struct sprite_step step = check_step(L, KIND_FRAME);
    step.flip_x = lua_toboolean(L, 4);
    const char *name = check_string(L, 7, "the imageset's name");
    struct load *load = NULL;
    const struct sheet *sheet = builder_sheet(check_draft(call, &load)->site.builder, name);
    size_t cell = (size_t)check_integer(L, 8, "the cell", 1, INT_MAX);
    if (!sheet || cell > sheet_cell_count(sheet))
        misuse(L, "there is no such cell");
    sheet_show(sheet, cell - 1, check_offset(L, 5), check_offset(L, 6), &step);
    return add(call, step);
}

/* draft_frame(draft, chance, duration, flip_x, ox, oy, image, x, y, w, h) */
static int add_frame(struct call *call) {
    lua_State *L = call->L;
    struct sprite_step step = check_step(L, KIND_FRAME);
    step.flip_x = lua_toboolean(L, 4);
    step.image = check_loaded(call, 7, "image");
    const struct bitmap *bitmap = &((const struct image *)resource_data(step.image))->bitmap;
    step.cell.ox = check_offset(L, 5);
    step.cell.oy = check_offset(L, 6);
    step.cell.x = check_integer(L, 8, "x", 0, bitmap->width);
    step.cell.y = check_integer(L, 9, "y", 0, bitmap->height);
    step.cell.w = check_integer(L, 10, "w", 0, bitmap->width - step.cell.x);
    step.cell.h = check_integer(L, 11, "h", 0, bitmap->height - step.cell.y);
    struct load *load = NULL;
    struct draft *draft = check_draft(call, &load);
    if (draft->last_image != step.image)
        depend_on(call, step.image);
    draft->last_image = step.image;
    return add(call, step);
}

/* draft_step(draft, chance, duration, kind, target, data): any kind but a frame. */
static int add_step(struct call *call) {
    lua_State *L = call->L;
    enum step_kind kind = step_kind_named(check_string(L, 4, "the kind"));
    if (kind == KIND_FRAME || kind == KIND_COUNT)
        misuse(L, "there is no such kind of step");
    struct sprite_step step = check_step(L, kind);
    if (step_has_target(&step)) {
        step.target = check_string(L, 5, "the target");
        step.data = check_integer(L, 6, "the data's key", 0, INT_MAX);
    }
    return add(call, step);
}

/* draft_event(draft, name, data): adds to the current animation. */
static int add_event(struct call *call) {
    struct sprite_step step = {.kind = KIND_EVENT, .chance = CERTAIN};
    step.target = check_string(call->L, 2, "the event's name");
    step.data = check_integer(call->L, 3, "the data's key", 0, INT_MAX);
    struct load *load = NULL;
    struct draft *draft = check_draft(call, &load);
    if (draft->tag && !draft->site.animation)
        return push_load_result(
            call, load,
            warn_at(load, place_of(draft->tag),
                    "<%s> is outside an <animation>, so its event \"%s\" is left out",
                    draft->tag->tag, step.target));
    draft->filling = draft->site.animation;
    return add(call, step);
}

/* draft_build(draft) */
static int build(struct call *call) {
    struct load *load = NULL;
    struct draft *draft = check_draft(call, &load);
    if (draft->tag)
        misuse(call->L, "a tag handler cannot build the sprite");
    struct builder *builder = draft->site.builder;
    draft->site.builder = NULL;
    draft->built = builder_finish(builder);
    builder_free(builder);
    return push_load_result(call, load, draft->built != NULL);
}

/* draft_done(value): ends the running load if the value is a draft that it built. */
static int end_load(struct call *call) {
    struct draft *draft = object_test(call->L, 1, &draft_class);
    struct load *load = check_running_load(call);
    bool usable = draft && belongs_to(call->L, load) && draft->built;
    if (usable) {
        struct sprite *sprite = draft->built;
        draft->built = NULL;
        sprite_done(load, sprite);
    }
    lua_pushboolean(call->L, usable);
    return 1;
}

const struct binding builder_bindings[] = {
    {"new_draft", .guarded = new_draft},
    {"draft_source", .guarded = fill_source},
    {"draft_cells", .guarded = count_cells},
    {"draft_shift", .guarded = shift},
    {"draft_imageset", .guarded = add_imageset},
    {"draft_animation", .guarded = begin_animation},
    {"draft_cell", .guarded = add_cell},
    {"draft_frame", .guarded = add_frame},
    {"draft_step", .guarded = add_step},
    {"draft_event", .guarded = add_event},
    {"draft_build", .guarded = build},
    {"draft_done", .guarded = end_load},
    {0},
};
