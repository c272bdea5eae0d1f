#include "vfs/internal.h"
#include "vfs/pack/patched.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOUNTS_IN_A_MESSAGE = 4
};

static struct mount *mount_of(const struct link *link) {
    return CONTAINER_OF(link, struct mount, in_stack);
}

static struct mount *with_id(const struct link *mounts, uint64_t id) {
    for (struct link *at = mounts->previous; at != mounts; at = at->previous)
        if (mount_of(at)->id == id)
            return mount_of(at);
    return NULL;
}

static struct mount *find_mount(const struct vfs *vfs, uint64_t id) {
    struct mount *mount = with_id(&vfs->opened, id);
    return mount ? mount : with_id(&vfs->attached, id);
}

struct vfs *vfs_new(void) {
    struct vfs *vfs = calloc(1, sizeof *vfs);
    if (!vfs)
        return NULL;
    list_init(&vfs->attached);
    list_init(&vfs->opened);
    vfs->watcher = watcher_new(vfs);
    if (vfs->watcher)
        return vfs;
    free(vfs);
    return NULL;
}

void vfs_free(struct vfs *vfs) {
    if (!vfs)
        return;
    watcher_free(vfs->watcher);
    for (struct link *link; (link = list_pop(&vfs->attached));)
        mount_free(mount_of(link));
    for (struct link *link; (link = list_pop(&vfs->opened));)
        mount_free(mount_of(link));
    free(vfs);
}

static bool fail_to_mount(struct error *error, const char *path) {
    return fail(error, error->code, "cannot mount %s: %s", path, error_message(error));
}

uint64_t vfs_add(struct vfs *vfs, const char *label, struct mount *mount, struct error *error) {
    if (!mount) {
        fail_to_mount(error, label);
        return 0;
    }
    list_append(&vfs->opened, &mount->in_stack);
    mount->id = ++vfs->last_id;
    return mount->id;
}

uint64_t vfs_open(struct vfs *vfs, const char *path, const struct opening *opening,
                  struct error *error) {
    return vfs_add(vfs, path, mount_new(path, path, opening, error), error);
}

static void put_in_stack(struct vfs *vfs, struct mount *mount) {
    struct link *above = &vfs->attached;
    while (above->previous != &vfs->attached && mount_of(above->previous)->stays_on_top)
        above = above->previous;
    list_append(above, &mount->in_stack); /* the list is a ring, so this is just below `above` */
}

bool vfs_attach(struct vfs *vfs, uint64_t id, const char *at, const char *root,
                struct error *error) {
    struct mount *mount = find_mount(vfs, id);
    if (!mount)
        return fail(error, ERROR_NOT_FOUND, "no such mount is waiting to be attached");
    if (!mount_place(mount, at, root, error))
        return fail_to_mount(error, mount->label);
    if (with_id(&vfs->opened, id))
        put_in_stack(vfs, mount);
    watcher_remap(vfs->watcher, mount);
    return true;
}

void vfs_keep_on_top(struct vfs *vfs, uint64_t id) {
    struct mount *mount = find_mount(vfs, id);
    if (mount)
        mount->stays_on_top = true;
}

const struct source *vfs_source(const struct vfs *vfs, uint64_t id) {
    const struct mount *mount = find_mount(vfs, id);
    return mount ? mount->source : NULL;
}

void vfs_close(struct vfs *vfs, uint64_t id) {
    struct mount *mount = with_id(&vfs->attached, id);
    if (mount) {
        list_remove(&mount->in_stack);
        watcher_remap(vfs->watcher, mount);
    } else {
        mount = with_id(&vfs->opened, id);
    }
    if (mount)
        mount_free(mount);
}

bool vfs_list(struct vfs *vfs, uint64_t id, const char *folder, entry_visitor visit, void *context,
              struct error *error) {
    bool ok = true;
    if (id != 0) {
        struct mount *mount = find_mount(vfs, id);
        ok = !mount || mount_list(mount, folder, visit, context, error);
    } else {
        LIST_EACH (at, &vfs->attached)
            ok = ok && patched_list(vfs, mount_of(at), folder, visit, context, error);
    }
    return ok || fail(error, error->code, "%s/: %s", folder, error_message(error));
}

