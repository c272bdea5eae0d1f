#include "vfs/index.h"

#include "os/process.h"
#include "vfs/spot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Up to this many mounts, asking each of them costs less than a load does. */
    FEW_MOUNTS = 4,
    /* Links named `a` and `A` that lead back to their own folder double the work at each part. */
    MOST_DETOURS = 256,
};

void index_init(struct index *index) {
    *index = (struct index){0};
    tree_init(&index->tree);
    list_init(&index->tops);
    index_watch(index, false);
}

void index_clear(struct index *index) {
    notifier_close(&index->notifier);
    tree_clear(&index->tree);
    text_clear(&index->path);
}

void index_remove(struct mount *mount) {
    if (mount->top)
        spot_free(mount->top);
    mount->top = NULL;
    map_clear(&mount->spots, NULL);
}

bool index_place(struct index *index, struct mount *mount, struct error *error) {
    index_remove(mount);
    mount->top = spot_new_top(index, mount);
    int count = 0;
    for (const struct link *at = index->tops.next; at != &index->tops && !index->is_large;
         at = at->next)
        index->is_large = ++count > FEW_MOUNTS;
    return mount->top || fail_out_of_memory(error);
}

static void forget_all(struct index *index) {
    LIST_EACH (at, &index->tops)
        spot_forget(CONTAINER_OF(at, struct spot, in_parent));
}

void index_watch(struct index *index, bool on) {
    char *method = process_variable("RESMAN_WATCH");
    index->is_deaf = method && strcmp(method, "poll") == 0;
    free(method);
    index->is_watching = on;
    if (!index_listens(index)) {
        notifier_close(&index->notifier);
        forget_all(index);
    }
}

bool index_take_news(struct index *index, double deadline) {
    enum drained drained = notifier_drain(&index->notifier, spot_hear, deadline);
    if (drained == DRAINED_WITH_LOSS) {
        forget_all(index);
        index->on_news(index, &index->tree.top, NULL, NEWS_REPLACED);
    }
    index->is_behind = drained == DRAINED_SOME;
    return !index->is_behind;
}

void index_catch_up(struct index *index) {
    index_take_news(index, index->is_behind ? 0 : INFINITY);
}

static void answer_all(const struct index *index, const struct node *node) {
    LIST_EACH (at, &node->spots)
        CONTAINER_OF(at, struct spot, in_node)->mount->answers = index->question;
}

/* A mount may have the name if it has a spot for it, or an incomplete one on the way there. */
bool index_ask(struct index *index, const char *name, struct error *error) {
    index->question++;
    struct node *node = &index->tree.top;
    while (node && *name) {
        if (index->is_behind)
            answer_all(index, node);
        LIST_EACH (at, &node->incomplete)
            CONTAINER_OF(at, struct spot, in_incomplete)->mount->answers = index->question;
        size_t length = strcspn(name, "/");
        if (!tree_find(&index->tree, node, name, length, &node))
            return fail_out_of_memory(error);
        name += name[length] ? length + 1 : length;
    }
    if (node)
        answer_all(index, node);
    return true;
}

bool index_refresh(struct mount *mount, struct error *error) {
    struct spot *top = mount->top;
    if ((top->is_complete && !top->index->is_behind) || mount->source->type->is_live)
        return true;
    spot_listen(top);
    const struct source *old = mount->source;
    if (!mount_refresh(mount, error))
        return false;
    if (mount->source != old)
        spot_unlist(top);
    return true;
}

struct search {
    struct mount *mount;
    struct match *match;
    struct error *error;
    int detours;
};

/* Adds the file at `path` to the match, if there is one. */
static bool try_file(const struct search *search, const char *path) {
    struct source *source = search->mount->source;
    struct match *match = search->match;
    struct status status;
    if (!source->type->stamp(source, path, &status, search->error))
        return false;
    if (status.kind != ENTRY_FILE || match->count == 2)
        return true;
    status.stamp.mount = search->mount->id;
    match->stamp = match->count == 0 ? status.stamp : (struct stamp){0};
    match->mount = search->mount;
    struct text *copy = &match->paths[match->count++];
    text_add_bytes(copy, path, strlen(path));
    return !copy->failed || fail_out_of_memory(search->error);
}

static bool is_spelled(const struct spot *spot, const char *part, size_t length) {
    const char *slash = strrchr(spot->path, '/');
    const char *own = slash ? slash + 1 : spot->path;
    return strlen(own) == length && memcmp(own, part, length) == 0;
}

/* Tries every spelling of `rest` below a spot. */
static bool search_from(struct search *search, struct spot *spot, const char *rest) {
    if (*rest && !spot_list(spot, search->error))
        return false;
    if (spot->index->is_watching && !spot_listen(spot))
        search->match->is_unheard = true;
    if (!*rest)
        return try_file(search, spot->path);
    size_t length = strcspn(rest, "/");
    struct node *node = NULL;
    if (!tree_find(&spot->index->tree, spot->node, rest, length, &node))
        return fail_out_of_memory(search->error);
    if (!node)
        return true;
    LIST_EACH (at, &node->spots) {
        struct spot *child = CONTAINER_OF(at, struct spot, in_node);
        if (child->parent == spot &&
            (is_spelled(child, rest, length) || search->detours++ < MOST_DETOURS) &&
            !search_from(search, child, rest[length] ? rest + length + 1 : ""))
            return false;
    }
    return true;
}

