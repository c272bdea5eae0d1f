#include "vfs/disk.h"
#include "vfs/listing.h"
#include "vfs/topic.h"

#include <stdlib.h>
#include <string.h>

struct pairing {
    struct watch_set *set;
    struct topic *topic;
};

struct watch {
    struct map_entry by_pairing;
    struct pairing pairing;
    struct link in_set, in_topic;
    uint64_t mount, digest; /* of the stamp that the set last saw, or was told of */
    struct first_look {
        bool is_own; /* the reader looked itself, and the rest is what it saw; else it was merged */
        bool was_found;
        bool was_announced; /* since then */
        uint64_t digest;
    } first;
};

/* Stands in for a stamp that could not be had. It differs from every real one: a needless reload is
 * better than a lost one. */
static const struct stamp unknown = {.mount = UINT64_MAX};

struct watcher *watcher_new(struct vfs *vfs) {
    struct watcher *watcher = calloc(1, sizeof *watcher);
    if (watcher) {
        watcher->vfs = vfs;
        vfs->index.on_news = monitor_hear;
        list_init(&watcher->monitor.woken);
        list_init(&watcher->monitor.polled);
        list_init(&watcher->monitor.changing);
    }
    return watcher;
}

static void free_topic(struct map_entry *entry) {
    struct topic *topic = CONTAINER_OF(entry, struct topic, by_name);
    if (topic->node)
        index_remove_topic(&topic->watcher->vfs->index, topic->node, &topic->in_node);
    list_remove(&topic->in_queue);
    free(topic);
}

static void free_watch(struct map_entry *entry) {
    struct watch *watch = CONTAINER_OF(entry, struct watch, by_pairing);
    list_remove(&watch->in_set);
    list_remove(&watch->in_topic);
    free(watch);
}

void watcher_free(struct watcher *watcher) {
    map_clear(&watcher->watches, free_watch);
    for (int kind = TOPIC_FILE; kind <= TOPIC_TYPE; kind++)
        map_clear(&watcher->topics[kind], free_topic);
    free(watcher);
}

static struct topic *find_topic(const struct watcher *watcher, enum topic_kind kind,
                                const char *name) {
    struct map_entry *entry = map_find(&watcher->topics[kind], name, strlen(name));
    return entry ? CONTAINER_OF(entry, struct topic, by_name) : NULL;
}

static struct topic *make_topic(struct watcher *watcher, enum topic_kind kind, const char *name) {
    struct topic *topic = find_topic(watcher, kind, name);
    if (topic)
        return topic;
    size_t length = strlen(name);
    topic = calloc(1, sizeof *topic + length + 1);
    if (!topic)
        return NULL;
    topic->watcher = watcher;
    topic->kind = kind;
    list_init(&topic->watches);
    list_init(&topic->in_node);
    list_init(&topic->in_queue);
    bool is_mounted = kind == TOPIC_FILE || kind == TOPIC_FOLDER;
    if (is_mounted)
        topic->node = index_add_topic(&watcher->vfs->index, name, &topic->in_node);
    if ((topic->node || !is_mounted) && map_add(&watcher->topics[kind], &topic->by_name,
                                                memcpy(topic->name, name, length + 1), length))
        return topic;
    free_topic(&topic->by_name);
    return NULL;
}

static void drop_if_unwatched(struct topic *topic) {
    if (list_is_empty(&topic->watches)) {
        map_remove(&topic->watcher->topics[topic->kind], &topic->by_name);
        free_topic(&topic->by_name);
    }
}

static struct watch *make_watch(struct pairing pairing) {
    struct map *watches = &pairing.topic->watcher->watches;
    struct map_entry *entry = map_find(watches, (const char *)&pairing, sizeof pairing);
    if (entry)
        return CONTAINER_OF(entry, struct watch, by_pairing);
    struct watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return NULL;
    watch->pairing = pairing;
    if (!map_add(watches, &watch->by_pairing, (const char *)&watch->pairing, sizeof pairing)) {
        free(watch);
        return NULL;
    }
    list_init(&watch->in_set);
    list_init(&watch->in_topic);
    list_append(&pairing.set->watches, &watch->in_set);
    list_append(&pairing.topic->watches, &watch->in_topic);
    return watch;
}

static struct watch *subscribe(struct watch_set *set, struct topic *topic, uint64_t mount,
                               uint64_t digest) {
    bool is_new = list_is_empty(&topic->watches);
    struct watch *watch = make_watch((struct pairing){set, topic});
    if (!watch) {
        drop_if_unwatched(topic);
        return NULL;
    }
    watch->mount = mount;
    watch->digest = digest;
    monitor_note(topic, is_new, digest);
    return watch;
}

