/* Word from the system that paths have changed: inotify, where there is one. */
#pragma once

#include "base/map.h"

/* Zero is a notifier that has not been used yet. It takes nothing from the system until then. */
struct notifier {
    int descriptor;
    int owner; /* the process that opened the descriptor, or 0 while there is none */
    struct map channels;
};

/* One party's interest in some paths. Zero is no interest. */
struct listener {
    struct hook *hooks;
};

enum news {
    NEWS_CREATED,
    NEWS_WRITTEN,
    NEWS_CLOSED,   /* by a program that could write to it */
    NEWS_REPLACED, /* by a rename, or its permissions have changed */
    NEWS_REMOVED,
};

/* `name` is an entry of the listener's folder. It is NULL if the news is of the way to the
 * listener's path, or of the file that this way ends at. The call may clear any listener. */
typedef void (*news_handler)(struct listener *, const char *name, enum news);

enum drained {
    DRAINED_ALL,
    DRAINED_SOME,
    DRAINED_WITH_LOSS, /* anything may have changed, so every listener must be cleared */
};

enum writer {
    WRITER_NONE,
    WRITER_OPEN,
    WRITER_UNKNOWN,
};

/* Listens to the entries of the folder at an absolute `path`, if it is one, and to the way there.
 * That is every step from the root if `is_whole_way`, and otherwise only where `path` leads if it
 * is a link. False if the system refuses, or has no notifier. */
bool notifier_listen(struct notifier *notifier, struct listener *listener, const char *path,
                     bool is_whole_way);
void listener_clear(struct notifier *notifier, struct listener *listener);

/* Passes on the news so far, or as much as it can by `deadline`, a time of clock_seconds. */
enum drained notifier_drain(struct notifier *notifier, news_handler handle, double deadline);

/* Gives back what it took from the system. Every listener must be cleared before it is used again
 * or dropped, which is quicker after this call than before it. */
void notifier_close(struct notifier *notifier);

/* False if `path` may be on a share, where the system does not hear of other machines' edits. */
bool notifier_hears_all(const char *path);

/* Whether a program has this file open for writing. */
enum writer notifier_find_writer(const char *path);
