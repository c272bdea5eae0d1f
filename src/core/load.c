#include "core/load.h"

#include "core/lineage.h"
#include "core/rank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct slot *slot_of(const struct content *content) {
    return resource_slot_in(content->owner, content->view);
}

static void stage_clear(struct stage *stage) {
    if (stage->state && stage->loader->clear)
        stage->loader->clear(stage->state);
    free(stage->state);
    *stage = (struct stage){0};
}

static void load_free(struct load *load) {
    struct cache *cache = load->cache;
    heap_remove(&cache->loads.ready, &load->in_ready);
    list_remove(&load->in_postponed);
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

/* Returns `content`, which may be NULL. */
static struct content *stop_and_retire(struct content *content) {
    if (content && content->load)
        load_free(content->load);
    if (content)
        content_retire(content);
    return content;
}

/* ---- Ending ---- */

static void wake_dependents(struct resource *resource, const struct slot *slot) {
    LIST_EACH (at, &resource->node.dependents) {
        struct edge *edge = edge_from_dependents(at);
        struct load *load = edge->dependent->load;
        if (!load || !edge->awaited || edge_slot(edge) != slot)
            continue;
        edge->awaited = false;
        load->awaited--;
        if (load->phase == PHASE_WAITING && (load->awaited == 0 || slot->state == STATE_FAILED))
            rank_enqueue(load);
    }
}

static void end(struct resource *resource, struct slot *slot, struct slot result) {
    struct loads *loads = &resource->cache->loads;
    if (result.state == STATE_LOADED) {
        content_complete(result.content);
        loads->bytes += result.content->bytes;
    }
    loads->ended++;
    struct content *old = content_place(resource, slot, result);
    if (old != result.content)
        stop_and_retire(old);
    wake_dependents(resource, slot);
    if (result.content)
        lineage_finish(result.content);
    /* A reload tells of its members itself, once it knows whether they swap. */
    if (slot == &resource->current) {
        idle_use(resource);
        notice_event(resource, result.state == STATE_LOADED ? EVENT_LOADED : EVENT_FAILED,
                     slot_error(slot));
    }
}

void load_put(struct resource *resource, struct content *content) {
    load_discard(resource, &resource->member.next);
    batch_leave(resource);
    end(resource, &resource->current, (struct slot){content, STATE_LOADED});
}

/* ---- Starting ---- */

void *load_hand_over(struct load *load, const struct loader *loader) {
    void *state = calloc(1, loader->state_size > 0 ? loader->state_size : 1);
    if (state)
        load->next_stage = (struct stage){loader, state};
    else
        fail_out_of_memory(&load->error);
    return state;
}

/* Takes `content`, which may be NULL for want of memory. */
static void begin(struct resource *resource, struct slot *slot, struct content *content,
                  const struct loader *loader, struct rank rank, size_t depth) {
    struct load *load = content ? calloc(1, sizeof *load) : NULL;
    if (load) {
        *load = (struct load){.cache = resource->cache, .content = content, .depth = depth};
        load->own_rank = load->rank = rank;
        list_init(&load->in_postponed);
        content->load = load;
    }
    if (!load || !load_hand_over(load, loader)) {
        stop_and_retire(content);
        end(resource, slot, (struct slot){NULL, STATE_FAILED});
        return;
    }
    stop_and_retire(content_place(resource, slot, (struct slot){content, STATE_LOADING}));
    rank_enqueue(load);
    rank_inherit(load);
}

static void start(struct resource *resource, enum view view, double priority, size_t depth) {
    struct cache *cache = resource->cache;
    struct rank rank = {
        .urgency = view == VIEW_NEXT ? cache->batches.urgency : 0,
        .priority = priority,
        .arrival = ++cache->loads.arrivals,
    };
    begin(resource, resource_slot_in(resource, view), content_new(resource, view),
          cache->host.script_loader, rank, depth);
}

void load_start(struct resource *resource, enum view view, double priority) {
    const struct slot *slot = resource_slot_in(resource, view);
    if (slot->state == STATE_LOADING)
        rank_raise(load_in(slot), (struct rank){.priority = priority, .arrival = UINT64_MAX});
    else if (slot->state != STATE_LOADED)
        start(resource, view, priority, 0);
}

/* ---- Taking contents away ---- */

struct content *load_discard(struct resource *resource, struct slot *slot) {
    return stop_and_retire(content_place(resource, slot, (struct slot){0}));
}

struct content *load_swap(struct resource *resource) {
    struct slot next = resource->member.next;
    content_place(resource, &resource->member.next, (struct slot){0});
    if (next.content)
        next.content->view = VIEW_CURRENT;
    return stop_and_retire(content_place(resource, &resource->current, next));
}

/* Empties the slots of the resource and its dependents. Their loads are stopped and restarted only
 * after the walk, because doing so takes walks of its own. */
static void undo(struct resource *resource, enum view view, bool restarts_itself) {
    struct link taken;
    list_init(&taken);
    struct walk walk = walk_from(resource);
    for (struct resource *at; (at = walk_next(&walk));) {
        walk_add_dependents(&walk, view);
        struct slot *slot = view == VIEW_NEXT ? &at->member.next : &at->current;
        if (view == VIEW_CURRENT && slot->state == STATE_LOADED)
            notice_event(at, EVENT_FREED, NULL);
        struct content *content = content_place(at, slot, (struct slot){0});
        if (content)
            list_append(&taken, &content->in_queue);
    }
    for (struct link *link; (link = list_pop(&taken));) {
        struct content *content = CONTAINER_OF(link, struct content, in_queue);
        struct resource *owner = content->owner;
        bool again = view == VIEW_CURRENT && content->load && resource_holders(owner) > 0 &&
                     (restarts_itself || owner != resource);
        double priority = again ? content->load->own_rank.priority : 0;
        stop_and_retire(content);
        if (again)
            start(owner, view, priority, 0);
    }
}

void load_undo_next(struct resource *resource) {
    batch_recheck(resource->cache);
    undo(resource, VIEW_NEXT, false);
}

void load_unload(struct resource *resource) {
    if (resource->cache->batches.open_count > 0)
        load_undo_next(resource);
    undo(resource, VIEW_CURRENT, false);
}

void load_restart(struct resource *resource) {
    undo(resource, VIEW_CURRENT, true);
}

/* ---- Dependencies ---- */

static bool is_only_tried(const struct resource *resource, enum view view) {
    LIST_EACH (at, &resource->node.dependents) {
        const struct edge *edge = edge_from_dependents(at);
        if (edge_owner(edge, view) && !edge->optional)
            return false;
    }
    return !resource_is_wanted(resource);
}

/* Old data is better than a fallback, as long as the resource can keep it. */
static bool fallback_applies(const struct resource *resource, enum view view) {
    const char *fallback = resource->type->settings.fallback;
    bool has_old_data = resource->current.state == STATE_LOADED &&
                        !slot_error(&resource->current) && !resource->member.may_fall_back;
    return *fallback && strcmp(fallback, resource->name) != 0 && !has_old_data &&
           !is_only_tried(resource, view);
}

static bool check_depth(const struct load *load, size_t depth, struct error *error) {
    size_t limit = load->cache->limits.depth;
    return depth <= limit ||
           fail(error, ERROR_LIMIT, "%s: a chain of dependencies is longer than limits.depth (%zu)",
                load->content->owner->name, limit);
}

struct edge *load_depend(struct load *load, struct resource *dependency, struct error *error) {
    struct content *content = load->content;
    if (!check_depth(load, load->depth + 1, error))
        return NULL;
    /* What a reload is the first to load may be made from next contents, so it is one as well. */
    if (content->view == VIEW_NEXT && dependency->current.state != STATE_LOADED)
        batch_join(dependency);
    struct edge *edge = edge_add(content, dependency, error);
    /* A change to any file of the cycle may break it. */
    if (!edge && error->code == ERROR_CYCLE && !lineage_inherit(content, dependency))
        fail_out_of_memory(error);
    return edge;
}

struct edge *load_ask_for(struct load *load, struct resource *dependency, struct error *error) {
    const struct content *current = dependency->current.content;
    if (!current || !content_is_withdrawn(current) || batch_is_queued(current) ||
        dependency->member.batch == BATCH_OPEN)
        return load_depend(load, dependency, error);
    if (lineage_inherit(load->content, dependency))
        fail(error, ERROR_NOT_FOUND, "%s: a file or type that it needs is gone", dependency->id);
    else
        fail_out_of_memory(error);
    return NULL;
}

/* Each dependent gives a failed dependency one more try. Within a reload the failure has only just
 * happened, so a try is worth it only if a fallback now applies. */
static bool deserves_retry(const struct edge *edge) {
    return !edge->started &&
           (edge->dependent->view == VIEW_CURRENT || fallback_applies(edge->dependency, VIEW_NEXT));
}

void load_start_dependency(struct edge *edge) {
    const struct slot *slot = edge_slot(edge);
    const struct load *dependent = edge->dependent->load;
    if (slot->state == STATE_LOADING)
        rank_pass_down(load_in(slot), dependent->rank);
    else if (slot->state == STATE_UNLOADED || (slot->state == STATE_FAILED && deserves_retry(edge)))
        start(edge->dependency, edge->dependent->view, -INFINITY, dependent->depth + 1);
    edge->started = true;
}

void load_await_edge(struct edge *edge) {
    if (!edge->awaited)
        edge->dependent->load->awaited++;
    edge->awaited = true;
}

enum step load_await(struct load *load, struct resource *dependency) {
    struct edge *edge = load_depend(load, dependency, &load->error);
    if (!edge)
        return STEP_FAILED;
    load_start_dependency(edge);
    const struct slot *slot = edge_slot(edge);
    if (slot->state == STATE_LOADED)
        return STEP_DONE;
    if (slot->state == STATE_LOADING) {
        load_await_edge(edge);
        return STEP_WAITING;
    }
    fail(&load->error, slot_error(slot)->code, "%s", error_message(slot_error(slot)));
    return STEP_FAILED;
}

static enum step await_dependencies(struct load *load) {
    LIST_EACH (at, &load->content->dependencies) {
        struct edge *edge = edge_from_dependencies(at);
        if (edge_slot(edge)->state == STATE_FAILED && edge->forgiven)
            continue;
        if (load_await(load, edge->dependency) == STEP_FAILED)
            return STEP_FAILED;
    }
    return load->awaited > 0 ? STEP_WAITING : STEP_DONE;
}

/* ---- Failing ---- */

/* The failure gets a new content, which watches all that the load tried. The load's own content is
 * retired, and with it go its dependencies. */
static void end_in_failure(struct load *load) {
    struct content *tried = load->content;
    struct resource *resource = tried->owner;
    struct slot *slot = slot_of(tried);
    tried->met_read_error |= load->error.code == ERROR_IO;
    struct content *failed = content_new(resource, tried->view);
    /* Another loader for its type may mend it. */
    if (!failed || !lineage_inherit(failed, resource) ||
        !watch_add(load->cache->vfs, &failed->watches, TOPIC_TYPE, resource->type->name,
                   (struct stamp){0})) {
        stop_and_retire(failed);
        end(resource, slot, (struct slot){NULL, STATE_FAILED});
        return;
    }
    bool was_fallback = tried->error.code != ERROR_NONE;
    if (was_fallback)
        fail(&failed->error, tried->error.code, "%s\nand its fallback failed too: %s",
             error_message(&tried->error), error_message(&load->error));
    else
        fail(&failed->error, load->error.code, "%s\n\tneeded by %s", error_message(&load->error),
             resource->id);

    if (!was_fallback && fallback_applies(resource, tried->view))
        begin(resource, slot, failed, load->cache->loads.fallback_loader, load->own_rank,
              load->depth);
    else
        end(resource, slot, (struct slot){failed, STATE_FAILED});
}

/* ---- Stepping ---- */

static enum step run_loader(struct load *load) {
    struct cache *cache = load->cache;
    if (cache->closing) {
        fail(&load->error, ERROR_CANCELLED, "the manager is closing");
        return STEP_FAILED;
    }
    if (load->next_stage.loader) {
        stage_clear(&load->stage);
        load->stage = load->next_stage;
        load->next_stage = (struct stage){0};
    }
    enum step step = load->stage.loader->step(load, load->stage.state);
    workers_adopt(cache->workers, load->finished_job);
    load->finished_job = NULL;
    return step;
}

static enum step sum_up(struct load *load) {
    bool ok = lineage_sum_up(load->content) ? check_depth(load, load->content->height, &load->error)
                                            : fail_out_of_memory(&load->error);
    return ok ? STEP_DONE : STEP_FAILED;
}

/* A load that has used a member's old data starts again at the swap. If it has failed, that data
 * may be why, so nobody should hear of it before then. If it has succeeded, it would join the
 * batch, which may have had enough of that. A caller who is blocked on the load cannot wait so
 * long. */
static bool must_be_postponed(const struct load *load) {
    return load->content->view == VIEW_CURRENT && load->rank.urgency == 0 &&
           (load->has_failed || !batch_takes_more(&load->cache->batches)) &&
           !load->cache->closing && lineage_has_member(load->content);
}

void load_resume_postponed(struct cache *cache) {
    for (struct link *link; (link = list_pop(&cache->loads.postponed));)
        rank_enqueue(CONTAINER_OF(link, struct load, in_postponed));
}

static enum step advance(struct load *load) {
    if (load->has_failed)
        return STEP_FAILED;
    enum step step = load->loader_is_done ? STEP_DONE : run_loader(load);
    if (step != STEP_WORKING) {
        job_free(load->job); /* it was never sent */
        load->job = NULL;
    }
    if (step == STEP_DONE)
        step = await_dependencies(load);
    if (step == STEP_DONE && load->cache->host.complete)
        step = load->cache->host.complete(load);
    return step == STEP_DONE ? sum_up(load) : step;
}

void load_step(struct load *load) {
    struct loads *loads = &load->cache->loads;
    struct content *content = load->content;
    struct load *outer = loads->running;
    heap_remove(&loads->ready, &load->in_ready);
    load->phase = PHASE_RUNNING;
    loads->running = load;
    loads->view = content->view;
    load->turn.was_told_to_pause = false;
    enum step step = advance(load);
    rank_count_step(load, load->turn.was_told_to_pause);
    if (step == STEP_FAILED && load->cache->host.explain_failure && !load->cache->closing)
        load->cache->host.explain_failure(load);
    loads->running = outer;
    loads->view = outer ? outer->content->view : VIEW_CURRENT;

    load->has_failed = step == STEP_FAILED;
    if ((step == STEP_DONE || step == STEP_FAILED) && must_be_postponed(load)) {
        load->phase = PHASE_POSTPONED;
        list_append(&loads->postponed, &load->in_postponed);
    } else if (step == STEP_DONE) {
        load_free(load);
        end(content->owner, slot_of(content), (struct slot){content, STATE_LOADED});
    } else if (step == STEP_FAILED) {
        end_in_failure(load);
    } else if (step == STEP_WORKING) {
        load->phase = PHASE_WORKING;
        load->job->owner = load;
        workers_submit(load->cache->workers, load->job, load->rank);
    } else if (step == STEP_WAITING && load->awaited > 0) {
        load->phase = PHASE_WAITING;
    } else {
        rank_enqueue(load);
    }
}
