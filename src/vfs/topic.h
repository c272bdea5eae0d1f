/* What the watches (watch.c) and the disk monitor (monitor.c) share. */
#pragma once

#include "vfs/internal.h"
#include "vfs/watch.h"

/* A name that somebody watches. */
struct topic {
    struct map_entry by_name;
    struct watcher *watcher;
    enum topic_kind kind;
    struct link watches;

    /* For a file or a folder. */
    struct node *node;
    struct link in_node, in_queue;
    uint64_t seen;      /* the digest of its stamp at the monitor's last look */
    double seen_since;  /* when the monitor first saw that stamp on a changed file, or 0 */
    bool is_unfinished; /* the last news was that a program had created it or written to it */

    char name[];
};

/* While the monitor is on, a file's topic is in one of its queues, or else waits for news. */
struct monitor {
    struct link woken;    /* to be looked at in the next poll */
    struct link polled;   /* no news would come of them, so they are looked at in turn */
    struct link changing; /* changed, but their writers may not be done */
    bool has_reported;    /* an edit, since watch_poll last cleared this */
};

struct watcher {
    struct vfs *vfs;
    struct map topics[TOPIC_TYPE + 1]; /* for each kind, by name */
    struct map watches;                /* by set and topic */
    struct monitor monitor;
};

/* Moves the topics of a node, and perhaps of all below it, to the end of a queue. */
void topics_gather(void *queue, struct node *node, bool and_below);

/* Finds what the topic of a file or folder stands for now. False if there is no telling. The caller
 * clears `match` either way. */
bool topic_search(const struct topic *topic, struct match *match);

/* Whether any of its watchers saw something other than `stamp`. */
bool topic_is_behind(const struct topic *topic, struct stamp stamp);

/* Tells those watchers, and takes them to have seen `stamp`. */
void topic_report(struct topic *topic, struct stamp stamp, enum change change);

/* The file in this mount was written to, so its readers are behind even if its stamp is the same.
 */
void topic_outdate(struct topic *topic, uint64_t mount);

/* Takes note that a reader of `topic` saw the stamp with this digest. */
void monitor_note(struct topic *topic, bool is_new, uint64_t digest);

/* The index's on_news. */
void monitor_hear(struct index *index, struct node *node, const struct mount *mount,
                  enum news news);
