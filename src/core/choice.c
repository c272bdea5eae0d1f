#include "core/choice.h"

#include "core/resource.h"
#include "vfs/name.h"

#include <stdlib.h>
#include <string.h>

/* A name has endless spellings, so a resource remembers only its first requests and the latest. */
enum {
    MOST_REQUESTS = 16
};

struct choice {
    struct link in_all;
    struct resource *resource;
    struct link requests; /* newest first */
    int request_count;
    int loader;
    struct watch_set file;
    bool is_outdated; /* the file has changed; a watch cannot be taken away while it reports */
};

struct request {
    struct map_entry entry;
    struct link in_choice;
    struct choice *choice;
    char text[];
};

static struct request *find_request(const struct choices *choices) {
    const struct text *text = &choices->request;
    struct map_entry *entry =
        text->failed ? NULL : map_find(&choices->requests, text->chars, text->length);
    return entry ? CONTAINER_OF(entry, struct request, entry) : NULL;
}

static void forget_request(struct request *request) {
    map_remove(&request->choice->resource->cache->choices.requests, &request->entry);
    list_remove(&request->in_choice);
    request->choice->request_count--;
    free(request);
}

static void forget_newest_request(struct choice *choice) {
    forget_request(CONTAINER_OF(list_pop(&choice->requests), struct request, in_choice));
}

static void add_request(struct choice *choice, struct choices *choices) {
    const struct text *text = &choices->request;
    struct request *request = find_request(choices);
    if (request)
        forget_request(request);
    if (choice->request_count == MOST_REQUESTS)
        forget_newest_request(choice);
    request = text->failed ? NULL : malloc(sizeof *request + text->length);
    if (!request || !map_add(&choices->requests, &request->entry,
                             memcpy(request->text, text->chars, text->length), text->length)) {
        free(request);
        return;
    }
    request->choice = choice;
    list_init(&request->in_choice);
    list_append(choice->requests.next, &request->in_choice);
    choice->request_count++;
}

static void on_file_change(struct watch_set *file, enum change change) {
    (void)change;
    CONTAINER_OF(file, struct choice, file)->is_outdated = true;
}

static struct choice *new_choice(struct resource *resource) {
    struct choice *choice = calloc(1, sizeof *choice);
    if (choice) {
        choice->resource = resource;
        list_init(&choice->in_all);
        list_append(&resource->cache->choices.all, &choice->in_all);
        list_init(&choice->requests);
        watch_set_init(&choice->file, on_file_change);
    }
    return choice;
}

static bool watch_file(struct choice *choice, struct stamp seen) {
    const struct resource *resource = choice->resource;
    char *path = string_copy(resource->name, name_path_length(resource->name));
    bool ok = path && watch_add(resource->cache->vfs, &choice->file, TOPIC_FILE, path, seen);
    free(path);
    return ok;
}

struct resource *choice_find(const struct choices *choices) {
    const struct request *request = find_request(choices);
    return request && !request->choice->is_outdated ? request->choice->resource : NULL;
}

void choice_remember(struct resource *resource, int loader, const struct stamp *seen) {
    if (seen || (resource->choice && resource->choice->is_outdated))
        choice_check(resource);
    if (!resource->choice)
        resource->choice = new_choice(resource);
    struct choice *choice = resource->choice;
    if (!choice || (seen && !watch_file(choice, *seen)))
        return;
    if (loader > 0)
        choice->loader = loader;
    add_request(choice, &resource->cache->choices);
}

void choice_check(struct resource *resource) {
    if (!resource->choice)
        return;
    watch_check(&resource->choice->file);
    if (resource->choice->is_outdated)
        choice_forget(resource);
}

int choice_loader(const struct resource *resource) {
    return resource->choice ? resource->choice->loader : 0;
}

bool choice_share_watch(const struct resource *resource, struct watch_set *watches) {
    return !resource->choice || watch_merge(watches, &resource->choice->file);
}

void choice_forget(struct resource *resource) {
    struct choice *choice = resource->choice;
    if (!choice)
        return;
    while (choice->request_count > 0)
        forget_newest_request(choice);
    watch_set_clear(&choice->file);
    list_remove(&choice->in_all);
    free(choice);
    resource->choice = NULL;
}

void choices_forget(struct choices *choices) {
    for (struct link *link; (link = list_pop(&choices->all));)
        choice_forget(CONTAINER_OF(link, struct choice, in_all)->resource);
    map_clear(&choices->requests, NULL);
    text_clear(&choices->request);
}
