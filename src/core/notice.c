#include "core/resource.h"

#include <stdlib.h>
#include <string.h>

static bool enqueue(struct link *queue, struct notice fields, bool complete) {
    struct notice *notice = complete ? malloc(sizeof *notice) : NULL;
    if (!notice) {
        free(fields.id);
        free(fields.message);
        return false;
    }
    *notice = fields;
    list_init(&notice->in_queue);
    list_append(queue, &notice->in_queue);
    return true;
}

void notice_event(const struct resource *resource, enum event event, const struct error *error) {
    if (!resource->cache->notices.wants_events)
        return;
    struct notice notice = {.event = event, .id = strdup(resource->id)};
    notice.message = error ? strdup(error_message(error)) : NULL;
    struct notices *notices = &resource->cache->notices;
    if (enqueue(&notices->events, notice, notice.id && (notice.message || !error)))
        notices->event_count++;
}

void notice_warning(struct cache *cache, const char *format, ...) {
    struct text text = {0};
    va_list values;
    va_start(values, format);
    text_add_list(&text, format, values);
    va_end(values);
    char *message = text_take(&text);
    enqueue(&cache->notices.log, (struct notice){.message = message}, message != NULL);
}

void notice_remark(struct cache *cache, const char *message) {
    struct map *remarks = &cache->notices.remarks;
    size_t length = message ? strlen(message) : 0;
    if (!message || map_find(remarks, message, length))
        return;
    struct map_entry *entry = malloc(sizeof *entry + length + 1);
    if (entry)
        memcpy(entry + 1, message, length + 1);
    if (entry && !map_add(remarks, entry, (const char *)(entry + 1), length))
        free(entry);
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the map has the entry
    notice_warning(cache, "%s", message);
}

static void free_remark(struct map_entry *entry) {
    free(entry);
}

void notice_forget_remarks(struct cache *cache) {
    map_clear(&cache->notices.remarks, free_remark);
}

struct notice *notice_take(struct link *queue) {
    struct link *link = list_pop(queue);
    return link ? CONTAINER_OF(link, struct notice, in_queue) : NULL;
}

void notice_free(void *notice) {
    free(((struct notice *)notice)->id);
    free(((struct notice *)notice)->message);
    free(notice);
}

void notice_wait(struct waiter *waiter, struct resource *resource) {
    list_append(&resource->callback.waiters, &waiter->link);
}

void notice_callback(struct resource *resource) {
    for (struct link *link; (link = list_pop(&resource->callback.waiters));)
        list_append(CONTAINER_OF(link, struct waiter, link)->inbox, link);
    if (resource->callback.is_set && list_is_empty(&resource->callback.in_due))
        list_append(&resource->cache->notices.due, &resource->callback.in_due);
}