void watch_set_init(struct watch_set *set, void (*on_change)(struct watch_set *, enum change)) {
    list_init(&set->watches);
    set->on_change = on_change;
}

void watch_set_clear(struct watch_set *set) {
    for (struct link *link; (link = list_pop(&set->watches));) {
        struct watch *watch = CONTAINER_OF(link, struct watch, in_set);
        struct topic *topic = watch->pairing.topic;
        map_remove(&topic->watcher->watches, &watch->by_pairing);
        free_watch(&watch->by_pairing);
        drop_if_unwatched(topic);
    }
}

bool watch_add(struct vfs *vfs, struct watch_set *set, enum topic_kind kind, const char *name,
               struct stamp stamp) {
    struct topic *topic = make_topic(vfs->watcher, kind, name);
    struct watch *watch = topic ? subscribe(set, topic, stamp.mount, stamp_digest(stamp)) : NULL;
    if (watch)
        watch->first = (struct first_look){true, stamp.mount != 0, false, watch->digest};
    return watch != NULL;
}

bool watch_add_folder(struct vfs *vfs, struct watch_set *set, const char *prefix) {
    struct text name = {0};
    struct stamp stamp = {0};
    text_add(&name, "%s" ANY_ENTRY, prefix);
    if (!name.failed && !listing_stamp(vfs, name.chars, &stamp))
        stamp = (struct stamp){0};
    bool ok = !name.failed && watch_add(vfs, set, TOPIC_FOLDER, name.chars, stamp);
    text_clear(&name);
    return ok;
}

bool watch_merge(struct watch_set *set, const struct watch_set *from) {
    LIST_EACH (at, &from->watches) {
        const struct watch *watch = CONTAINER_OF(at, struct watch, in_set);
        if (!subscribe(set, watch->pairing.topic, watch->mount, watch->digest))
            return false;
    }
    return true;
}

bool watch_take_over(struct watch_set *set, const struct watch_set *from) {
    LIST_EACH (at, &from->watches) {
        const struct watch *watch = CONTAINER_OF(at, struct watch, in_set);
        struct watch *copy = subscribe(set, watch->pairing.topic, watch->mount, watch->digest);
        if (!copy)
            return false;
        copy->first = watch->first;
    }
    return true;
}

void watch_list(const struct watch_set *set, enum topic_kind kind, struct text *out) {
    LIST_EACH (at, &set->watches) {
        const struct watch *watch = CONTAINER_OF(at, struct watch, in_set);
        const struct topic *topic = watch->pairing.topic;
        if (topic->kind == kind && (kind != TOPIC_FILE || watch->mount != 0))
            text_add_bytes(out, topic->name, topic->by_name.length + 1);
    }
}

static bool is_lost(const struct watch *watch) {
    return watch->first.was_found && watch->mount == 0;
}

bool watch_has_lost(const struct watch_set *set) {
    LIST_EACH (at, &set->watches) {
        const struct watch *watch = CONTAINER_OF(at, struct watch, in_set);
        if (is_lost(watch))
            return true;
    }
    return false;
}

bool watch_has_changed(const struct watch_set *set) {
    LIST_EACH (at, &set->watches) {
        const struct watch *watch = CONTAINER_OF(at, struct watch, in_set);
        if (watch->first.is_own && !is_lost(watch) &&
            (watch->first.was_announced || watch->digest != watch->first.digest))
            return true;
    }
    return false;
}

static bool can_read(const struct topic *topic) {
    struct vfs *vfs = topic->watcher->vfs;
    if (topic->kind != TOPIC_FILE)
        return topic->kind != TOPIC_FOLDER || listing_stamp(vfs, topic->name, &(struct stamp){0});
    struct error error = {0};
    struct file file = {0};
    struct buffer start = {0};
    if (vfs_find(vfs, topic->name, &file, &error))
        file_read_start(&file, 1, SIZE_MAX, &start, &error);
    bool is_readable = error.code != ERROR_IO;
    buffer_release(&start);
    file_close(&file);
    error_clear(&error);
    return is_readable;
}

bool watch_can_read_all(const struct watch_set *set) {
    LIST_EACH (at, &set->watches)
        if (!can_read(CONTAINER_OF(at, struct watch, in_set)->pairing.topic))
            return false;
    return true;
}

bool topic_search(const struct topic *topic, struct match *match) {
    struct vfs *vfs = topic->watcher->vfs;
    struct error error = {0};
    bool ok = vfs_search(vfs, topic->name, match, &error) &&
              (topic->kind == TOPIC_FILE || listing_stamp(vfs, topic->name, &match->stamp));
    error_clear(&error);
    return ok;
}

