#include "vfs/archive.h"

#include "base/list.h"
#include "vfs/name.h"

#include <stdlib.h>
#include <string.h>

static size_t last_part_start(const char *path, size_t length) {
    while (length > 0 && path[length - 1] != '/')
        length--;
    return length;
}

static bool is_litter(const char *path, size_t length) {
    const char *part = path + last_part_start(path, length);
    return strncmp(path, "__MACOSX/", 9) == 0 || strstr(path, "/__MACOSX/") ||
           strcmp(part, ".DS_Store") == 0;
}

static struct member *find(const struct archive *archive, const char *path, size_t length) {
    if (length == 0)
        return (struct member *)&archive->top;
    struct map_entry *entry = map_find(&archive->members, path, length);
    return entry ? CONTAINER_OF(entry, struct member, by_path) : NULL;
}

/* A file's path is copied to just after its struct. A folder needs no copy, since its path is the
 * start of the path of a file in it. */
static struct member *insert(struct archive *archive, const char *path, size_t length, bool copy) {
    struct member *member = calloc(1, sizeof *member + (copy ? length : 0));
    if (member && map_add(&archive->members, &member->by_path,
                          copy ? memcpy(member + 1, path, length) : path, length))
        return member;
    free(member);
    return NULL;
}

static bool add_to_folders(struct archive *archive, struct member *member) {
    for (bool is_new = true; is_new;) {
        const char *path = member->by_path.key;
        size_t start = last_part_start(path, member->by_path.length);
        size_t length = start > 0 ? start - 1 : 0;
        struct member *folder = find(archive, path, length);
        is_new = !folder;
        if (is_new)
            folder = insert(archive, path, length, false);
        if (!folder)
            return false;
        folder->status = (struct status){.kind = ENTRY_FOLDER};
        member->sibling = folder->child;
        folder->child = member;
        member = folder;
    }
    return true;
}

static bool add_file(struct archive *archive, const char *path, size_t length, struct stamp stamp,
                     uint64_t number) {
    struct member *file = find(archive, path, length);
    if (!file) {
        file = insert(archive, path, length, true);
        if (!file || !add_to_folders(archive, file))
            return false; // NOLINT(clang-analyzer-unix.Malloc): the map has it
    }
    if (file->status.kind != ENTRY_FOLDER) {
        file->status = (struct status){ENTRY_FILE, stamp};
        file->number = number;
    }
    return true;
}

bool archive_add(struct archive *archive, const char *name, struct stamp stamp, uint64_t number) {
    size_t length = strlen(name);
    if (length > LONGEST_ARCHIVE_PATH || name_path_length(name) < length)
        return true;
    struct text path = {0};
    struct error error = {0};
    bool ok = name_normalise(&path, name, length, LONGEST_ARCHIVE_PATH, &error);
    if (ok && path.length > 0 && !is_litter(path.chars, path.length))
        ok = add_file(archive, path.chars, path.length, stamp, number);
    ok = ok || error.code == ERROR_DENIED;
    error_clear(&error);
    text_clear(&path);
    return ok;
}

const struct member *archive_member(const struct archive *archive, const char *path) {
    return find(archive, path, strlen(path));
}

void archive_succeed(struct archive *archive, const struct archive *old) {
    for (const struct map_entry *entry = NULL; (entry = map_next(&old->members, entry));) {
        const struct member *before = CONTAINER_OF(entry, struct member, by_path);
        uint64_t modified = before->status.stamp.modified + (atomic_load(&before->unserved) > 0);
        struct member *member = modified > 0 ? find(archive, entry->key, entry->length) : NULL;
        if (member && member->status.kind == ENTRY_FILE)
            member->status.stamp.modified = modified;
    }
}

static void free_member(struct map_entry *entry) {
    free(CONTAINER_OF(entry, struct member, by_path));
}

void archive_clear(struct archive *archive) {
    map_clear(&archive->members, free_member);
}

bool archive_list(struct source *source, const char *folder, entry_visitor visit, void *context,
                  struct error *error) {
    const struct member *parent = archive_member((struct archive *)source, folder);
    size_t start = *folder ? strlen(folder) + 1 : 0;
    for (const struct member *at = parent ? parent->child : NULL; at; at = at->sibling) {
        struct entry entry = {at->by_path.key + start, at->by_path.length - start, at->status.kind,
                              false};
        if (!visit(context, &entry))
            return fail_out_of_memory(error);
    }
    return true;
}

bool archive_stamp(struct source *source, const char *path, struct status *status,
                   struct error *error) {
    (void)error;
    const struct member *member = archive_member((struct archive *)source, path);
    *status = member ? member->status : (struct status){0};
    return true;
}