static bool is_heard(const struct mount *mount, const struct text *path) {
    struct map_entry *entry = map_find(&mount->spots, path->chars, path->length);
    return entry && CONTAINER_OF(entry, struct spot, by_path)->is_heard;
}

/* Listens to each part of the way to a file, without listing any folder. */
static bool listen_along(struct spot *spot, const char *rest) {
    while (spot && spot_listen(spot) && *rest) {
        size_t length = strcspn(rest, "/");
        spot = spot_make(spot, rest, length);
        rest += rest[length] ? length + 1 : length;
    }
    return spot && spot->is_heard;
}

/* A file that is spelled as asked wins, and is found without a listing. */
static bool search_exactly(const struct search *search, const struct text *path, const char *rest) {
    struct mount *mount = search->mount;
    struct match *match = search->match;
    if (!try_file(search, path->chars))
        return false;
    if (match->count == 0 || !mount->top->index->is_watching || is_heard(mount, path))
        return true;
    if (!listen_along(mount->top, mount->source->type->is_live ? rest : "")) {
        match->is_unheard = true;
        return true;
    }
    match_clear(match); /* it may have changed before we listened */
    return try_file(search, path->chars);
}

bool index_search(struct mount *mount, const char *name, struct match *match, struct error *error) {
    if (!index_refresh(mount, error))
        return false;
    match->is_unheard |= mount->is_unsure;
    struct search search = {mount, match, error, 0};
    struct text path = {0};
    const char *rest = mount_translate(mount, name, &path);
    bool ok = path.failed ? fail_out_of_memory(error) : search_exactly(&search, &path, rest);
    text_clear(&path);
    return ok && (match->count > 0 || search_from(&search, mount->top, rest));
}

void index_respell(struct match *match, const char *name) {
    if (!SYSTEM_IGNORES_CASE || match->count != 1 || !match->mount->source->type->is_live)
        return;
    struct match listed = {0};
    struct error ignored = {0};
    struct search search = {match->mount, &listed, &ignored, 0};
    struct text path = {0};
    if (search_from(&search, match->mount->top, mount_translate(match->mount, name, &path)) &&
        listed.count == 1) {
        text_clear(&match->paths[0]);
        match->paths[0] = listed.paths[0];
        listed.paths[0] = (struct text){0};
    }
    text_clear(&path);
    match_clear(&listed);
    error_clear(&ignored);
}

void match_clear(struct match *match) {
    text_clear(&match->paths[0]);
    text_clear(&match->paths[1]);
    *match = (struct match){.is_unheard = match->is_unheard};
}

struct node *index_add_topic(struct index *index, const char *name, struct link *topic) {
    struct node *node = tree_make(&index->tree, &index->tree.top, name);
    if (!node)
        return NULL;
    list_append(&node->topics, topic);
    for (struct node *above = node->parent; above; above = above->parent)
        above->topics_below++;
    return node;
}

/* A large index keeps its complete spots, since they are what makes its searches quick. */
static void stop_listening(const struct index *index, const struct node *node) {
    LIST_EACH (at, &node->spots) {
        struct spot *spot = CONTAINER_OF(at, struct spot, in_node);
        if (spot->parent && spot->is_heard && !(spot->is_complete && index->is_large))
            spot_forget(spot);
    }
}

void index_remove_topic(struct index *index, struct node *node, struct link *topic) {
    for (struct node *above = node->parent; above; above = above->parent)
        if (--above->topics_below == 0 && list_is_empty(&above->topics) && index->is_watching)
            stop_listening(index, above);
    list_remove(topic);
    tree_prune(&index->tree, node);
}

/* Whether its folder has another spelling of its name, which may be a link to the same place. */
static bool has_twin(const struct spot *spot) {
    LIST_EACH (at, &spot->node->spots) {
        const struct spot *other = CONTAINER_OF(at, struct spot, in_node);
        if (other != spot && other->parent && other->parent == spot->parent)
            return true;
    }
    return false;
}

static void visit_from(struct spot *spot, void (*visit)(void *, struct node *, bool),
                       void *context) {
    const struct index *index = spot->index;
    if (spot->node->topics_below == 0) {
        visit(context, spot->node, false);
        return;
    }
    struct error error = {0};
    bool can_tell = !has_twin(spot) && (spot->parent || index_refresh(spot->mount, &error)) &&
                    spot_list(spot, &error) &&
                    (spot->is_heard || !index->is_watching || index->is_deaf || !FEED_TELLS_ALL);
    error_clear(&error);
    visit(context, spot->node, !can_tell);
    if (can_tell)
        LIST_EACH (at, &spot->children)
            visit_from(CONTAINER_OF(at, struct spot, in_parent), visit, context);
}

void index_visit_topics(struct mount *mount, void (*visit)(void *, struct node *, bool),
                        void *context) {
    if (mount->top)
        visit_from(mount->top, visit, context);
}
