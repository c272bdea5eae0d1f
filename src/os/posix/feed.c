#include "os/feed.h"

#include <errno.h>
#include <unistd.h>

bool feed_read_link(const char *path, char *target, int capacity) {
    ssize_t length = readlink(path, target, (size_t)capacity);
    if (length <= 0 || length == capacity)
        return false;
    target[length] = '\0';
    return true;
}

#ifdef __linux__

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/statfs.h>

#define EVENTS                                                                                     \
    (IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_ATTRIB | IN_DELETE | IN_ONLYDIR |       \
     IN_EXCL_UNLINK)

enum {
    LONGEST_EVENT = sizeof(struct inotify_event) + NAME_MAX + 1
};

struct feed_state {
    int descriptor;
    pid_t owner;
};

/* A child of fork shares the descriptor, and must not take its parent's news or watches. */
static bool is_ours(const struct feed *feed) {
    return feed->state && feed->state->owner == getpid();
}

static bool start(struct feed *feed) {
    struct feed_state *state = malloc(sizeof *state);
    if (state)
        *state = (struct feed_state){inotify_init1(IN_NONBLOCK | IN_CLOEXEC), getpid()};
    if (state && state->descriptor >= 0)
        feed->state = state;
    else
        free(state);
    return feed->state != NULL;
}

int feed_watch(struct feed *feed, const char *folder, bool is_deep) {
    (void)is_deep;
    if (!feed->state && !start(feed))
        return -1;
    return inotify_add_watch(feed->state->descriptor, folder, EVENTS);
}

void feed_unwatch(struct feed *feed, int watch) {
    if (is_ours(feed))
        inotify_rm_watch(feed->state->descriptor, watch);
}

void feed_close(struct feed *feed) {
    if (feed->state)
        close(feed->state->descriptor);
    free(feed->state);
    feed->state = NULL;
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

enum drained feed_take(struct feed *feed, feed_handler handle, void *context) {
    if (!feed->state)
        return DRAINED_ALL;
    if (!is_ours(feed)) {
        feed_close(feed);
        return DRAINED_WITH_LOSS;
    }
    _Alignas(struct inotify_event) char events[8192];
    ssize_t size = read(feed->state->descriptor, events, sizeof events);
    if (size < 0)
        return errno == EAGAIN ? DRAINED_ALL : DRAINED_WITH_LOSS;
    for (size_t at = 0; at < (size_t)size;) {
        const struct inotify_event *event = (const struct inotify_event *)(events + at);
        if (event->len > 0 ? !handle(context, event->wd, event->name, news_of(event->mask))
                           : event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT))
            return DRAINED_WITH_LOSS;
        at += sizeof *event + event->len;
    }
    return (size_t)size + LONGEST_EVENT <= sizeof events ? DRAINED_ALL : DRAINED_SOME;
}

/* Old headers lack some of these numbers. */
bool feed_covers(const char *path) {
    struct statfs info;
    if (statfs(path, &info) != 0)
        return false;
    switch ((uint32_t)info.f_type) {
    case 0x6969:     /* NFS */
    case 0xff534d42: /* CIFS */
    case 0xfe534d42: /* SMB 2 */
    case 0x00c36400: /* Ceph */
    case 0x01021997: /* 9P */
    case 0x65735546: /* FUSE */
    case 0x786f4256: /* VirtualBox's shared folders */
        return false;
    default:
        return true;
    }
}

/* Linux refuses a read lease on a file that is open for writing. It only answers the file's owner,
 * and a share may refuse for reasons of its own. A writer that comes in the instant that we hold
 * the lease makes the kernel signal us, so we pick a signal that is ignored by default. */
enum writer feed_find_writer(const char *path, bool is_heard) {
    int file = is_heard ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0)
        return WRITER_UNKNOWN;
    enum writer writer = WRITER_NONE;
    if (fcntl(file, F_SETSIG, SIGURG) != 0 || fcntl(file, F_SETLEASE, F_RDLCK) != 0)
        writer = errno == EAGAIN ? WRITER_OPEN : WRITER_UNKNOWN;
    close(file);
    return writer;
}

#else

int feed_watch(struct feed *feed, const char *folder, bool is_deep) {
    (void)feed, (void)folder, (void)is_deep;
    errno = ENOSYS;
    return -1;
}

void feed_unwatch(struct feed *feed, int watch) {
    (void)feed, (void)watch;
}

void feed_close(struct feed *feed) {
    (void)feed;
}

enum drained feed_take(struct feed *feed, feed_handler handle, void *context) {
    (void)feed, (void)handle, (void)context;
    return DRAINED_ALL;
}

bool feed_covers(const char *path) {
    (void)path;
    return false;
}

enum writer feed_find_writer(const char *path, bool is_heard) {
    (void)path, (void)is_heard;
    return WRITER_UNKNOWN;
}

#endif
