/* Notices edits on disk. News from the notifier is only a reason to look: stamps decide whether
 * anything changed, so a burst of events makes one report. What it cannot cover is polled. */
#include "base/clock.h"
#include "vfs/disk.h"
#include "vfs/topic.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOKS_IN_A_POLL = 16
};

/* Seconds that a polled file must stay the same before its writer is taken to be done. */
#define SETTLING_TIME 0.05

static struct monitor *monitor_of(const struct topic *topic) {
    return &topic->watcher->monitor;
}

static void wake(struct listener *listener) {
    struct topic *topic = CONTAINER_OF(listener, struct topic, listener);
    list_append(&monitor_of(topic)->woken, &topic->in_queue);
}

struct listening {
    struct topic *topic;
    bool ok;
};

static void listen_to_path(void *context, const char *location, const char *path) {
    struct listening *listening = context;
    struct topic *topic = listening->topic;
    listening->ok = listening->ok &&
                    notifier_listen(monitor_of(topic)->notifier, &topic->listener, location, path);
}

/* Listens to the paths that decide the name today. The old hooks go last, so that the notifier
 * remembers which of those files are being written. */
static bool listen_again(struct topic *topic) {
    struct listener old = topic->listener;
    topic->listener = (struct listener){0};
    struct listening listening = {topic, true};
    struct stamp ignored;
    bool ok = vfs_stamp(topic->watcher->vfs, topic->name,
                        &(struct tracer){listen_to_path, &listening}, &ignored);
    listener_clear(monitor_of(topic)->notifier, &old);
    return ok && listening.ok;
}

/* Leaves the topic to the notifier and gives its stamp, or else has it polled and returns false. */
static bool hand_over(struct topic *topic, struct stamp *stamp) {
    struct monitor *monitor = monitor_of(topic);
    if (monitor->notifier && listen_again(topic) &&
        vfs_stamp(topic->watcher->vfs, topic->name, NULL, stamp)) {
        topic->seen = stamp_digest(*stamp);
        return true;
    }
    listener_clear(monitor->notifier, &topic->listener);
    list_append(&monitor->polled, &topic->in_queue);
    return false;
}

static bool has_writer(const struct topic *topic) {
    struct file file;
    struct error error = {0};
    bool found =
        vfs_find(topic->watcher->vfs, topic->name, &file, &error) && !file.source->is_in_memory &&
        notifier_sees_writer(file.source->location, file.source->type->is_live ? file.path : "");
    file_close(&file);
    error_clear(&error);
    return found;
}

static void look_at_woken(struct topic *topic) {
    struct stamp stamp;
    if (!hand_over(topic, &stamp) || !topic_is_behind(topic, stamp))
        return;
    if (stamp.mount != 0 && listener_awaits_writer(&topic->listener, stamp.size))
        return;
    if (has_writer(topic))
        wake(&topic->listener); /* its close may have been announced already */
    else
        topic_report(topic, stamp, CHANGE_EDITED);
}

static void look_at_polled(struct topic *topic) {
    struct monitor *monitor = monitor_of(topic);
    struct link *queue = &monitor->polled;
    struct stamp stamp;
    if (vfs_stamp(topic->watcher->vfs, topic->name, NULL, &stamp) &&
        topic_is_behind(topic, stamp)) {
        double now = clock_seconds();
        if (topic->seen != stamp_digest(stamp) || topic->seen_at == 0) {
            topic->seen = stamp_digest(stamp);
            topic->seen_at = now;
        }
        if (now - topic->seen_at < SETTLING_TIME)
            queue = &monitor->settling;
        else
            topic_report(topic, stamp, CHANGE_EDITED);
    }
    if (queue == &monitor->polled)
        topic->seen_at = 0;
    list_append(queue, &topic->in_queue);
}

/* Looks at the first `count` topics of a queue, once each even if they join it again. False if the
 * deadline came first. */
static bool look_at_some(struct link *queue, size_t count, void (*look)(struct topic *),
                         double deadline) {
    const struct link *last = queue->previous;
    for (struct link *link = NULL; count > 0 && link != last && (link = list_pop(queue)); count--) {
        look(CONTAINER_OF(link, struct topic, in_queue));
        if (link != last && clock_seconds() > deadline)
            return false;
    }
    return true;
}

void monitor_note(struct topic *topic, bool is_new, uint64_t digest) {
    if (!monitor_of(topic)->is_on || topic->kind != TOPIC_FILE)
        return;
    struct stamp stamp;
    if (is_new)
        hand_over(topic, &stamp);
    /* The file may have changed between the reader's look and ours, with no event to come. */
    if (topic->listener.hooks && digest != topic->seen)
        wake(&topic->listener);
}

void monitor_forget(struct topic *topic) {
    listener_clear(monitor_of(topic)->notifier, &topic->listener);
    list_remove(&topic->in_queue);
}

void monitor_wake_all(struct watcher *watcher) {
    if (!watcher->monitor.is_on)
        return;
    for (struct map_entry *entry = NULL; (entry = map_next(&watcher->topics[TOPIC_FILE], entry));) {
        struct topic *topic = CONTAINER_OF(entry, struct topic, by_name);
        wake(&topic->listener);
    }
}

/* For network and virtual machine shares, where inotify accepts a folder and then says nothing. */
static bool polling_is_forced(void) {
    const char *method = getenv("RESMAN_WATCH");
    return method && strcmp(method, "poll") == 0;
}

void watch_monitor(struct vfs *vfs, bool on) {
    struct watcher *watcher = vfs->watcher;
    struct monitor *monitor = &watcher->monitor;
    if (monitor->is_on == on)
        return;
    for (struct map_entry *entry = NULL; (entry = map_next(&watcher->topics[TOPIC_FILE], entry));)
        monitor_forget(CONTAINER_OF(entry, struct topic, by_name));
    notifier_free(monitor->notifier);
    monitor->notifier = on && !polling_is_forced() ? notifier_new() : NULL;
    monitor->is_on = on;
    monitor_wake_all(watcher);
}

bool watch_poll(struct vfs *vfs, double deadline) {
    struct monitor *monitor = &vfs->watcher->monitor;
    if (monitor->notifier && !notifier_drain(monitor->notifier, wake))
        monitor_wake_all(vfs->watcher);
    bool is_done = look_at_some(&monitor->woken, SIZE_MAX, look_at_woken, deadline);
    look_at_some(&monitor->settling, LOOKS_IN_A_POLL, look_at_polled, deadline);
    look_at_some(&monitor->polled, LOOKS_IN_A_POLL, look_at_polled, deadline);
    return is_done;
}
