/* News for scripts. It is queued, so that no script runs where the news arises. */
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/map.h"

struct cache;
struct resource;

/* Who waits for a resource to change. */
struct callback {
    bool is_set; /* an `on_done` does */
    struct link in_due;
    struct link waiters;
};

/* Waits in its resource's list, and moves to `inbox` when that resource changes. */
struct waiter {
    struct link link;
    struct link *inbox;
};

struct notices {
    struct link events, log;
    struct link due;    /* the resources whose callbacks must look at them again */
    struct map remarks; /* those that have been logged */
    size_t event_count;
    bool wants_events;
};

enum event {
    EVENT_LOADED,
    EVENT_FAILED,
    EVENT_RELOADED,
    EVENT_FREED,
};

struct notice {
    struct link in_queue;
    enum event event;
    char *id;      /* NULL for a warning */
    char *message; /* NULL for an event without an error */
};

/* Each is dropped if memory is short. */
void notice_event(const struct resource *resource, enum event event, const struct error *error);
void notice_warning(struct cache *cache, const char *format, ...) PRINTF_LIKE(2, 3);

/* A warning that a cache gives only once. Accepts NULL. */
void notice_remark(struct cache *cache, const char *message);
void notice_forget_remarks(struct cache *cache);

/* The oldest notice of the cache's `events` or `log`, or NULL. */
struct notice *notice_take(struct link *queue);
void notice_free(void *notice);

void notice_wait(struct waiter *waiter, struct resource *resource);

/* Has the callbacks and waiters of this resource look at it again. Never dropped. */
void notice_callback(struct resource *resource);
