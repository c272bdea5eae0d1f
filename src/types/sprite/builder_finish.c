/* Packs a builder's drafts into one block, leaving out what later definitions replaced. */
#include "types/sprite/draft.h"

#include <stdlib.h>
#include <string.h>

#define MAP_EACH(at, map)                                                                          \
    for (const struct map_entry *(at) = map_next(map, NULL); (at); (at) = map_next(map, at))

/* Gives each animation in use its place among the steps, and returns how many those are. */
static size_t place_animations(const struct builder *builder) {
    size_t count = 0;
    MAP_EACH(entry, &builder->definitions) {
        const struct action_draft *action = ((const struct definition *)entry)->action;
        for (int direction = 0; action && direction < DIRECTION_COUNT; direction++) {
            struct animation_draft *animation = action->animations[direction];
            if (animation && animation->first == NO_STEP) {
                animation->first = (uint32_t)count;
                count += animation->count;
            }
        }
    }
    return count;
}

static void pack_strings(const struct builder *builder, char *strings) {
    MAP_EACH(entry, &builder->symbols) {
        memcpy(strings + ((const struct symbol *)entry)->offset, entry->key, entry->length + 1);
    }
}

static struct action pack_action(const struct definition *definition, const char *strings) {
    struct action action = {.name = strings + definition->name->offset, .hp = definition->hp};
    action.holds = strcmp(action.name, "dead") == 0;
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        const struct animation_draft *draft = definition->action->animations[direction];
        if (draft) {
            action.directions |= 1U << direction;
            action.animations[direction] =
                (struct animation){draft->first, (uint32_t)draft->count, draft->holds};
        }
    }
    return action;
}

static void pack_actions(const struct builder *builder, struct sprite *sprite,
                         const char *strings) {
    MAP_EACH(entry, &builder->definitions) {
        const struct definition *definition = (const struct definition *)entry;
        if (definition->action) /* a script may go on after running out of memory */
            sprite->actions[sprite->action_count++] = pack_action(definition, strings);
    }
    qsort(sprite->actions, sprite->action_count, sizeof *sprite->actions, action_compare);
}

/* Of two labels with one name, the first counts. */
static void note_labels(const struct animation_draft *animation) {
    for (uint32_t i = 0; i < animation->count; i++) {
        struct symbol *name = animation->steps[i].target;
        if (animation->steps[i].step.kind == KIND_LABEL && name->labels != animation) {
            name->labels = animation;
            name->label = i;
        }
    }
}

static bool check_target(struct load *load, const struct sprite *sprite,
                         const struct sprite_step *step, struct place place) {
    if (step->kind == KIND_GOTO && step->label == NO_STEP)
        return warn_at(load, place, "goto: the animation has no label \"%s\"", step->target);
    if (step->kind == KIND_JUMP && !sprite_knows(sprite, step->target))
        return warn_at(load, place, "jump: the sprite has no action \"%s\"", step->target);
    return true;
}

static bool pack_steps(struct load *load, const struct animation_draft *animation,
                       struct sprite *sprite, const char *strings) {
    note_labels(animation);
    for (size_t i = 0; i < animation->count; i++) {
        const struct step_draft *draft = &animation->steps[i];
        struct sprite_step *step = &sprite->steps[animation->first + i];
        *step = draft->step;
        if (!draft->target)
            continue;
        step->target = strings + draft->target->offset;
        step->label = draft->target->labels == animation ? draft->target->label : NO_STEP;
        if (!check_target(load, sprite, step, draft->place))
            return false;
    }
    return true;
}

struct sprite *builder_finish(struct builder *builder) {
    size_t step_count = place_animations(builder);
    size_t actions_at = sizeof(struct sprite) + step_count * sizeof(struct sprite_step);
    size_t strings_at = actions_at + builder->definitions.count * sizeof(struct action);
    size_t bytes = strings_at + builder->string_bytes;
    struct sprite *sprite = malloc(bytes);
    if (!sprite) {
        fail_out_of_memory(load_error(builder->load));
        return NULL;
    }
    *sprite = (struct sprite){
        .bytes = bytes,
        .step_count = step_count,
        .shift_x = builder->shift_x,
        .shift_y = builder->shift_y,
        .steps = (void *)(sprite + 1),
        .actions = (void *)((char *)sprite + actions_at),
    };
    char *strings = (char *)sprite + strings_at;
    pack_strings(builder, strings);
    pack_actions(builder, sprite, strings);
    for (const struct animation_draft *draft = builder->animations; draft; draft = draft->next)
        if (draft->first != NO_STEP && !pack_steps(builder->load, draft, sprite, strings)) {
            free(sprite);
            return NULL;
        }
    return sprite;
}
