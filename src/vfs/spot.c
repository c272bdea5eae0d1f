#include "vfs/spot.h"

#include "vfs/folder.h"
#include "vfs/listing.h"
#include "vfs/name.h"

#include <stdlib.h>
#include <string.h>

/* Listing this many entries from the disk costs about as much as starting and stopping inotify. */
enum {
    MANY_ENTRIES = 10000
};

static void set_complete(struct spot *spot, bool is_complete) {
    if (is_complete)
        list_remove(&spot->in_incomplete);
    else
        list_append(&spot->node->incomplete, &spot->in_incomplete);
    spot->is_complete = is_complete;
}

static struct spot *new_spot(struct index *index, struct mount *mount, struct node *node,
                             const char *path) {
    if (!node)
        return NULL;
    size_t length = strlen(path);
    struct spot *spot = malloc(sizeof *spot + length + 1);
    if (spot)
        *spot = (struct spot){.index = index, .mount = mount, .node = node};
    if (!spot ||
        !map_add(&mount->spots, &spot->by_path, memcpy(spot->path, path, length + 1), length)) {
        free(spot);
        tree_prune(&index->tree, node);
        return NULL;
    }
    list_init(&spot->children);
    list_init(&spot->in_parent);
    list_init(&spot->in_node);
    list_init(&spot->in_incomplete);
    list_append(&node->spots, &spot->in_node);
    set_complete(spot, false);
    return spot;
}

struct spot *spot_new_top(struct index *index, struct mount *mount) {
    struct node *node = tree_make(&index->tree, &index->tree.top, mount->at);
    struct spot *top = new_spot(index, mount, node, mount->root);
    if (top)
        list_append(&index->tops, &top->in_parent);
    return top;
}

/* The path of one of a folder's entries, good until the next call. NULL if memory ran out. */
static const char *path_in(const struct spot *folder, const char *name, size_t length) {
    struct text *path = &folder->index->path;
    path->length = 0;
    path->failed = false;
    text_add_bytes(path, folder->path, folder->by_path.length);
    name_append(path, name, length);
    return text_string(path);
}

static struct spot *find_spot(const struct mount *mount, const char *path) {
    struct map_entry *entry = map_find(&mount->spots, path, strlen(path));
    return entry ? CONTAINER_OF(entry, struct spot, by_path) : NULL;
}

struct spot *spot_make(struct spot *folder, const char *name, size_t length) {
    struct index *index = folder->index;
    const char *path = path_in(folder, name, length);
    struct spot *spot = path ? find_spot(folder->mount, path) : NULL;
    if (path && !spot) {
        struct node *node =
            tree_make(&index->tree, folder->node, path + index->path.length - length);
        spot = new_spot(index, folder->mount, node, path);
    }
    if (spot) {
        spot->parent = folder;
        list_append(&folder->children, &spot->in_parent);
    }
    return spot;
}

static void free_all(struct link *spots) {
    for (struct link *link; (link = list_pop(spots));)
        spot_free(CONTAINER_OF(link, struct spot, in_parent));
}

void spot_unlist(struct spot *spot) {
    free_all(&spot->children);
    spot->is_listed = false;
    set_complete(spot, false);
}

void spot_forget(struct spot *spot) {
    spot_unlist(spot);
    listener_clear(&spot->index->notifier, &spot->listener);
    spot->is_heard = false;
}

void spot_free(struct spot *spot) {
    spot_forget(spot);
    list_remove(&spot->in_parent);
    list_remove(&spot->in_node);
    list_remove(&spot->in_incomplete);
    map_remove(&spot->mount->spots, &spot->by_path);
    tree_prune(&spot->index->tree, spot->node);
    free(spot);
}

/* Hints make no spot heard, so its files are polled as well. */
static void listen_for_hints(struct spot *top) {
    const struct source *source = top->mount->source;
    if (top->listener.hooks || source->is_inner)
        return;
    struct text path = {0};
    source_locate(source, top->path, &path);
    if (!path.failed)
        notifier_listen_for_hints(&top->index->notifier, &top->listener, path.chars,
                                  source->type->is_live);
    text_clear(&path);
}

bool spot_listen(struct spot *spot) {
    struct notifier *notifier = &spot->index->notifier;
    const struct source *source = spot->mount->source;
    bool is_top = !spot->parent;
    if (spot->is_heard || !index_listens(spot->index) || (!is_top && !spot->parent->is_heard))
        return spot->is_heard;
    if (!FEED_TELLS_ALL) {
        listen_for_hints(spot);
        return false;
    }
    if (source->is_inner || (!is_top && !source->type->is_live))
        return spot->is_heard = true;
    struct text path = {0};
    source_locate(source, spot->path, &path);
    spot->is_heard = !path.failed && notifier_listen(notifier, &spot->listener, path.chars, is_top);
    text_clear(&path);
    if (!spot->is_heard)
        listener_clear(notifier, &spot->listener);
    else if (is_top)
        spot->mount->is_on_share = !feed_covers(source->location);
    return spot->is_heard;
}

