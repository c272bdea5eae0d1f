/* Folders, through src/os. PhysFS follows links only by a setting for the whole process,
 * refuses `:` in names, and gives times in whole seconds, too coarse to notice a quick edit. */
#include "vfs/folder.h"

#include "vfs/disk.h"
#include "vfs/name.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct folder {
    struct source source;
    bool contained;
};

static struct os_place place_of(const struct source *source, const char *path) {
    return (struct os_place){source->location, path, ((const struct folder *)source)->contained};
}

static bool fail_unless_absent(struct error *error) {
    return errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == ENAMETOOLONG ||
           errno == EACCES || fail_with_errno(error, errno);
}

/* Pipes, devices and links that may not be followed count as absent. */
static bool folder_stamp(struct source *source, const char *path, struct status *status,
                         struct error *error) {
    *status = (struct status){0};
    struct os_place place = place_of(source, path);
    struct os_info info;
    if (!os_inspect_in(&place, &info))
        return fail_unless_absent(error);
    if (info.kind != OS_OTHER)
        *status =
            (struct status){info.kind == OS_FOLDER ? ENTRY_FOLDER : ENTRY_FILE, disk_stamp(&info)};
    return true;
}

/* Whether the folder at `path`, which has this stamp, is one of those above it in the source. It
 * shortens `path` as it goes. */
static bool is_loop(const struct source *source, char *path, struct stamp folder) {
    while (*path) {
        char *slash = strrchr(path, '/');
        *(slash ? slash : path) = '\0';
        struct os_info info;
        if (os_inspect_in(&(struct os_place){source->location, path, false}, &info) &&
            disk_stamp(&info).identity == folder.identity)
            return true;
    }
    return false;
}

struct listing {
    struct source *source;
    const char *path;
    bool with_kinds; /* without, it visits every name and asks nothing about any */
    entry_visitor visit;
    void *context;
    struct error *error;
    bool ok;
};

static bool find_kind(const struct listing *listing, struct entry *entry) {
    struct text path = {0};
    text_add_bytes(&path, listing->path, strlen(listing->path));
    name_append(&path, entry->name, entry->length);
    struct status status = {0};
    bool ok = path.failed ? fail_out_of_memory(listing->error)
                          : folder_stamp(listing->source, path.chars, &status, listing->error);
    entry->kind = status.kind;
    entry->is_loop =
        status.kind == ENTRY_FOLDER && is_loop(listing->source, path.chars, status.stamp);
    text_clear(&path);
    return ok;
}

static bool visit_name(void *context, const char *name, bool is_file) {
    struct listing *listing = context;
    if (strpbrk(name, "\\|")) /* no name could reach it */
        return true;
    struct entry entry = {name, strlen(name), ENTRY_NONE, false};
    if (listing->with_kinds && is_file)
        entry.kind = ENTRY_FILE;
    else if (listing->with_kinds)
        listing->ok = find_kind(listing, &entry);
    if (listing->ok && (entry.kind != ENTRY_NONE || !listing->with_kinds))
        listing->ok =
            listing->visit(listing->context, &entry) || fail_out_of_memory(listing->error);
    return listing->ok;
}

static bool list(struct listing listing) {
    struct os_place place = place_of(listing.source, listing.path);
    return os_list(&place, visit_name, &listing) ? listing.ok : fail_unless_absent(listing.error);
}

static bool folder_list(struct source *source, const char *path, entry_visitor visit, void *context,
                        struct error *error) {
    return list((struct listing){source, path, true, visit, context, error, true});
}

bool folder_list_names(struct source *source, const char *path, entry_visitor visit, void *context,
                       struct error *error) {
    return list((struct listing){source, path, false, visit, context, error, true});
}

static bool read_open_file(struct slice file, const struct reading *reading, struct error *error) {
    if (!reading_begin(reading, file.size, error))
        return false;
    int64_t got = slice_read(&file, reading->bytes->bytes, reading->bytes->size);
    if (got < 0)
        return fail_with_errno(error, errno);
    return (size_t)got == reading->bytes->size ||
           fail(error, ERROR_IO, "the file shrank while it was being read");
}

static bool folder_read(struct source *source, const char *path, const struct reading *reading,
                        struct error *error) {
    struct os_place place = place_of(source, path);
    struct slice file;
    if (!slice_open_in(&file, &place, error))
        return false;
    bool ok = read_open_file(file, reading, error);
    slice_close(&file);
    return ok;
}

static void folder_close(struct source *source) {
    free(source);
}

static const struct source_type folder_type = {
    .list = folder_list,
    .stamp = folder_stamp,
    .read = folder_read,
    .close = folder_close,
    .is_live = true,
};

struct source *folder_open(bool contained, struct error *error) {
    struct folder *folder = malloc(sizeof *folder);
    if (!folder) {
        fail_out_of_memory(error);
        return NULL;
    }
    *folder = (struct folder){.source.type = &folder_type, .contained = contained};
    return &folder->source;
}
