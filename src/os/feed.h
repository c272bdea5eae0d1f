/* Word from the system that the entries of a folder have changed.
 *
 * On Linux this is inotify, which tells all. On Windows it is ReadDirectoryChangesW, whose news is
 * only a hint: it comes late, and says nothing of links or of the folders above. macOS gives none.
 * One thread at a time may use a `struct feed`. */
#pragma once

#include <stdbool.h>

#ifdef __linux__
#define FEED_TELLS_ALL 1
#else
#define FEED_TELLS_ALL 0
#endif

/* Zero has not been used yet, and takes nothing from the system until it is. */
struct feed {
    struct feed_state *state;
};

enum news {
    NEWS_CREATED,
    NEWS_WRITTEN,
    NEWS_CLOSED,   /* by a program that could write to it */
    NEWS_REPLACED, /* by a rename, or its permissions have changed */
    NEWS_REMOVED,
};

enum drained {
    DRAINED_ALL,
    DRAINED_SOME,
    DRAINED_WITH_LOSS, /* anything may have changed, so every watch must be made anew */
};

enum writer {
    WRITER_NONE,
    WRITER_OPEN,
    WRITER_UNKNOWN,
};

/* Returns the number of the watch, which may be that of an earlier one on the same folder, or -1.
 * Where news is a hint, `is_deep` adds all that lies below the folder. */
int feed_watch(struct feed *feed, const char *folder, bool is_deep);
void feed_unwatch(struct feed *feed, int watch);

/* `name` is a path from the watch's folder. The call may end any watch. False if news was lost. */
typedef bool (*feed_handler)(void *context, int watch, const char *name, enum news);

/* Passes on some of the news that is waiting, and never blocks. */
enum drained feed_take(struct feed *feed, feed_handler handle, void *context);

/* Ends every watch at once. */
void feed_close(struct feed *feed);

/* False if `path` may be on a share, where the system does not hear of other machines' edits. */
bool feed_covers(const char *path);

/* Whether a program has this file open for writing. `is_heard` says that the feed tells of it. */
enum writer feed_find_writer(const char *path, bool is_heard);

/* For listening to where a link leads. False if `path` is none, or `target` has no room. */
bool feed_read_link(const char *path, char *target, int capacity);
