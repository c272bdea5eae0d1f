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

static void remove_mount(struct mount *mount) {
    index_remove(mount);
    mount_free(mount);
}

struct vfs *vfs_new(void) {
    struct vfs *vfs = calloc(1, sizeof *vfs);
    if (!vfs)
        return NULL;
    list_init(&vfs->attached);
    list_init(&vfs->opened);
    index_init(&vfs->index);
    vfs->watcher = watcher_new(vfs);
    if (vfs->watcher)
        return vfs;
    free(vfs);
    return NULL;
}

void vfs_free(struct vfs *vfs) {
    if (!vfs)
        return;
    index_watch(&vfs->index, false);
    watcher_free(vfs->watcher);
    for (struct link *link; (link = list_pop(&vfs->attached));)
        remove_mount(mount_of(link));
    for (struct link *link; (link = list_pop(&vfs->opened));)
        remove_mount(mount_of(link));
    index_clear(&vfs->index);
    free(vfs);
}

static bool fail_to_mount(struct error *error, const char *path) {
    return fail(error, error->code, "cannot mount %s: %s", path, error_message(error));
}

uint64_t vfs_add(struct vfs *vfs, const char *label, struct mount *mount, struct error *error) {
    if (mount && !index_place(&vfs->index, mount, error)) {
        remove_mount(mount);
        mount = NULL;
    }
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

static void put_in_stack(struct vfs *vfs, struct mount *mount, uint64_t below) {
    list_remove(&mount->in_stack);
    struct mount *cover = below ? with_id(&vfs->attached, below) : NULL;
    struct link *above = cover ? &cover->in_stack : &vfs->attached;
    while (above->previous != &vfs->attached && mount_of(above->previous)->stays_on_top)
        above = above->previous;
    list_append(above, &mount->in_stack); /* the list is a ring, so this is just below `above` */
}

bool vfs_attach(struct vfs *vfs, uint64_t id, const char *at, const char *root, uint64_t below,
                struct error *error) {
    struct mount *mount = find_mount(vfs, id);
    if (!mount)
        return fail(error, ERROR_NOT_FOUND, "no such mount is waiting to be attached");
    bool moves = strcmp(at, mount->at) != 0 || strcmp(root, mount->root) != 0 || !mount->top;
    if (!mount_place(mount, at, root, error) || (moves && !index_place(&vfs->index, mount, error)))
        return fail_to_mount(error, mount->label);
    bool was_attached = !with_id(&vfs->opened, id);
    if (!was_attached)
        put_in_stack(vfs, mount, below);
    watcher_remap(vfs->watcher, mount, was_attached);
    return true;
}

void vfs_move(struct vfs *vfs, uint64_t id, uint64_t below) {
    struct mount *mount = with_id(&vfs->attached, id);
    if (!mount || id == below)
        return;
    const struct link *was_above = mount->in_stack.next;
    put_in_stack(vfs, mount, below);
    if (mount->in_stack.next != was_above)
        watcher_remap(vfs->watcher, mount, false);
}

size_t vfs_order(const struct vfs *vfs, uint64_t *ids, size_t most) {
    size_t count = 0;
    LIST_EACH (at, &vfs->attached) {
        if (count < most)
            ids[count] = mount_of(at)->id;
        count++;
    }
    return count;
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

struct stamp vfs_archive_stamp(const struct vfs *vfs, uint64_t id) {
    const struct mount *mount = find_mount(vfs, id);
    return mount && !mount->source->type->is_live ? mount->opened : (struct stamp){0};
}

void vfs_close(struct vfs *vfs, uint64_t id) {
    struct mount *mount = with_id(&vfs->attached, id);
    if (mount) {
        list_remove(&mount->in_stack);
        watcher_remap(vfs->watcher, mount, true);
    } else {
        mount = with_id(&vfs->opened, id);
    }
    if (mount)
        remove_mount(mount);
}

bool vfs_search(struct vfs *vfs, const char *name, struct match *match, struct error *error) {
    if (!index_ask(&vfs->index, name, error))
        return false;
    for (struct link *at = vfs->attached.previous; at != &vfs->attached && match->count == 0;
         at = at->previous) {
        struct mount *mount = mount_of(at);
        if (index_may_have(&vfs->index, mount) &&
            !(index_search(mount, name, match, error) && patched_match(vfs, mount, match, error)))
            return false;
    }
    return true;
}

/* Searches the mount `id`, or for 0 every attached one. */
static bool search_in(struct vfs *vfs, uint64_t id, const char *name, struct match *match,
                      struct error *error) {
    index_catch_up(&vfs->index);
    if (id == 0)
        return vfs_search(vfs, name, match, error);
    struct mount *mount = find_mount(vfs, id);
    return index_ask(&vfs->index, name, error) && (!mount || !index_may_have(&vfs->index, mount) ||
                                                   index_search(mount, name, match, error));
}

static bool list_mount(struct vfs *vfs, struct mount *mount, bool is_alone, const char *folder,
                       entry_visitor visit, void *context, struct error *error) {
    bool holds = mount_holds(mount, folder);
    if (holds && !index_may_have(&vfs->index, mount))
        return true;
    return (!holds || index_refresh(mount, error)) &&
           (is_alone ? mount_list(mount, folder, visit, context, error)
                     : patched_list(vfs, mount, folder, visit, context, error));
}

bool vfs_list(struct vfs *vfs, uint64_t id, const char *folder, entry_visitor visit, void *context,
              struct error *error) {
    index_catch_up(&vfs->index);
    /* A search teaches a large index which of the mounts have the folder. */
    struct match match = {0};
    bool ok = id != 0 || !vfs->index.is_large || vfs_search(vfs, folder, &match, error);
    match_clear(&match);
    ok = ok && index_ask(&vfs->index, folder, error);
    if (id != 0) {
        struct mount *mount = find_mount(vfs, id);
        ok = ok && (!mount || list_mount(vfs, mount, true, folder, visit, context, error));
    } else {
        LIST_EACH (at, &vfs->attached)
            ok = ok && list_mount(vfs, mount_of(at), false, folder, visit, context, error);
    }
    return ok || fail(error, error->code, "%s/: %s", folder, error_message(error));
}

static bool fail_not_found(const struct vfs *vfs, const char *name, struct error *error) {
    if (list_is_empty(&vfs->attached))
        return fail(error, ERROR_NOT_FOUND, "%s: file not found, and nothing is mounted", name);
    struct text places = {0};
    int count = 0;
    LIST_EACH (at, &vfs->attached) {
        const struct mount *mount = mount_of(at);
        if (count++ < MOUNTS_IN_A_MESSAGE)
            text_add(&places, "%s'%s%s%s'", count > 1 ? ", " : "", mount->label,
                     *mount->root ? "/" : "", mount->root);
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

static bool fail_ambiguous(const char *name, const struct match *match, struct error *error) {
    const struct mount *mount = match->mount;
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

static bool take_file(const struct vfs *vfs, struct match *match, struct file *file,
                      struct error *error) {
    struct source *source = match->mount->source;
    file->source = source_retain(source);
    file->name = spelled(match->mount, &match->paths[0]);
    file->path = text_take(&match->paths[0]);
    file->stamp = match->stamp;
    if (!file->name || !file->path) {
        file_close(file);
        return fail_out_of_memory(error);
    }
    if (source->type->is_live) {
        file->is_fresh_but_heard =
            vfs->index.is_watching && !match->is_unheard && disk_stamp_is_fresh(file->stamp);
    } else {
        file->member = (struct member *)archive_member((struct archive *)source, file->path);
        atomic_fetch_add(&file->member->unserved, 1);
    }
    return true;
}

bool vfs_find_in(struct vfs *vfs, uint64_t id, const char *name, struct file *file,
                 struct error *error) {
    *file = (struct file){0};
    struct match match = {0};
    struct error cause = {0};
    bool ok = search_in(vfs, id, name, &match, &cause);
    if (ok)
        index_respell(&match, name);
    if (!ok)
        fail(error, cause.code, "%s: %s", name, error_message(&cause));
    else if (match.count == 0)
        ok = fail_not_found(vfs, name, error);
    else if (match.count > 1)
        ok = fail_ambiguous(name, &match, error);
    else
        ok = take_file(vfs, &match, file, error);
    match_clear(&match);
    error_clear(&cause);
    return ok;
}

bool vfs_find(struct vfs *vfs, const char *name, struct file *file, struct error *error) {
    return vfs_find_in(vfs, 0, name, file, error);
}
