#include "core/rank.h"

/* When a dependent is cancelled, a load's rank is worked out anew from the others. With more than
 * this many, that would be quadratic, so the load keeps the priority that it has. An urgency is
 * always taken back, since blocking waits rely on it. */
enum {
    MOST_DEPENDENTS = 64
};

enum {
    STEPS_IN_A_TURN = 16
};

bool rank_load_goes_before(const struct heap_node *a, const struct heap_node *b) {
    return rank_goes_before(&CONTAINER_OF(a, struct load, in_ready)->rank,
                            &CONTAINER_OF(b, struct load, in_ready)->rank);
}

void rank_enqueue(struct load *load) {
    load->phase = PHASE_READY;
    list_remove(&load->in_postponed);
    heap_add(&load->cache->loads.ready, &load->in_ready);
}

/* A dependency also inherits its dependent's arrival. Otherwise it would queue behind every request
 * that was made meanwhile, and none of those would finish until nearly all did. But a load that has
 * gone to the back stays there. */
static struct rank best_of(struct rank a, struct rank b) {
    return (struct rank){
        .urgency = a.urgency > b.urgency ? a.urgency : b.urgency,
        .priority = a.priority > b.priority ? a.priority : b.priority,
        .arrival = a.arrival < b.arrival ? a.arrival : b.arrival,
        .rejoined = a.rejoined,
    };
}

/* Returns whether the rank changed. */
static bool set_rank(struct load *load, struct rank rank) {
    if (!rank_goes_before(&rank, &load->rank) && !rank_goes_before(&load->rank, &rank))
        return false;
    struct cache *cache = load->cache;
    heap_remove(&cache->loads.ready, &load->in_ready);
    load->rank = rank;
    if (load->phase == PHASE_READY || (load->phase == PHASE_POSTPONED && rank.urgency > 0))
        rank_enqueue(load);
    else if (load->phase == PHASE_WORKING)
        workers_rerank(cache->workers, load->job, rank);
    return true;
}

void rank_pass_down(struct load *load, struct rank rank) {
    enum view view = load->content->view;
    struct walk walk = walk_from(load->content->owner);
    for (const struct resource *at; (at = walk_next(&walk));) {
        struct load *below = load_in(resource_slot_in(at, view));
        if (below && set_rank(below, best_of(below->rank, rank)))
            walk_add_dependencies(&walk, view);
    }
}

void rank_raise(struct load *load, struct rank rank) {
    load->own_rank = best_of(load->own_rank, rank);
    rank_pass_down(load, rank);
}

/* Any load may meet the end of a frame once, so only a second pause shows that it is a long one. */
void rank_count_step(struct load *load, bool has_paused) {
    struct turn *turn = &load->turn;
    if (++turn->steps == STEPS_IN_A_TURN || (has_paused && turn->has_ever_paused)) {
        turn->steps = 0;
        load->own_rank.rejoined = load->rank.rejoined = ++load->cache->loads.arrivals;
    }
    turn->has_ever_paused = turn->has_ever_paused || has_paused;
}

static bool recompute(struct load *load) {
    struct rank rank = load->own_rank;
    LIST_EACH (at, &load->content->owner->node.dependents) {
        const struct load *dependent = edge_from_dependents(at)->dependent->load;
        if (dependent && dependent->content->view == load->content->view)
            rank = best_of(rank, dependent->rank);
    }
    return set_rank(load, rank);
}

void rank_inherit(struct load *load) {
    recompute(load);
}

void rank_withdraw(struct content *content) {
    struct walk walk = walk_from(content->owner);
    walk_next(&walk);
    LIST_EACH (at, &content->dependencies)
        walk_add(&walk, edge_from_dependencies(at)->dependency);
    for (const struct resource *at; (at = walk_next(&walk));) {
        struct load *load = load_in(resource_slot_in(at, content->view));
        if (load && (at->counts.edges <= MOST_DEPENDENTS || load->rank.urgency > 0) &&
            recompute(load))
            walk_add_dependencies(&walk, content->view);
    }
}
