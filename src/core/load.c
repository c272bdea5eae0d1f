#include "core/load.h"

#include "core/fallback.h"
#include "core/idle.h"
#include "core/leftover.h"
#include "core/notice.h"
#include "core/rank.h"
#include "core/sweep.h"

#include <math.h>
#include <stdlib.h>

static void stage_clear(struct stage *stage) {
    if (stage->state && stage->loader->clear)
        stage->loader->clear(stage->state);
    free(stage->state);
    *stage = (struct stage){0};
}

static void drop_unsent_job(struct load *load) {
    job_free(load->job);
    load->job = NULL;
}

void load_free(struct load *load) {
    struct cache *cache = load->cache;
    heap_remove(&cache->ready, &load->in_ready);
    if (load->job)
        workers_abandon(cache->workers, load->job);
    workers_adopt(cache->workers, load->finished_job);
    stage_clear(&load->stage);
    stage_clear(&load->next_stage);
    error_clear(&load->error);
    load->content->load = NULL;
    rank_withdraw(load->content);
    free(load);
}

void load_make_ready(struct load *load) {
    load->phase = PHASE_READY;
    heap_add(&load->cache->ready, &load->in_ready);
}

static void wake_dependents(struct resource *resource) {
    LIST_EACH (at, &resource->dependents) {
        struct edge *edge = edge_from_dependents(at);
        struct load *load = edge->dependent->load;
        if (!load || !edge->awaited)
            continue;
        edge->awaited = false;
        load->awaited--;
        if (load->phase == PHASE_WAITING && (load->awaited == 0 || resource->state == STATE_FAILED))
            load_make_ready(load);
    }
}

void load_settle(struct resource *resource, struct content *content, enum state state) {
    struct cache *cache = resource->cache;
    if (state == STATE_LOADED) {
        content->version = ++cache->version;
        cache->bytes_loaded += content->bytes;
    }
    struct content *old = resource_swap(resource, content, state);
    if (old != content)
        content_retire(old);
    idle_use(resource);
    wake_dependents(resource);
    cache->loads_ended++;
    sweep_after_load(cache, resource_bytes(resource));
    /* A reload tells of its members itself, once it knows whether they switch. */
    if (!resource->previous)
        notice_event(resource, state == STATE_LOADED ? EVENT_LOADED : EVENT_FAILED,
                     resource_error(resource));
}

/* Takes `content`, which may be NULL for want of memory. */
static void begin(struct resource *resource, struct content *content, const struct loader *loader,
                  struct rank rank, size_t depth) {
    struct load *load = content ? calloc(1, sizeof *load) : NULL;
    if (load) {
        *load = (struct load){.cache = resource->cache, .content = content, .depth = depth};
        load->own_rank = load->rank = rank;
        content->load = load;
    }
    if (!load || !load_hand_over(load, loader)) {
        content_retire(content);
        load_settle(resource, NULL, STATE_FAILED);
        return;
    }
    content_retire(resource_swap(resource, content, STATE_LOADING));
    load_make_ready(load);
    rank_inherit(resource);
}

static void start(struct resource *resource, double priority, size_t depth) {
    struct cache *cache = resource->cache;
    struct rank rank = {.priority = priority, .arrival = ++cache->arrival};
    begin(resource, content_new(resource), cache->host.script_loader, rank, depth);
}

void load_start(struct resource *resource, double priority) {
    if (resource->state == STATE_LOADING)
        rank_raise(load_of(resource), (struct rank){.priority = priority, .arrival = UINT64_MAX});
    else if (resource->state != STATE_LOADED)
        start(resource, priority, 0);
}

void load_start_dependency(struct edge *edge) {
    struct resource *dependency = edge->dependency;
    const struct load *dependent = edge->dependent->load;
    if (dependency->state == STATE_LOADING)
        rank_pass_down(dependency, dependent->rank);
    else if (dependency->state == STATE_UNLOADED ||
             (dependency->state == STATE_FAILED && !edge->started))
        start(dependency, -INFINITY, dependent->depth + 1);
    edge->started = true;
}

void load_await_edge(struct edge *edge) {
    if (!edge->awaited)
        edge->dependent->load->awaited++;
    edge->awaited = true;
}

void load_restart(struct resource *resource) {
    const struct load *load = load_of(resource);
    bool again = load && resource_holders(resource) > 0;
    double priority = load ? load->own_rank.priority : 0;
    if (resource->state == STATE_LOADED && !resource->previous)
        notice_event(resource, EVENT_FREED, NULL);
    content_take_away(resource);
    if (again)
        start(resource, priority, 0);
}

void load_undo(struct resource *resource) {
    struct walk walk = walk_from(resource);
    /* Restarting walks the graph too, so these get a chain of their own. */
    for (struct resource *at; (at = walk_next(&walk));) {
        walk_add_dependents(&walk);
        at->next_undone = at->walk_next;
    }
    for (struct resource *at = resource->next_undone; at; at = at->next_undone)
        load_restart(at);
    if (resource->state == STATE_LOADING)
        content_take_away(resource);
    else
        load_restart(resource);
}

/* Adds what `resource` and everything below it tried, since a change to any of it may mend a
 * failure. */
