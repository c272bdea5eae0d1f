#include "vfs/notify.h"

#include "base/list.h"
#include "os/clock.h"
#include "vfs/fold.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_LINKS = 40,
    LONGEST_LINK = 4096,
    MOST_READS_IN_A_DRAIN = 1024, /* more than a full queue needs */
};

/* The news of a whole folder, or of one name in it. Only folders are watched, since editors save by
 * putting a new file in the old one's place. */
struct channel {
    struct map_entry by_key;
    struct link hooks;
    struct channel *folder; /* for a name, the channel of its whole folder */
    size_t users;           /* its hooks, and the channels of its names */
    int watch;
    char key[]; /* `watch`, then the folded name if there is one */
};

struct hook {
    struct link in_channel;
    struct channel *channel;
    struct listener *listener;
    struct hook *next; /* of the same listener */
};

void notifier_close(struct notifier *notifier) {
    feed_close(&notifier->feed);
}

static struct text key_of(int watch, const char *name, size_t length) {
    struct text key = {0};
    text_add_bytes(&key, (const char *)&watch, sizeof watch);
    fold_name(&key, name, length);
    return key;
}

static struct channel *find_channel(const struct notifier *notifier, const char *key,
                                    size_t length) {
    struct map_entry *entry = map_find(&notifier->channels, key, length);
    return entry ? CONTAINER_OF(entry, struct channel, by_key) : NULL;
}

/* Accepts NULL. */
static void release_channel(struct notifier *notifier, struct channel *channel) {
    if (!channel || --channel->users > 0)
        return;
    if (!channel->folder)
        feed_unwatch(&notifier->feed, channel->watch);
    release_channel(notifier, channel->folder);
    map_remove(&notifier->channels, &channel->by_key);
    free(channel);
    if (notifier->channels.count == 0)
        map_clear(&notifier->channels, NULL);
}

/* Finds or makes a channel, and counts one more user of it. NULL if memory ran out. */
static struct channel *use_channel(struct notifier *notifier, int watch, const char *key,
                                   size_t length) {
    struct channel *channel = find_channel(notifier, key, length);
    if (!channel) {
        bool is_name = length > sizeof watch;
        struct channel *folder = is_name ? use_channel(notifier, watch, key, sizeof watch) : NULL;
        channel = folder || !is_name ? calloc(1, sizeof *channel + length) : NULL;
        if (!channel || !map_add(&notifier->channels, &channel->by_key,
                                 memcpy(channel->key, key, length), length)) {
            release_channel(notifier, folder);
            free(channel);
            return NULL;
        }
        list_init(&channel->hooks);
        channel->folder = folder;
        channel->watch = watch;
    }
    channel->users++;
    return channel;
}

struct listening {
    struct notifier *notifier;
    struct listener *listener;
    int links_left;
};

/* Hooks a name in a folder, or for an empty name all of the folder. A missing folder needs no hook,
 * since the step before it hears of its coming. */
static bool add_hook(const struct listening *listening, const char *folder, const char *name,
                     size_t length) {
    struct notifier *notifier = listening->notifier;
    int watch = feed_watch(&notifier->feed, folder, length == 0);
    if (watch < 0)
        return errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == ENAMETOOLONG;
    struct text key = key_of(watch, name, length);
    struct hook *hook = key.failed ? NULL : malloc(sizeof *hook);
    struct channel *channel = hook ? use_channel(notifier, watch, key.chars, key.length) : NULL;
    text_clear(&key);
    if (!channel) {
        free(hook);
        return false;
    }
    struct listener *listener = listening->listener;
    *hook = (struct hook){.channel = channel, .listener = listener, .next = listener->hooks};
    list_init(&hook->in_channel);
    list_append(&channel->hooks, &hook->in_channel);
    listener->hooks = hook;
    return true;
}

static bool follow_link(struct listening *listening, const char *path);

/* Hooks each of the `steps`. Relative ones start from the folder that holds the path `from`. */
static bool follow(struct listening *listening, const char *from, const char *steps) {
    struct text way = {0};
    text_add_bytes(&way, from, *steps == '/' ? 0 : (size_t)(strrchr(from, '/') - from));
    bool ok = true;
    while (ok && *(steps += strspn(steps, "/"))) {
        size_t length = strcspn(steps, "/");
        text_add_bytes(&way, "/", 1);
        ok = !way.failed && add_hook(listening, way.chars, steps, length);
        text_add_bytes(&way, steps, length);
        ok = ok && !way.failed && follow_link(listening, way.chars);
        steps += length;
    }
    text_clear(&way);
    return ok;
}

static bool follow_link(struct listening *listening, const char *path) {
    char target[LONGEST_LINK];
    return !feed_read_link(path, target, sizeof target) || listening->links_left-- <= 0 ||
           follow(listening, path, target);
}

bool notifier_listen(struct notifier *notifier, struct listener *listener, const char *path,
                     bool is_whole_way) {
    struct listening listening = {notifier, listener, MOST_LINKS};
    return (is_whole_way ? follow(&listening, "/", path) : follow_link(&listening, path)) &&
           add_hook(&listening, path, "", 0);
}

void notifier_listen_for_hints(struct notifier *notifier, struct listener *listener,
                               const char *path, bool is_folder) {
    const char *name = is_folder ? path + strlen(path) : strrchr(path, '/') + 1;
    char *folder = string_copy(path, (size_t)(name - path));
    if (folder)
        add_hook(&(struct listening){notifier, listener, 0}, folder, name, strlen(name));
    free(folder);
}

void listener_clear(struct notifier *notifier, struct listener *listener) {
    while (listener->hooks) {
        struct hook *hook = listener->hooks;
        listener->hooks = hook->next;
        list_remove(&hook->in_channel);
        release_channel(notifier, hook->channel);
        free(hook);
    }
}

struct draining {
    struct notifier *notifier;
    news_handler handle;
};

/* The hooks wait in a list of their own, since `handle` may free any of them. */
static void tell(const struct draining *draining, struct channel *channel, const char *name,
                 enum news news) {
    if (!channel)
        return;
    channel->users++;
    struct link waiting;
    list_take_all(&waiting, &channel->hooks);
    for (struct link *link; (link = list_pop(&waiting));) {
        list_append(&channel->hooks, link);
        draining->handle(CONTAINER_OF(link, struct hook, in_channel)->listener,
                         channel->folder ? NULL : name, news);
    }
    release_channel(draining->notifier, channel);
}

static bool pass_on(void *context, int watch, const char *name, enum news news) {
    const struct draining *draining = context;
    struct text key = key_of(watch, name, strlen(name));
    bool ok = !key.failed;
    if (ok) {
        tell(draining, find_channel(draining->notifier, key.chars, key.length), name, news);
        tell(draining, find_channel(draining->notifier, key.chars, sizeof watch), name, news);
    }
    text_clear(&key);
    return ok;
}

enum drained notifier_drain(struct notifier *notifier, news_handler handle, double deadline) {
    struct draining draining = {notifier, handle};
    enum drained drained = DRAINED_SOME;
    for (int reads = 0; reads < MOST_READS_IN_A_DRAIN && drained == DRAINED_SOME; reads++) {
        drained = feed_take(&notifier->feed, pass_on, &draining);
        if (drained == DRAINED_SOME && clock_seconds() > deadline)
            break;
    }
    return drained;
}