/* Stops at the newest mount that has a match, and leaves that in `mount`. */
static bool search(struct vfs *vfs, const char *name, const struct tracer *tracer,
                   struct mount **mount, struct match *match, struct error *error) {
    for (struct link *at = vfs->attached.previous; at != &vfs->attached && match->count == 0;
         at = at->previous) {
        *mount = mount_of(at);
        if (!mount_search(*mount, name, tracer, match, error) ||
            !patched_match(vfs, *mount, match, error))
            return false;
    }
    return true;
}

bool vfs_stamp(struct vfs *vfs, const char *name, const struct tracer *tracer,
               struct stamp *stamp) {
    struct mount *mount = NULL;
    struct match match = {0};
    struct error error = {0};
    bool ok = search(vfs, name, tracer, &mount, &match, &error);
    *stamp = match.count == 1 ? match.stamp : (struct stamp){0};
    match_clear(&match);
    error_clear(&error);
    return ok;
}

static bool fail_not_found(const struct vfs *vfs, const char *name, struct error *error) {
    if (list_is_empty(&vfs->attached))
        return fail(error, ERROR_NOT_FOUND, "%s: file not found, and nothing is mounted", name);
    struct text places = {0};
    int count = 0;
    LIST_EACH (at, &vfs->attached) {
        if (count++ < MOUNTS_IN_A_MESSAGE)
            text_add(&places, "%s'%s'", count > 1 ? ", " : "", mount_of(at)->label);
    }
    if (count > MOUNTS_IN_A_MESSAGE)
        text_add(&places, " or %d more", count - MOUNTS_IN_A_MESSAGE);
    if (places.failed)
        fail_out_of_memory(error);
    else
        fail(error, ERROR_NOT_FOUND, "%s: file not found in %s", name, places.chars);
    text_clear(&places);
    return false;
}

static char *spelled(const struct mount *mount, const struct text *path) {
    struct text name = {0};
    mount_spell(mount, path->chars, &name);
    return text_take(&name);
}

static bool fail_ambiguous(const struct mount *mount, const char *name, const struct match *match,
                           struct error *error) {
    char *names[] = {spelled(mount, &match->paths[0]), spelled(mount, &match->paths[1])};
    if (names[0] && names[1]) {
        int first = strcmp(names[0], names[1]) > 0;
        fail(error, ERROR_INVALID,
             "%s: could be %s or %s in '%s', which differ only in letter case or accents", name,
             names[first], names[1 - first], mount->label);
    } else {
        fail_out_of_memory(error);
    }
    free(names[0]);
    free(names[1]);
    return false;
}

static bool take_file(const struct mount *mount, struct match *match, struct file *file,
                      struct error *error) {
    file->source = source_retain(mount->source);
    file->name = spelled(mount, &match->paths[0]);
    file->path = text_take(&match->paths[0]);
    file->stamp = match->stamp;
    if (file->name && file->path)
        return true;
    file_close(file);
    return fail_out_of_memory(error);
}

bool vfs_find_in(struct vfs *vfs, uint64_t id, const char *name, struct file *file,
                 struct error *error) {
    *file = (struct file){0};
    struct mount *mount = id != 0 ? find_mount(vfs, id) : NULL;
    struct match match = {0};
    struct error cause = {0};
    bool ok = id == 0 ? search(vfs, name, NULL, &mount, &match, &cause)
                      : !mount || mount_search(mount, name, NULL, &match, &cause);
    if (!ok)
        fail(error, cause.code, "%s: %s", name, error_message(&cause));
    else if (!mount || match.count == 0)
        ok = fail_not_found(vfs, name, error);
    else if (match.count > 1)
        ok = fail_ambiguous(mount, name, &match, error);
    else
        ok = take_file(mount, &match, file, error);
    match_clear(&match);
    error_clear(&cause);
    return ok;
}

bool vfs_find(struct vfs *vfs, const char *name, struct file *file, struct error *error) {
    return vfs_find_in(vfs, 0, name, file, error);
}