static struct stamp current_stamp(const struct topic *topic) {
    struct match match = {0};
    struct stamp stamp = topic_search(topic, &match) ? match.stamp : unknown;
    match_clear(&match);
    return stamp;
}

static void report(struct watch *watch, struct stamp stamp, enum change change) {
    uint64_t digest = stamp_digest(stamp);
    if (watch->digest == digest && stamp.mount != unknown.mount)
        return;
    watch->mount = stamp.mount;
    watch->digest = digest;
    watch->pairing.set->on_change(watch->pairing.set, change);
}

bool topic_is_behind(const struct topic *topic, struct stamp stamp) {
    uint64_t digest = stamp_digest(stamp);
    LIST_EACH (at, &topic->watches) {
        if (CONTAINER_OF(at, struct watch, in_topic)->digest != digest)
            return true;
    }
    return false;
}

void topic_report(struct topic *topic, struct stamp stamp, enum change change) {
    LIST_EACH (at, &topic->watches) {
        report(CONTAINER_OF(at, struct watch, in_topic), stamp, change);
    }
}

void topic_outdate(struct topic *topic, uint64_t mount) {
    LIST_EACH (at, &topic->watches) {
        struct watch *watch = CONTAINER_OF(at, struct watch, in_topic);
        if (watch->mount == mount)
            watch->digest++;
    }
}

void watch_check(struct watch_set *set) {
    LIST_EACH (at, &set->watches) {
        struct watch *watch = CONTAINER_OF(at, struct watch, in_set);
        if (!watch->pairing.topic->node)
            continue;
        index_catch_up(&watch->pairing.topic->watcher->vfs->index);
        report(watch, current_stamp(watch->pairing.topic), CHANGE_EDITED);
    }
}

void watch_announce(struct vfs *vfs, enum topic_kind kind, const char *name) {
    const struct topic *topic = find_topic(vfs->watcher, kind, name);
    if (!topic)
        return;
    LIST_EACH (at, &topic->watches) {
        struct watch *watch = CONTAINER_OF(at, struct watch, in_topic);
        /* A type is announced for any of its loaders, which need not be the reader's. */
        watch->first.was_announced |= kind != TOPIC_TYPE;
        watch->pairing.set->on_change(watch->pairing.set, CHANGE_REDEFINED);
    }
}

void topics_gather(void *queue, struct node *node, bool and_below) {
    LIST_EACH (at, &node->topics)
        list_append(queue, &CONTAINER_OF(at, struct topic, in_node)->in_queue);
    if (and_below && node->topics_below > 0)
        LIST_EACH (at, &node->children)
            topics_gather(queue, CONTAINER_OF(at, struct node, in_parent), true);
}

/* The files that were read from the mount, which it may no longer have. */
static void gather_read(struct watcher *watcher, const struct mount *mount, struct link *queue) {
    for (struct map_entry *entry = NULL; (entry = map_next(&watcher->watches, entry));) {
        const struct watch *watch = CONTAINER_OF(entry, struct watch, by_pairing);
        if (watch->mount == mount->id && watch->pairing.topic->kind == TOPIC_FILE)
            list_append(queue, &watch->pairing.topic->in_queue);
    }
}

void watcher_remap(struct watcher *watcher, struct mount *mount, bool was_attached) {
    struct index *index = &watcher->vfs->index;
    index_catch_up(index);
    struct link involved;
    list_init(&involved);
    index_visit_topics(mount, topics_gather, &involved);
    if (mount->source->removed) /* a patch also takes files away from the packs below it */
        topics_gather(&involved, &index->tree.top, true);
    if (was_attached)
        gather_read(watcher, mount, &involved);
    for (struct map_entry *at = NULL; (at = map_next(&watcher->topics[TOPIC_FOLDER], at));)
        list_append(&involved, &CONTAINER_OF(at, struct topic, by_name)->in_queue);
    while (!list_is_empty(&involved)) {
        struct topic *topic = CONTAINER_OF(involved.next, struct topic, in_queue);
        list_append(&watcher->monitor.woken, &topic->in_queue);
        struct stamp stamp = current_stamp(topic);
        LIST_EACH (at, &topic->watches) {
            struct watch *watch = CONTAINER_OF(at, struct watch, in_topic);
            if (watch->mount != stamp.mount || stamp.mount == unknown.mount ||
                topic->kind == TOPIC_FOLDER)
                report(watch, stamp, CHANGE_REDEFINED);
        }
    }
}
