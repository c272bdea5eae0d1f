/* Notices edits on disk. News from the index is a reason to look at a file, and its stamp then
 * decides whether it has changed, so a burst of news makes one report. A file of which no news
 * would come is polled. */
#include "os/clock.h"
#include "vfs/topic.h"

#include <math.h>

enum {
    LOOKS_IN_A_POLL = 16
};

/* When the system does not say whether a writer is done, the file must stay the same for this many
 * seconds. */
#define QUIET_TIME 0.05

/* Seconds. A look takes ten times as long on some systems as on others. */
#define LONGEST_POLL 0.0005

void monitor_hear(struct index *index, struct node *node, const struct mount *mount,
                  enum news news) {
    if (!index->is_watching)
        return;
    LIST_EACH (at, &node->topics) {
        struct topic *topic = CONTAINER_OF(at, struct topic, in_node);
        topic->is_unfinished = news == NEWS_CREATED || news == NEWS_WRITTEN;
        if (news == NEWS_WRITTEN)
            topic_outdate(topic, mount->id);
    }
    topics_gather(&CONTAINER_OF(index, struct vfs, index)->watcher->monitor.woken, node, true);
}

static enum writer find_writer(const struct match *match) {
    const struct source *source = match->mount->source;
    if (source->is_inner)
        return WRITER_NONE;
    struct text full = {0};
    source_locate(source, match->paths[0].chars, &full);
    enum writer writer =
        full.failed ? WRITER_UNKNOWN : feed_find_writer(full.chars, !match->is_unheard);
    text_clear(&full);
    return writer;
}

/* News of a write does not mean that a close will follow: there is none after `touch` or
 * `truncate`. And a file is announced a moment before its creator counts as a writer. */
static bool is_still_changing(struct topic *topic, const struct match *match) {
    bool must_be_quiet = match->is_unheard;
    if (match->count == 1) {
        enum writer writer = find_writer(match);
        if (writer == WRITER_OPEN)
            return true;
        must_be_quiet |=
            topic->is_unfinished && (writer == WRITER_UNKNOWN || match->stamp.size == 0);
    }
    if (topic->seen_since == 0)
        topic->seen_since = clock_seconds();
    return must_be_quiet && clock_seconds() - topic->seen_since < QUIET_TIME;
}

/* Finds the topic's file, and has it polled if need be. False if there is no telling. */
static bool find(struct topic *topic, struct match *match) {
    bool ok = topic_search(topic, match);
    if (!ok || match->is_unheard)
        list_append(&topic->watcher->monitor.polled, &topic->in_queue);
    if (topic->seen != stamp_digest(match->stamp))
        topic->seen_since = 0;
    topic->seen = stamp_digest(match->stamp);
    return ok;
}

static void look_at(struct topic *topic) {
    struct match match = {0};
    if (find(topic, &match) && topic_is_behind(topic, match.stamp)) {
        struct monitor *monitor = &topic->watcher->monitor;
        if (is_still_changing(topic, &match)) {
            list_append(&monitor->changing, &topic->in_queue);
        } else {
            monitor->has_reported = true;
            topic_report(topic, match.stamp, CHANGE_EDITED);
        }
    }
    match_clear(&match);
}

/* Looks at the first `count` topics of a queue, once each even if they join it again. False if the
 * deadline came first. */
static bool look_at_some(struct link *queue, size_t count, double deadline) {
    const struct link *last = queue->previous;
    for (struct link *link = NULL; count > 0 && link != last && (link = list_pop(queue)); count--) {
        look_at(CONTAINER_OF(link, struct topic, in_queue));
        if (link != last && clock_seconds() > deadline)
            return false;
    }
    return true;
}

void monitor_note(struct topic *topic, bool is_new, uint64_t digest) {
    if (!topic->node || !topic->watcher->vfs->index.is_watching)
        return;
    if (is_new) {
        struct match match = {0};
        find(topic, &match);
        match_clear(&match);
    }
    /* The file may have changed between the reader's look and ours, with no news to come. */
    if (digest != topic->seen && list_is_empty(&topic->in_queue))
        list_append(&topic->watcher->monitor.woken, &topic->in_queue);
}

void watch_monitor(struct vfs *vfs, bool on) {
    if (vfs->index.is_watching == on)
        return;
    index_watch(&vfs->index, on);
    if (on)
        topics_gather(&vfs->watcher->monitor.woken, &vfs->index.tree.top, true);
}

bool watch_poll(struct vfs *vfs, double deadline) {
    struct monitor *monitor = &vfs->watcher->monitor;
    bool has_all_news = index_take_news(&vfs->index, deadline);
    if (!vfs->index.is_watching)
        return true;
    if (!has_all_news || !look_at_some(&monitor->woken, SIZE_MAX, deadline))
        return false;
    monitor->has_reported = false;
    look_at_some(&monitor->changing, LOOKS_IN_A_POLL, deadline);
    if (monitor->has_reported) { /* files that were saved together come to rest together */
        list_take_all(&monitor->woken, &monitor->changing);
        if (!look_at_some(&monitor->woken, SIZE_MAX, deadline))
            return false;
    }
    if (!list_is_empty(&monitor->polled))
        look_at_some(&monitor->polled, LOOKS_IN_A_POLL,
                     fmin(deadline, clock_seconds() + LONGEST_POLL));
    return true;
}
