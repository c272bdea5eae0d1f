/* Playing a sprite: which step shows as time passes. Nothing here allocates, and a playback holds
 * no pointer, so it can be copied to look ahead and can outlive the data that it was playing. */
#pragma once

#include "types/sprite/sprite.h"

/* A step with less than this many seconds left is over, so that rounding never delays a frame. */
#define TIME_SLACK 1e-9

enum motion {
    MOTION_BETWEEN, /* on the way to a step that shows */
    MOTION_SHOWING,
    MOTION_ENDING,  /* has passed an `end`; `stand` comes next */
    MOTION_STOPPED, /* has no step left to take */
};

/* Where the name of the current action comes from. */
enum cause {
    CAUSE_STAND,
    CAUSE_CALLER,
    CAUSE_JUMP, /* the target of the step `jump` */
};

/* Finds the period of a loop that has no chances in it, by Brent's method. */
struct lap {
    uint32_t start; /* the sprite's step that it is measured from */
    uint32_t turns, patience;
    double seconds;
};

struct playback {
    double elapsed, duration; /* of the step that shows; 0 between steps, infinite while it holds */
    enum motion motion;
    struct animation animation;
    uint32_t length;      /* the steps up to the last frame if it holds, and otherwise all */
    uint32_t shown, next; /* in the animation */
    bool holds;
    bool finished; /* the caller's action has reached an `end`, or a step that it will not leave */

    enum cause cause;
    uint32_t jump;
    enum direction direction;
    double hp;

    uint64_t random;
    struct lap lap;
};

/* What listeners are told of. */
enum cue {
    CUE_NONE, /* the time is used up */
    CUE_END,
    CUE_LOOP,
    CUE_EVENT,
};

/* One update, which may take several calls. The caller sets `time` and zeroes the rest. */
struct advance {
    double time, spent;
    size_t steps;
    uint32_t event_step; /* the sprite's step behind CUE_EVENT */
};

/* Faces down at full hp, with nothing to show. */
struct playback playback_new(uint64_t seed);

/* Goes to the start of `action`, taking no step yet. NULL shows nothing. */
void playback_start(struct playback *playback, const struct sprite *sprite,
                    const struct action *action);

/* After the direction, hp or sprite has changed: keeps the place if the animation now in force has
 * as many steps and the current one still shows something, and otherwise starts it. */
void playback_resume(struct playback *playback, const struct sprite *sprite,
                     const struct action *action);

/* Goes to the start of a step of the current animation, which has more than `index` of them. A
 * frame or pause shows whatever its chance; from any other step, play goes on. */
void playback_seek(struct playback *playback, const struct sprite *sprite, uint32_t index);

/* Passes the time and returns true if the current step outlasts it; otherwise does nothing. */
static inline bool playback_wait(struct playback *playback, double time) {
    double elapsed = playback->elapsed + time;
    if (elapsed + TIME_SLACK >= playback->duration)
        return false;
    playback->elapsed = elapsed;
    return true;
}

/* Plays up to the next cue. Call it again with the same `advance` until there is none; anything
 * may be done to the playback in between. The work for one `advance` is bounded: after thousands of
 * steps, whole laps of a loop go by without cues, and what cannot be skipped so is dropped. */
enum cue playback_advance(struct playback *playback, const struct sprite *sprite,
                          struct advance *advance);

/* What playback_shown gives if that needs no look at the sprite; else NO_STEP. */
static inline uint32_t playback_showing(const struct playback *playback) {
    bool shows = playback->motion == MOTION_SHOWING || playback->motion == MOTION_STOPPED;
    return shows && playback->shown != NO_STEP ? playback->animation.first + playback->shown
                                               : NO_STEP;
}

/* The sprite's step that shows, or that will before any more time passes; else NO_STEP. */
uint32_t playback_shown(const struct playback *playback, const struct sprite *sprite);

/* The same step's place in its animation, from 0; else NO_STEP. */
uint32_t playback_index(const struct playback *playback, const struct sprite *sprite);
