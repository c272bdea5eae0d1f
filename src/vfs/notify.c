#include "vfs/notify.h"

#ifdef __linux__

#include "base/clock.h"
#include "base/list.h"
#include "vfs/fold.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/statfs.h>
#include <unistd.h>

#define EVENTS                                                                                     \
    (IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_ATTRIB | IN_DELETE | IN_ONLYDIR |       \
     IN_EXCL_UNLINK)

enum {
    MOST_LINKS = 40,
    MOST_READS_IN_A_DRAIN = 1024, /* more than a full queue needs */
    LONGEST_EVENT = sizeof(struct inotify_event) + NAME_MAX + 1,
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

/* A child of fork shares the descriptor, and must not take its parent's news or watches. */
static bool is_ours(const struct notifier *notifier) {
    return notifier->owner == getpid();
}

void notifier_close(struct notifier *notifier) {
    if (notifier->owner)
        close(notifier->descriptor);
    notifier->owner = 0;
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
    if (!channel->folder && is_ours(notifier))
        inotify_rm_watch(notifier->descriptor, channel->watch);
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
    int watch = inotify_add_watch(notifier->descriptor, folder, EVENTS);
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
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length <= 0 || listening->links_left-- <= 0)
        return true;
    target[length] = '\0';
    return follow(listening, path, target);
}

bool notifier_listen(struct notifier *notifier, struct listener *listener, const char *path,
                     bool is_whole_way) {
    if (!notifier->owner && (notifier->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) >= 0)
        notifier->owner = getpid();
    struct listening listening = {notifier, listener, MOST_LINKS};
    return notifier->owner &&
           (is_whole_way ? follow(&listening, "/", path) : follow_link(&listening, path)) &&
           add_hook(&listening, path, "", 0);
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

static enum news news_of(uint32_t mask) {
    if (mask & IN_CREATE)
        return NEWS_CREATED;
    if (mask & IN_MODIFY)
        return NEWS_WRITTEN;
    if (mask & IN_CLOSE_WRITE)
        return NEWS_CLOSED;
    return mask & (IN_DELETE | IN_MOVED_FROM) ? NEWS_REMOVED : NEWS_REPLACED;
}

/* The hooks wait in a list of their own, since `handle` may free any of them. */
static void tell(struct notifier *notifier, struct channel *channel,
                 const struct inotify_event *event, news_handler handle) {
    if (!channel)
        return;
    channel->users++;
    struct link waiting;
    list_take_all(&waiting, &channel->hooks);
    for (struct link *link; (link = list_pop(&waiting));) {
        list_append(&channel->hooks, link);
        handle(CONTAINER_OF(link, struct hook, in_channel)->listener,
               channel->folder ? NULL : event->name, news_of(event->mask));
    }
    release_channel(notifier, channel);
}

/* False if news was lost. */
static bool pass_on(struct notifier *notifier, const struct inotify_event *event,
                    news_handler handle) {
    if (event->len == 0)
        return !(event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT));
    struct text key = key_of(event->wd, event->name, strlen(event->name));
    bool ok = !key.failed;
    if (ok) {
        tell(notifier, find_channel(notifier, key.chars, key.length), event, handle);
        tell(notifier, find_channel(notifier, key.chars, sizeof event->wd), event, handle);
    }
    text_clear(&key);
    return ok;
}

enum drained notifier_drain(struct notifier *notifier, news_handler handle, double deadline) {
    if (!notifier->owner)
        return DRAINED_ALL;
    if (!is_ours(notifier)) {
        notifier_close(notifier);
        return DRAINED_WITH_LOSS;
    }
    _Alignas(struct inotify_event) char events[8192];
    for (int reads = 0; reads < MOST_READS_IN_A_DRAIN; reads++) {
        ssize_t size = read(notifier->descriptor, events, sizeof events);
        if (size < 0)
            return errno == EAGAIN ? DRAINED_ALL : DRAINED_WITH_LOSS;
        for (size_t at = 0; at < (size_t)size;) {
            const struct inotify_event *event = (const struct inotify_event *)(events + at);
            if (!pass_on(notifier, event, handle))
                return DRAINED_WITH_LOSS;
            at += sizeof *event + event->len;
        }
        if ((size_t)size + LONGEST_EVENT <= sizeof events)
            return DRAINED_ALL;
        if (clock_seconds() > deadline)
            break;
    }
    return DRAINED_SOME;
}

bool notifier_hears_all(const char *path) {
    struct statfs info;
    if (statfs(path, &info) != 0)
        return false;
    switch ((uint32_t)info.f_type) {
    case NFS_SUPER_MAGIC:
    case CIFS_SUPER_MAGIC:
    case SMB2_SUPER_MAGIC:
    case CEPH_SUPER_MAGIC:
    case V9FS_MAGIC:
    case FUSE_SUPER_MAGIC:
    case 0x786f4256: /* VirtualBox's shared folders */
        return false;
    default:
        return true;
    }
}

/* Linux refuses a read lease on a file that is open for writing. It only answers the file's owner.
 * A writer that comes in the instant that we hold the lease makes the kernel signal us, so we pick
 * a signal that is ignored by default. */
enum writer notifier_find_writer(const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return WRITER_UNKNOWN;
    enum writer writer = WRITER_NONE;
    if (fcntl(file, F_SETSIG, SIGURG) != 0 || fcntl(file, F_SETLEASE, F_RDLCK) != 0)
        writer = errno == EAGAIN ? WRITER_OPEN : WRITER_UNKNOWN;
    close(file);
    return writer;
}

#else

bool notifier_listen(struct notifier *notifier, struct listener *listener, const char *path,
                     bool is_whole_way) {
    (void)notifier, (void)listener, (void)path, (void)is_whole_way;
    return false;
}

void listener_clear(struct notifier *notifier, struct listener *listener) {
    (void)notifier, (void)listener;
}

enum drained notifier_drain(struct notifier *notifier, news_handler handle, double deadline) {
    (void)notifier, (void)handle, (void)deadline;
    return DRAINED_ALL;
}

void notifier_close(struct notifier *notifier) {
    (void)notifier;
}

bool notifier_hears_all(const char *path) {
    (void)path;
    return false;
}

enum writer notifier_find_writer(const char *path) {
    (void)path;
    return WRITER_UNKNOWN;
}

#endif