static bool watch_all_below(struct content *content, struct resource *resource) {
    struct walk walk = walk_from(resource);
    for (const struct resource *at; (at = walk_next(&walk)); walk_add_dependencies(&walk))
        if (at->content && !watch_merge(&content->watches, &at->content->watches))
            return false;
    return true;
}

struct edge *load_ask_for(struct load *load, struct resource *dependency, struct error *error) {
    if (!is_kept_leftover(dependency))
        return load_depend(load, dependency, error);
    if (watch_all_below(load->content, dependency))
        fail(error, ERROR_NOT_FOUND, "%s: a file or type that it needs is gone", dependency->id);
    else
        fail_out_of_memory(error);
    return NULL;
}

/* A failed content has no dependencies, so every count is as it was before the load. */
static void end_in_failure(struct load *load) {
    struct resource *resource = load->content->owner;
    struct error *first_error = &load->content->error;
    bool was_fallback = first_error->code != ERROR_NONE;
    struct content *failed = content_new(resource);
    /* Another loader for its type may mend it. */
    if (!failed || !watch_all_below(failed, resource) ||
        !watch_add(load->cache->vfs, &failed->watches, TOPIC_TYPE, resource->type->name,
                   (struct stamp){0})) {
        content_retire(failed);
        load_settle(resource, NULL, STATE_FAILED);
        return;
    }
    if (was_fallback)
        fail(&failed->error, first_error->code, "%s\nand its fallback failed too: %s",
             error_message(first_error), error_message(&load->error));
    else
        fail(&failed->error, load->error.code, "%s\n\tneeded by %s", error_message(&load->error),
             resource->id);

    bool was_stale = !list_is_empty(&resource->in_stale);
    if (!was_fallback && fallback_applies(resource))
        begin(resource, failed, &fallback_loader, load->own_rank, load->depth);
    else
        load_settle(resource, failed, STATE_FAILED);
    if (was_stale)
        resource_mark_stale(resource, resource->change);
}

static enum step await_dependencies(struct load *load) {
    LIST_EACH (at, &load->content->dependencies) {
        struct edge *edge = edge_from_dependencies(at);
        if (edge->dependency->state == STATE_FAILED && edge->forgiven)
            continue;
        if (load_await(load, edge->dependency) == STEP_FAILED)
            return STEP_FAILED;
    }
    return load->awaited > 0 ? STEP_WAITING : STEP_DONE;
}

/* Keeps the dependencies that loaded, and only the watches of those that did not. */
static enum step sum_up_dependencies(struct load *load) {
    struct content *content = load->content;
    for (struct link *at = content->dependencies.next; at != &content->dependencies;) {
        struct edge *edge = edge_from_dependencies(at);
        const struct content *below = edge->dependency->content;
        at = at->next;
        if (edge->dependency->state == STATE_LOADED) {
            content->held_types |= below->held_types;
            if (below->height >= content->height)
                content->height = below->height + 1;
        } else if (watch_all_below(content, edge->dependency)) {
            edge_free(edge);
        } else {
            fail_out_of_memory(&load->error);
            return STEP_FAILED;
        }
    }
    return load_check_depth(load, content->height, &load->error) ? STEP_DONE : STEP_FAILED;
}

static enum step run_loader(struct load *load) {
    struct cache *cache = load->cache;
    if (cache->closing)
        return load_fail(load, ERROR_CANCELLED, "the manager is closing");
    if (load->next_stage.loader) {
        stage_clear(&load->stage);
        load->stage = load->next_stage;
        load->next_stage = (struct stage){0};
    }
    struct load *outer = cache->running;
    cache->running = load;
    enum step step = load->stage.loader->step(load, load->stage.state);
    cache->running = outer;
    workers_adopt(cache->workers, load->finished_job);
    load->finished_job = NULL;
    return step;
}

static enum step let_host_complete(struct load *load) {
    struct cache *cache = load->cache;
    struct load *outer = cache->running;
    cache->running = load;
    enum step step = cache->host.complete(load);
    cache->running = outer;
    return step;
}

void load_step(struct load *load) {
    heap_remove(&load->cache->ready, &load->in_ready);
    load->phase = PHASE_RUNNING;
    enum step step = load->loader_is_done ? STEP_DONE : run_loader(load);
    if (step != STEP_WORKING)
        drop_unsent_job(load);
    if (step == STEP_DONE)
        step = await_dependencies(load);
    if (step == STEP_DONE && load->cache->host.complete)
        step = let_host_complete(load);
    if (step == STEP_DONE)
        step = sum_up_dependencies(load);

    struct content *content = load->content;
    if (step == STEP_DONE) {
        load_free(load);
        load_settle(content->owner, content, STATE_LOADED);
    } else if (step == STEP_FAILED) {
        end_in_failure(load);
    } else if (step == STEP_WORKING) {
        load->phase = PHASE_WORKING;
        load->job->owner = load;
        workers_submit(load->cache->workers, load->job, load->rank);
    } else if (step == STEP_WAITING && load->awaited > 0) {
        load->phase = PHASE_WAITING;
    } else {
        load_make_ready(load);
    }
}
