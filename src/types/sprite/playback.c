#include "types/sprite/playback.h"

#include <math.h>
#include <string.h>

enum {
    FAITHFUL_STEPS = 4096, /* one update takes this many before it skips laps */
    LAPS_TO_PLAY_OUT = 8,  /* enough to find any loop's period and then play what is left over */
};

struct playback playback_new(uint64_t seed) {
    return (struct playback){
        .shown = NO_STEP, .direction = DIRECTION_DOWN, .hp = FULL_HP, .random = seed};
}

/* SplitMix64. */
static uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static bool is_taken(struct playback *playback, const struct sprite_step *step) {
    if (step->chance == CERTAIN || step->chance == 0)
        return step->chance == CERTAIN;
    playback->lap = (struct lap){0};
    return next_random(&playback->random) % CERTAIN < step->chance;
}

static void set_motion(struct playback *playback, enum motion motion) {
    playback->motion = motion;
    playback->elapsed = 0;
    playback->duration = motion == MOTION_STOPPED ? INFINITY : 0;
}

static void stop(struct playback *playback) {
    set_motion(playback, MOTION_STOPPED);
    playback->finished = true;
}

static void show(struct playback *playback, const struct sprite *sprite, uint32_t index) {
    double duration = sprite->steps[playback->animation.first + index].duration;
    playback->shown = index;
    set_motion(playback, MOTION_SHOWING);
    playback->duration = duration;
    playback->lap.seconds += duration;

    /* The last frame of an action that holds stays anyway, and its `end` is yet to be told. */
    if (duration == 0 && !(playback->holds && index + 1 == playback->length)) {
        playback->duration = INFINITY;
        playback->finished = true;
    }
}

static void select_animation(struct playback *playback, const struct sprite *sprite,
                             const struct action *action) {
    struct animation animation = {0};
    if (action)
        animation = action_animation(action, playback->direction);
    playback->animation = animation;
    playback->holds = animation.holds || (action && action->holds);
    playback->length = animation.count;
    while (playback->holds && playback->length > 0 &&
           sprite->steps[animation.first + playback->length - 1].kind != KIND_FRAME)
        playback->length--;
}

static void enter(struct playback *playback, const struct sprite *sprite,
                  const struct action *action) {
    select_animation(playback, sprite, action);
    playback->shown = NO_STEP;
    playback->next = 0;
    set_motion(playback, MOTION_BETWEEN);
}

void playback_start(struct playback *playback, const struct sprite *sprite,
                    const struct action *action) {
    enter(playback, sprite, action);
    playback->finished = false;
    playback->lap = (struct lap){0};
}

static bool can_keep_place(const struct playback *before, const struct playback *after,
                           const struct sprite *sprite) {
    if (after->animation.count != before->animation.count || after->holds != before->holds)
        return false;
    if (before->motion == MOTION_STOPPED && !before->holds)
        return false;
    return before->shown == NO_STEP ||
           step_is_timed(&sprite->steps[after->animation.first + before->shown]);
}

void playback_resume(struct playback *playback, const struct sprite *sprite,
                     const struct action *action) {
    struct playback before = *playback;
    select_animation(playback, sprite, action);
    playback->lap = (struct lap){0};
    if (before.motion == MOTION_ENDING) {
        playback->shown = NO_STEP;
        return;
    }
    if (!can_keep_place(&before, playback, sprite)) {
        enter(playback, sprite, action);
    } else if (before.motion == MOTION_SHOWING) {
        show(playback, sprite, before.shown);
        if (isfinite(before.duration))
            playback->elapsed = fmin(before.elapsed, playback->duration);
    }
    if (isinf(before.duration) && isfinite(playback->duration))
        playback->finished = false;
}

void playback_seek(struct playback *playback, const struct sprite *sprite, uint32_t index) {
    playback->finished = false;
    playback->lap = (struct lap){0};
    if (index < playback->length &&
        step_is_timed(&sprite->steps[playback->animation.first + index])) {
        playback->next = index + 1;
        show(playback, sprite, index);
        return;
    }
    /* Past the last frame of an animation that holds, that frame shows. */
    playback->shown =
        index >= playback->length && playback->length > 0 ? playback->length - 1 : NO_STEP;
    playback->next = index;
    set_motion(playback, MOTION_BETWEEN);
}

