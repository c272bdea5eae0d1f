/* Each watch keeps one read under way, and needs no thread: looking at whether that has ended costs
 * no system call. A watch holds its folder open, which keeps the folders above it from being
 * renamed. That is why a mount has one deep watch, and not one for each of its folders. */
#include "os/feed.h"

#include "os/windows/native.h"

#include <stdlib.h>
#include <string.h>

#define CHANGES                                                                                    \
    (FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE |        \
     FILE_NOTIFY_CHANGE_LAST_WRITE)

enum {
    NEWS_BYTES = 16 << 10
};

struct news_buffer {
    _Alignas(DWORD) char bytes[NEWS_BYTES];
};

struct watch {
    struct watch *next;
    int number;
    bool is_deep;
    struct os_file folder; /* is open while a read is under way */
    OVERLAPPED read;
    struct news_buffer news;
};

struct feed_state {
    struct watch *watches;
    int last_number;
};

static bool start_read(struct watch *watch) {
    watch->read = (OVERLAPPED){0};
    if (ReadDirectoryChangesW(handle_of(watch->folder), &watch->news, NEWS_BYTES, watch->is_deep,
                              CHANGES, NULL, &watch->read, NULL))
        return true;
    fail_as_windows();
    os_close(&watch->folder);
    return false;
}

int feed_watch(struct feed *feed, const char *folder, bool is_deep) {
    if (!feed->state && !(feed->state = calloc(1, sizeof *feed->state)))
        return -1;
    struct watch *watch = malloc(sizeof *watch);
    wchar_t *path = watch ? native_path(folder) : NULL;
    if (path)
        watch->is_deep = is_deep;
    bool ok = path &&
              open_native(path, FILE_LIST_DIRECTORY, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_OVERLAPPED,
                          &watch->folder) &&
              start_read(watch);
    free(path);
    if (!ok) {
        free(watch);
        return -1;
    }
    watch->next = feed->state->watches;
    feed->state->watches = watch;
    return watch->number = ++feed->state->last_number;
}

/* Windows writes to the watch until the read has ended. */
static void end_watch(struct watch **link) {
    struct watch *watch = *link;
    *link = watch->next;
    DWORD size;
    if (os_is_open(watch->folder) && CancelIoEx(handle_of(watch->folder), &watch->read))
        GetOverlappedResult(handle_of(watch->folder), &watch->read, &size, TRUE);
    while (os_is_open(watch->folder) && !HasOverlappedIoCompleted(&watch->read))
        Sleep(0);
    os_close(&watch->folder);
    free(watch);
}

void feed_unwatch(struct feed *feed, int watch) {
    struct watch **link = feed->state ? &feed->state->watches : NULL;
    while (link && *link && (*link)->number != watch)
        link = &(*link)->next;
    if (link && *link)
        end_watch(link);
}

void feed_close(struct feed *feed) {
    while (feed->state && feed->state->watches)
        end_watch(&feed->state->watches);
    free(feed->state);
    feed->state = NULL;
}

static enum news news_of(DWORD action) {
    if (action == FILE_ACTION_ADDED)
        return NEWS_CREATED;
    if (action == FILE_ACTION_MODIFIED)
        return NEWS_WRITTEN;
    return action == FILE_ACTION_RENAMED_NEW_NAME ? NEWS_REPLACED : NEWS_REMOVED;
}

static bool pass_on(const struct news_buffer *news, int watch, feed_handler handle, void *context) {
    for (const char *at = news->bytes;;) {
        const FILE_NOTIFY_INFORMATION *item = (const FILE_NOTIFY_INFORMATION *)at;
        char *name = narrow(item->FileName, (int)(item->FileNameLength / sizeof(wchar_t)));
        for (char *slash = name; slash && (slash = strchr(slash, '\\'));)
            *slash = '/';
        bool ok = !name || handle(context, watch, name, news_of(item->Action));
        free(name);
        if (!ok || item->NextEntryOffset == 0)
            return ok;
        at += item->NextEntryOffset;
    }
}

/* A read ends with nothing when there was too much news, and fails when the folder is deleted. */
enum drained feed_take(struct feed *feed, feed_handler handle, void *context) {
    struct watch *watch = feed->state ? feed->state->watches : NULL;
    while (watch && !(os_is_open(watch->folder) && HasOverlappedIoCompleted(&watch->read)))
        watch = watch->next;
    if (!watch)
        return DRAINED_ALL;
    DWORD size = 0;
    if (!GetOverlappedResult(handle_of(watch->folder), &watch->read, &size, FALSE) || size == 0) {
        os_close(&watch->folder);
        return DRAINED_WITH_LOSS;
    }
    struct news_buffer news = watch->news;
    return start_read(watch) && pass_on(&news, watch->number, handle, context) ? DRAINED_SOME
                                                                               : DRAINED_WITH_LOSS;
}

bool feed_covers(const char *path) {
    (void)path;
    return false;
}

/* To find every writer we would have to shut them out for an instant. This finds those that let
 * nobody read meanwhile, as many editors do. */
enum writer feed_find_writer(const char *path, bool is_heard) {
    (void)is_heard;
    struct os_file file;
    bool is_held = !os_open(path, &file) && errno == EBUSY;
    os_close(&file);
    return is_held ? WRITER_OPEN : WRITER_UNKNOWN;
}

bool feed_read_link(const char *path, char *target, int capacity) {
    (void)path, (void)target, (void)capacity;
    return false;
}
