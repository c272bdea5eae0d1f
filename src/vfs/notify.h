/* Passes the system's news on to those who listen to a path. */
#pragma once

#include "base/map.h"
#include "os/feed.h"

/* Zero is a notifier that has not been used yet. It takes nothing from the system until then. */
struct notifier {
    struct feed feed;
    struct map channels;
};

/* One party's interest in some paths. Zero is no interest. */
struct listener {
    struct hook *hooks;
};

/* `name` is an entry of the listener's folder. It is NULL if the news is of the way to the
 * listener's path, or of the file that this way ends at. The call may clear any listener. */
typedef void (*news_handler)(struct listener *, const char *name, enum news);

/* Listens to the entries of the folder at an absolute `path`, if it is one, and to the way there.
 * That is every step from the root if `is_whole_way`, and otherwise only where `path` leads if it
 * is a link. False if the system refuses. Only for a system whose feed tells all. */
bool notifier_listen(struct notifier *notifier, struct listener *listener, const char *path,
                     bool is_whole_way);

/* For any other system. Listens to the archive at `path`, or to all that lies below the folder
 * there, whose news then has a path for its `name`. */
void notifier_listen_for_hints(struct notifier *notifier, struct listener *listener,
                               const char *path, bool is_folder);

void listener_clear(struct notifier *notifier, struct listener *listener);

/* Passes on the news so far, or as much as it can by `deadline`, a time of clock_seconds. After a
 * loss, every listener must be cleared. */
enum drained notifier_drain(struct notifier *notifier, news_handler handle, double deadline);

/* Gives back what it took from the system. Every listener must be cleared before it is used again
 * or dropped, which is quicker after this call than before it. */
void notifier_close(struct notifier *notifier);
