#include "vfs/mount.h"

#include "vfs/disk.h"
#include "vfs/name.h"
#include "vfs/pack/pack.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static struct stamp stamp_at(const char *location) {
    struct os_info info;
    return os_inspect(location, &info) ? disk_stamp(&info) : (struct stamp){0};
}

/* The location is absolute so that a change of the working folder does not move the mount. */
static bool open_source(struct mount *mount, const char *path, struct error *error) {
    char *location = *path ? os_absolute_path(path) : NULL;
    if (!location)
        return fail_with_errno(error, *path ? errno : ENOENT);
    mount->opened = stamp_at(location);
    mount->source = source_open(location, &mount->opening, error);
    free(location);
    return mount->source != NULL;
}

static struct mount *new_empty(const char *label, struct error *error) {
    struct mount *mount = calloc(1, sizeof *mount);
    if (mount) {
        list_init(&mount->in_stack);
        mount->label = string_copy(label, strlen(label));
        mount->at = string_copy("", 0);
        mount->root = string_copy("", 0);
        if (mount->label && mount->at && mount->root)
            return mount;
        mount_free(mount);
    }
    fail_out_of_memory(error);
    return NULL;
}

struct mount *mount_new(const char *path, const char *label, const struct opening *opening,
                        struct error *error) {
    struct mount *mount = new_empty(label, error);
    if (!mount)
        return NULL;
    mount->opening = *opening;
    if (open_source(mount, path, error))
        return mount;
    mount_free(mount);
    return NULL;
}

struct mount *mount_over(struct source *source, const char *label, struct error *error) {
    struct mount *mount = new_empty(label, error);
    if (mount)
        mount->source = source;
    else
        source_release(source);
    return mount;
}

void mount_free(struct mount *mount) {
    list_remove(&mount->in_stack);
    source_release(mount->source);
    free(mount->label);
    free(mount->at);
    free(mount->root);
    free(mount);
}

static bool replace(char **string, const char *with) {
    char *copy = string_copy(with, strlen(with));
    if (copy) {
        free(*string);
        *string = copy;
    }
    return copy != NULL;
}

bool mount_place(struct mount *mount, const char *at, const char *root, struct error *error) {
    struct status status = {.kind = ENTRY_FOLDER};
    if (*root && !mount->source->type->stamp(mount->source, root, &status, error))
        return false;
    if (status.kind != ENTRY_FOLDER && !source_patch_base(mount->source))
        return fail(error, ERROR_NOT_FOUND, "it has no folder '%s'", root);
    return (replace(&mount->at, at) && replace(&mount->root, root)) || fail_out_of_memory(error);
}

bool mount_refresh(struct mount *mount, struct error *error) {
    if (mount->source->type->is_live || mount->source->is_inner)
        return true;
    struct stamp stamp = stamp_at(mount->source->location);
    mount->is_unsure = !stamps_equal(stamp, mount->opened);
    if (!mount->is_unsure)
        return true;
    bool was_fresh = disk_stamp_is_fresh(stamp);
    struct source *source = source_open(mount->source->location, &mount->opening, error);
    if (source) {
        if (!source->type->is_live)
            archive_succeed((struct archive *)source, (struct archive *)mount->source);
        source_release(mount->source);
        mount->source = source;
    } else if (error->code == ERROR_LIMIT) {
        return false;
    }
    /* A read error may pass, and a fresh file may yet be finished under the same stamp. */
    mount->is_unsure = !source && (error->code == ERROR_IO || was_fresh);
    if (!mount->is_unsure)
        mount->opened = stamp;
    error_clear(error);
    return true;
}

/* What is left of `name` after as many parts as `prefix` has. */
static const char *skip_parts(const char *name, const char *prefix) {
    while (prefix && *prefix) {
        const char *slash = strchr(name, '/');
        name = slash ? slash + 1 : name + strlen(name);
        prefix = strchr(prefix + 1, '/');
    }
    return name;
}

/* Whether `name` is that folder or in it. */
static bool is_within(const char *name, const char *folder) {
    size_t length = strlen(folder);
    return length == 0 ||
           (strncmp(name, folder, length) == 0 && (!name[length] || name[length] == '/'));
}

static void join(struct text *out, const char *folder, const char *rest) {
    text_add_bytes(out, folder, strlen(folder));
    name_append(out, rest, strlen(rest));
}

const char *mount_translate(const struct mount *mount, const char *name, struct text *path) {
    const char *rest = skip_parts(name, mount->at);
    join(path, mount->root, rest);
    return rest;
}

void mount_spell(const struct mount *mount, const char *path, struct text *name) {
    join(name, mount->at, skip_parts(path, mount->root));
}

bool mount_find_member(const struct mount *mount, const struct archive *tree, const char *name,
                       const struct member **member) {
    *member = NULL;
    if (!tree || !is_within(name, mount->at))
        return true;
    struct text path = {0};
    mount_translate(mount, name, &path);
    bool ok = !path.failed;
    if (ok)
        *member = archive_member(tree, path.chars);
    text_clear(&path);
    return ok;
}

bool mount_holds(const struct mount *mount, const char *folder) {
    return is_within(folder, mount->at);
}

bool mount_list(struct mount *mount, const char *folder, entry_visitor visit, void *context,
                struct error *error) {
    if (!mount_holds(mount, folder)) {
        const char *way = skip_parts(mount->at, folder); /* down to the mount point */
        return !is_within(mount->at, folder) ||
               visit(context, &(struct entry){way, strcspn(way, "/"), ENTRY_FOLDER, false}) ||
               fail_out_of_memory(error);
    }
    struct text path = {0};
    mount_translate(mount, folder, &path);
    bool ok = path.failed
                  ? fail_out_of_memory(error)
                  : mount->source->type->list(mount->source, path.chars, visit, context, error);
    text_clear(&path);
    return ok;
}