/* Called wherever play leaves the straight line, which every loop does. */
static void turn(struct playback *playback, struct advance *advance) {
    struct lap *lap = &playback->lap;
    uint32_t here = playback->animation.first + playback->next;
    if (lap->patience == 0 || here != lap->start) {
        if (++lap->turns > lap->patience)
            *lap = (struct lap){.start = here, .patience = lap->patience * 2 + 1};
        return;
    }
    if (lap->seconds == 0) {
        stop(playback);
    } else if (advance->steps > FAITHFUL_STEPS) {
        double left = advance->time - advance->spent;
        advance->time = isfinite(left) ? fmod(left, lap->seconds) : 0;
        advance->spent = 0;
    }
    lap->turns = 0;
    lap->seconds = 0;
}

static enum cue pass_last_step(struct playback *playback, struct advance *advance) {
    if (playback->holds || playback->animation.count == 0) {
        stop(playback);
        return playback->holds ? CUE_END : CUE_NONE;
    }
    playback->next = 0;
    turn(playback, advance);
    return playback->motion == MOTION_STOPPED ? CUE_NONE : CUE_LOOP;
}

static void go_to_stand(struct playback *playback, const struct sprite *sprite,
                        struct advance *advance) {
    enter(playback, sprite, sprite_action(sprite, "stand", playback->hp));
    playback->cause = CAUSE_STAND;
    turn(playback, advance);
}

static void jump(struct playback *playback, const struct sprite *sprite, uint32_t step,
                 struct advance *advance) {
    const struct action *action = sprite_action(sprite, sprite->steps[step].target, playback->hp);
    if (!action)
        return;
    enter(playback, sprite, action);
    playback->cause = strcmp(sprite->steps[step].target, "stand") == 0 ? CAUSE_STAND : CAUSE_JUMP;
    playback->jump = step;
    turn(playback, advance);
}

static enum cue take_step(struct playback *playback, const struct sprite *sprite,
                          struct advance *advance) {
    if (playback->next >= playback->animation.count)
        return pass_last_step(playback, advance);
    uint32_t index = playback->next++;
    uint32_t in_sprite = playback->animation.first + index;
    const struct sprite_step *step = &sprite->steps[in_sprite];
    if ((index >= playback->length && step->kind != KIND_EVENT) || !is_taken(playback, step))
        return CUE_NONE;

    switch (step->kind) {
    case KIND_FRAME:
    case KIND_PAUSE:
        show(playback, sprite, index);
        break;
    case KIND_END:
        if (playback->holds)
            stop(playback);
        else
            set_motion(playback, MOTION_ENDING);
        /* A `stand` that ends only starts again. */
        playback->finished |= playback->cause != CAUSE_STAND;
        return CUE_END;
    case KIND_JUMP:
        jump(playback, sprite, in_sprite, advance);
        break;
    case KIND_GOTO:
        if (step->label != NO_STEP) {
            playback->next = step->label;
            turn(playback, advance);
        }
        break;
    case KIND_EVENT:
        advance->event_step = in_sprite;
        return CUE_EVENT;
    default:
        break;
    }
    return CUE_NONE;
}

enum cue playback_advance(struct playback *playback, const struct sprite *sprite,
                          struct advance *advance) {
    size_t most_steps = FAITHFUL_STEPS + LAPS_TO_PLAY_OUT * (sprite->step_count + 1);
    enum cue cue = CUE_NONE;
    while (cue == CUE_NONE && isfinite(playback->duration)) {
        if (playback->motion == MOTION_SHOWING) {
            double left = advance->time - advance->spent;
            if (playback_wait(playback, left > 0 ? left : 0))
                break;
            advance->spent += playback->duration - playback->elapsed;
            set_motion(playback, MOTION_BETWEEN);
        }
        if (++advance->steps > most_steps)
            break;
        if (playback->motion == MOTION_ENDING)
            go_to_stand(playback, sprite, advance);
        else
            cue = take_step(playback, sprite, advance);
    }
    return cue;
}

/* The playback as it will be before any more time passes: itself, or else a copy in `ahead`. */
static const struct playback *look_ahead(const struct playback *playback,
                                         const struct sprite *sprite, struct playback *ahead) {
    if (playback->motion != MOTION_BETWEEN && playback->motion != MOTION_ENDING)
        return playback;
    *ahead = *playback;
    struct advance advance = {0};
    while (playback_advance(ahead, sprite, &advance) != CUE_NONE)
        continue;
    return ahead;
}

uint32_t playback_shown(const struct playback *playback, const struct sprite *sprite) {
    struct playback ahead;
    playback = look_ahead(playback, sprite, &ahead);
    return playback->shown == NO_STEP ? NO_STEP : playback->animation.first + playback->shown;
}

uint32_t playback_index(const struct playback *playback, const struct sprite *sprite) {
    struct playback ahead;
    return look_ahead(playback, sprite, &ahead)->shown;
}