static bool add_child(void *folder, const struct entry *entry) {
    const struct spot *child = spot_make(folder, entry->name, entry->length);
    if (child && child->mount->source->type->is_live && ++child->index->entries > MANY_ENTRIES)
        child->index->is_large = true;
    return child != NULL;
}

/* Children that are still there keep what is known of them. */
static bool list_again(struct spot *spot, enum entry_kind kind, struct error *error) {
    struct source *source = spot->mount->source;
    struct link gone;
    list_take_all(&gone, &spot->children);
    bool ok = kind != ENTRY_FOLDER || (source->type->is_live ? folder_list_names : archive_list)(
                                          source, spot->path, add_child, spot, error);
    while (!ok && !list_is_empty(&gone))
        list_append(&spot->children, gone.next);
    free_all(&gone);
    return ok;
}

bool spot_list(struct spot *spot, struct error *error) {
    if (spot->is_complete && !spot->index->is_behind)
        return true;
    struct mount *mount = spot->mount;
    spot_listen(spot); /* first, so that no change falls between the listing and the news */
    struct status status;
    if (!mount->source->type->stamp(mount->source, spot->path, &status, error))
        return false;
    bool was_fresh = disk_stamp_is_fresh(status.stamp);
    if (!spot->is_listed || spot->listed_as != stamp_digest(status.stamp)) {
        spot->is_listed = false;
        set_complete(spot, false);
        if (!list_again(spot, status.kind, error))
            return false;
    }
    spot->listed_as = stamp_digest(status.stamp);
    set_complete(spot, spot->is_heard && !mount->is_on_share && !mount->is_unsure);
    spot->is_listed = spot->is_complete || !was_fresh;
    return true;
}

/* Two names that are exchanged in one step give news that ends with the removal of one. */
static bool is_gone(const struct spot *spot) {
    struct source *source = spot->mount->source;
    struct status status;
    struct error error = {0};
    bool ok = source->type->stamp(source, spot->path, &status, &error);
    error_clear(&error);
    return ok && status.kind == ENTRY_NONE;
}

/* False if memory ran out. */
static bool hear_of_entry(struct spot *folder, const char *name, enum news news) {
    struct index *index = folder->index;
    struct node *node = NULL;
    if (!tree_find(&index->tree, folder->node, name, strlen(name), &node))
        return false;
    if (node)
        index->on_news(index, node, folder->mount, news);
    if (news == NEWS_WRITTEN || news == NEWS_CLOSED)
        return true;
    if (!tree_find(&index->tree, folder->node, ANY_ENTRY, strlen(ANY_ENTRY), &node))
        return false;
    if (node)
        index->on_news(index, node, folder->mount, news);
    const char *path = path_in(folder, name, strlen(name));
    struct spot *old = path ? find_spot(folder->mount, path) : NULL;
    if (old && news == NEWS_REMOVED && is_gone(old))
        spot_free(old);
    else if (old)
        spot_forget(old);
    else if (folder->is_listed && news != NEWS_REMOVED)
        return spot_make(folder, name, strlen(name)) != NULL;
    return path != NULL;
}

/* A hint is only a reason to look. A write to a folder means that one of its entries has changed,
 * and that entry has a hint of its own. */
static void hear_hint(const struct spot *top, const char *path, enum news news) {
    struct index *index = top->index;
    struct node *node = top->node, *listing = NULL;
    while (node && path && *path) {
        size_t length = strcspn(path, "/");
        bool is_last = !path[length];
        if ((is_last && !tree_find(&index->tree, node, ANY_ENTRY, strlen(ANY_ENTRY), &listing)) ||
            !tree_find(&index->tree, node, path, length, &node))
            return;
        path += is_last ? length : length + 1;
    }
    if (listing && news != NEWS_WRITTEN)
        index->on_news(index, listing, top->mount, NEWS_REPLACED);
    if (node && (news != NEWS_WRITTEN || !path || node->topics_below == 0))
        index->on_news(index, node, top->mount, NEWS_REPLACED);
}

void spot_hear(struct listener *listener, const char *name, enum news news) {
    struct spot *spot = CONTAINER_OF(listener, struct spot, listener);
    if (!FEED_TELLS_ALL) {
        hear_hint(spot, name, news);
        return;
    }
    if (name && hear_of_entry(spot, name, news))
        return;
    spot->index->on_news(spot->index, spot->node, spot->mount, news);
    spot_forget(spot);
}
