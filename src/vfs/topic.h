/* What the watches (watch.c) and the disk monitor (monitor.c) share. */
#pragma once

#include "vfs/internal.h"
#include "vfs/notify.h"
#include "vfs/watch.h"

/* A name that somebody watches. */
struct topic {
    struct map_entry by_name;
    struct watcher *watcher;
    enum topic_kind kind;
    struct link watches;

    /* The monitor's. */
    struct link in_queue;
    struct listener listener;
    uint64_t seen;  /* the digest of its stamp at the last look */
    double seen_at; /* when polling first saw that, or 0 */

    char name[];
};

/* While it is on, a file's topic is either in one of these queues or left to the notifier. */
struct monitor {
    bool is_on;
    struct notifier *notifier; /* may be NULL */
    struct link woken;         /* to be looked at in the next poll */
    struct link polled;        /* looked at in turn */
    struct link settling;      /* polled and changed, but perhaps still changing */
};

struct watcher {
    struct vfs *vfs;
    struct map topics[TOPIC_TYPE + 1]; /* for each kind, by name */
    struct map watches;                /* by set and topic */
    struct monitor monitor;
};

/* Whether any of its watchers saw something other than `stamp`. */
bool topic_is_behind(const struct topic *topic, struct stamp stamp);

/* Tells those watchers, and takes them to have seen `stamp`. */
void topic_report(struct topic *topic, struct stamp stamp, enum change change);

/* Takes note that a reader of `topic` saw the stamp with this digest. */
void monitor_note(struct topic *topic, bool is_new, uint64_t digest);

void monitor_forget(struct topic *topic);

/* Has the next poll start afresh with every topic. */
void monitor_wake_all(struct watcher *watcher);
