#include "os/draft.h"

#include "os/posix/native.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

static mode_t mode_of(const struct draft *draft) {
    return draft->kind == DRAFT_SECRET ? 0600 : 0666;
}

static bool open_unnamed(struct draft *draft) {
#ifdef O_TMPFILE
    return access("/proc/self/fd", X_OK) == 0 &&
           open_folder_of(draft->target, O_TMPFILE | O_WRONLY, mode_of(draft), &draft->file);
#else
    (void)draft;
    return false;
#endif
}

static bool create_named(struct draft *draft) {
    return open_at(AT_FDCWD, draft->name, O_WRONLY | O_CREAT | O_EXCL, mode_of(draft),
                   &draft->file);
}

static bool link_unnamed(struct draft *draft) {
    char unnamed[sizeof "/proc/self/fd/-2147483648"];
    (void)snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", (int)draft->file.handle);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, draft->name, AT_SYMLINK_FOLLOW) == 0;
}

/* Renaming over a link would replace the link, and over a device the device. */
bool draft_open(struct draft *draft, const char *path, enum draft_kind kind) {
    *draft = (struct draft){.kind = kind, .file = OS_NO_FILE};
    struct os_info info;
    bool exists = inspect_at(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, &info);
    if (exists && kind == DRAFT_SECRET) {
        errno = EEXIST;
        return false;
    }
    if (exists && info.kind == OS_OTHER)
        draft->target = os_real_path(path);
    if (!draft->target && !(draft->target = strdup(path)))
        return false;
    bool leads_somewhere = exists && os_inspect(path, &info);
    draft->is_target = exists && info.kind == OS_OTHER && kind == DRAFT_QUICK;
    if (draft->is_target)
        return open_at(AT_FDCWD, path, O_WRONLY | O_CREAT, 0666, &draft->file);
    if (leads_somewhere && info.kind != OS_FILE) {
        errno = EISDIR;
        return false;
    }
    return open_unnamed(draft) || draft_find_name(draft, create_named);
}

/* Some file systems have no links, and others cannot rename like this. */
static bool rename_unless_taken(const char *from, const char *to) {
#ifdef SYS_renameat2
    const int no_replace = 1;
    if (syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, no_replace) == 0)
        return true;
#endif
    if (link(from, to) != 0)
        return false;
    unlink(from);
    return true;
}

bool draft_commit(struct draft *draft) {
    if (draft->is_target)
        return true;
    bool flushes = draft->kind != DRAFT_QUICK;
    if ((flushes && fsync((int)draft->file.handle) != 0) ||
        (!draft->name && !draft_find_name(draft, link_unnamed)))
        return false;
    if (draft->kind == DRAFT_SECRET ? !rename_unless_taken(draft->name, draft->target)
                                    : rename(draft->name, draft->target) != 0)
        return false;
    free(draft->name);
    draft->name = NULL;
    if (flushes)
        flush_folder_of(draft->target);
    return true;
}
