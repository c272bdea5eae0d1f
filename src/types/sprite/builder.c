#include "types/sprite/builder.h"

#include "base/array.h"
#include "types/image/imageset.h"
#include "types/sprite/draft.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(struct load *load, size_t size) {
    void *block = calloc(1, size);
    if (!block)
        fail_out_of_memory(load_error(load));
    return block;
}

struct builder *builder_new(struct load *load) {
    struct builder *builder = allocate(load, sizeof *builder);
    if (builder) {
        builder->load = load;
        builder->animations_end = &builder->animations;
    }
    return builder;
}

static void free_entry(struct map_entry *entry) {
    free(entry);
}

void builder_free(struct builder *builder) {
    if (!builder)
        return;
    map_clear(&builder->symbols, free_entry);
    map_clear(&builder->sheets, free_entry);
    map_clear(&builder->definitions, free_entry);
    for (struct action_draft *action = builder->actions, *next; action; action = next) {
        next = action->next;
        free(action);
    }
    for (struct animation_draft *draft = builder->animations, *next; draft; draft = next) {
        next = draft->next;
        free(draft->steps);
        free(draft);
    }
    free(builder);
}

/* The entry of that key; a new one is zeroed, and `size` bytes long before its key. */
static void *find_or_add(struct builder *builder, struct map *map, const char *key, size_t size) {
    size_t length = strlen(key);
    struct map_entry *entry = map_find(map, key, length);
    if (entry)
        return entry;
    entry = allocate(builder->load, size + length + 1);
    if (!entry)
        return NULL;
    entry->key = memcpy((char *)entry + size, key, length + 1);
    if (!map_add(map, entry, entry->key, length)) {
        free(entry);
        fail_out_of_memory(load_error(builder->load));
        return NULL;
    }
    return entry;
}

static struct symbol *intern(struct builder *builder, const char *name) {
    size_t count = builder->symbols.count;
    struct symbol *symbol = find_or_add(builder, &builder->symbols, name, sizeof *symbol);
    if (symbol && builder->symbols.count > count) {
        symbol->offset = builder->string_bytes;
        builder->string_bytes += symbol->entry.length + 1;
    }
    return symbol;
}

/* ---- Sheets ---- */

bool builder_add_sheet(struct builder *builder, const char *name, struct sheet sheet) {
    struct named_sheet *named = find_or_add(builder, &builder->sheets, name, sizeof *named);
    if (named && !named->sheet.imageset)
        named->sheet = sheet;
    return named != NULL;
}

const struct sheet *builder_sheet(const struct builder *builder, const char *name) {
    const struct named_sheet *named = (void *)map_find(&builder->sheets, name, strlen(name));
    return named ? &named->sheet : NULL;
}

size_t sheet_cell_count(const struct sheet *sheet) {
    const struct imageset *set = resource_data(sheet->imageset);
    return set->count;
}

size_t sheet_column_count(const struct sheet *sheet) {
    const struct imageset *set = resource_data(sheet->imageset);
    return set->columns;
}

static int saturate(int64_t value) {
    if (value < INT_MIN)
        return INT_MIN;
    return value > INT_MAX ? INT_MAX : (int)value;
}

void sheet_show(const struct sheet *sheet, size_t index, int ox, int oy, struct sprite_step *step) {
    const struct imageset *set = resource_data(sheet->imageset);
    struct cell cell = imageset_cell(set, index);
    int64_t left = (int64_t)cell.ox + ox + sheet->ox - set->grid.width / 2;
    cell.ox = saturate(step->flip_x ? -left - cell.w : left);
    cell.oy = saturate((int64_t)cell.oy + oy + sheet->oy - set->grid.height);
    step->kind = KIND_FRAME;
    step->image = set->image;
    step->cell = cell;
}

void builder_shift(struct builder *builder, double x, double y) {
    builder->shift_x = x;
    builder->shift_y = y;
}

/* ---- Actions ---- */

/* A new one has no action yet. */
static struct definition *definition_of(struct builder *builder, const char *name, int hp) {
    const struct symbol *symbol = intern(builder, name);
    if (!symbol)
        return NULL;
    char key[48];
    (void)snprintf(key, sizeof key, "%zu %d", symbol->offset, hp);
    struct definition *definition =
        find_or_add(builder, &builder->definitions, key, sizeof *definition);
    if (definition) {
        definition->name = symbol;
        definition->hp = hp;
    }
    return definition;
}

static bool define(struct builder *builder, const char *name, int hp, struct action_draft *action,
                   bool implied) {
    struct definition *definition = definition_of(builder, name, hp);
    if (definition) {
        definition->action = action;
        definition->implied = implied;
    }
    return definition != NULL;
}

/* Gives `name` the action too, unless it has one of its own. */
static bool imply(struct builder *builder, const char *name, int hp, struct action_draft *action) {
    const struct definition *definition = definition_of(builder, name, hp);
    return definition && ((definition->action && !definition->implied) ||
                          define(builder, name, hp, action, true));
}

static struct action_draft *new_action(struct builder *builder, const char *name, int hp) {
    struct action_draft *action = allocate(builder->load, sizeof *action);
    if (!action)
        return NULL;
    action->next = builder->actions;
    builder->actions = action;

    const struct definition *stand = definition_of(builder, "stand", hp);
    bool ok = stand && (stand->action || define(builder, "stand", hp, action, true)) &&
              define(builder, name, hp, action, false) &&
              (strcmp(name, "attack_stab") != 0 || imply(builder, "attack", hp, action));
    return ok ? action : NULL;
}

struct action_draft *builder_new_action(struct builder *builder, const char *name, int hp) {
    struct action_draft *action = new_action(builder, name, hp);
    bool ok =
        action && (strcmp(name, "attack_stab") != 0 || define(builder, "attack", hp, action, true));
    return ok ? action : NULL;
}

struct action_draft *builder_action(struct builder *builder, const char *name, int hp) {
    const struct definition *definition = definition_of(builder, name, hp);
    if (!definition)
        return NULL;
    if (definition->action && !definition->implied)
        return definition->action;
    return new_action(builder, name, hp);
}

struct animation_draft *builder_new_animation(struct builder *builder, struct action_draft *action,
                                              enum direction direction) {
    struct animation_draft *animation = allocate(builder->load, sizeof *animation);
    if (!animation)
        return NULL;
    animation->first = NO_STEP;
    *builder->animations_end = animation;
    builder->animations_end = &animation->next;
    action->animations[direction] = animation;
    return animation;
}

void animation_draft_hold(struct animation_draft *animation) {
    animation->holds = true;
}

bool builder_add_step(struct builder *builder, struct animation_draft *animation,
                      struct sprite_step step, struct place place) {
    struct error *error = load_error(builder->load);
    size_t limit = load_limits(builder->load)->steps;
    if (limit > INT_MAX - 1)
        limit = INT_MAX - 1; /* steps are numbered from 1 in Lua tables */
    if (builder->step_count >= limit) {
        fail(error, ERROR_LIMIT, "the sprite has more than %zu steps (limits.steps)", limit);
        return blame(builder->load, place);
    }
    struct step_draft draft = {.step = step, .place = place};
    if (step_has_target(&step)) {
        draft.target = intern(builder, step.target);
        if (!draft.target)
            return false;
    }
    struct step_draft *steps =
        array_reserve(animation->steps, &animation->capacity, animation->count + 1, sizeof draft);
    if (!steps)
        return fail_out_of_memory(error);
    animation->steps = steps;
    steps[animation->count++] = draft;
    builder->step_count++;
    return true;
}
