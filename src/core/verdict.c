#include "core/verdict.h"

#include "core/lineage.h"
#include "core/load.h"

/* What is found out about the members, in this order. */
enum mark {
    GONE = 1,      /* it cannot load, for want of something that it or a dependency once had */
    BROKEN = 2,    /* it failed for another reason, or did without a dependency that did */
    HELD_BACK = 4, /* by something broken */
    REPLACED = 8,  /* its old data goes, or something that the data was made from */
    KEPT = 16,     /* it is gone, and keeps its data */
};

/* The ways in which a mark spreads: along the edges of the old contents, or of the next ones. */
enum way {
    OLD_DEPENDENTS = 1,
    OLD_DEPENDENCIES = 2,
    NEXT_DEPENDENTS = 4,
    NEXT_DEPENDENCIES = 8,
    EVERY_WAY = 15,
};

typedef bool (*test)(const struct resource *);

static bool has(const struct resource *member, unsigned marks) {
    return (member->member.marks & marks) != 0;
}

static void add_neighbours(struct walk *walk, unsigned ways) {
    if (ways & OLD_DEPENDENTS)
        walk_add_dependents(walk, VIEW_CURRENT);
    if (ways & OLD_DEPENDENCIES)
        walk_add_dependencies(walk, VIEW_CURRENT);
    if (ways & NEXT_DEPENDENTS)
        walk_add_dependents(walk, VIEW_NEXT);
    if (ways & NEXT_DEPENDENCIES)
        walk_add_dependencies(walk, VIEW_NEXT);
}

/* Marks the members that `is_source`, and all that can be reached from them, but for those that
 * `is_immune`, which pass nothing on either. */
static void spread(struct cache *cache, enum mark mark, test is_source, unsigned ways,
                   test is_immune) {
    struct walk walk = walk_new(cache);
    EACH_MEMBER (member, cache)
        if (is_source(member))
            walk_add(&walk, member);
    for (struct resource *at; (at = walk_next(&walk));) {
        if (at->member.batch == BATCH_OPEN && !(is_immune && is_immune(at))) {
            at->member.marks |= mark;
            add_neighbours(&walk, ways);
        }
    }
}

bool verdict_has_failed(const struct resource *member) {
    return member->current.state == STATE_LOADED && member->member.next.state == STATE_FAILED &&
           (!slot_error(&member->current) || resource_is_wanted(member));
}

/* A member that has loaded is not gone. Nor is one that ran out of memory or could not open a file:
 * its search found nothing, but the file may well be there. */
static bool cannot_be_gone(const struct resource *member) {
    const struct error *error = slot_error(&member->member.next);
    return member->member.next.state == STATE_LOADED ||
           (error && (error->code == ERROR_IO || error->code == ERROR_LIMIT));
}

static bool misses_something(const struct resource *member) {
    return member->current.state == STATE_LOADED &&
           (!member->type->settings.has_loader ||
            watch_has_lost(&member->current.content->watches));
}

static bool is_gone(const struct resource *member) {
    return has(member, GONE);
}

static bool is_blocker(const struct resource *member) {
    return has(member, BROKEN) && member->current.state == STATE_LOADED &&
           resource_is_wanted(member);
}

static bool is_held_back(const struct resource *member) {
    return has(member, HELD_BACK);
}

/* Whether the member's old data must go. It must if new data has loaded. If the load failed, it
 * must once a name that the member read has changed, with one exception: an edited file that fails
 * only because a dependency is deleted at that moment. */
static bool has_changed(const struct resource *member) {
    if (!verdict_has_failed(member))
        return true;
    const struct content *content = member->current.content;
    return watch_has_changed(&content->watches) &&
           (content->change == CHANGE_REDEFINED || misses_something(member));
}

static bool wants_to_keep(const struct resource *member) {
    return !has(member, REPLACED) && resource_is_wanted(member);
}

/* Returns false, having marked nothing, if every load has succeeded. */
static bool mark_members(struct cache *cache) {
    if (cache->batches.loaded_count == cache->batches.open_count)
        return false;
    bool any_failed = false;
    EACH_MEMBER (member, cache) {
        member->member.marks = 0;
        any_failed |= member->member.next.state == STATE_FAILED;
    }
    if (!any_failed)
        return false;
    spread(cache, GONE, misses_something, OLD_DEPENDENTS, cannot_be_gone);
    spread(cache, BROKEN, verdict_has_failed, NEXT_DEPENDENTS, is_gone);
    spread(cache, HELD_BACK, is_blocker, EVERY_WAY & ~OLD_DEPENDENTS, NULL);
    spread(cache, REPLACED, has_changed, OLD_DEPENDENTS, is_held_back);
    spread(cache, KEPT, wants_to_keep, OLD_DEPENDENCIES, is_held_back);
    return true;
}

/* Members that are about to lose their data load once more, and may now use their type's fallback.
 * Returns whether there are any. */
static bool retry_with_fallbacks(struct cache *cache) {
    bool any = false;
    EACH_MEMBER (member, cache) {
        if (verdict_has_failed(member) && !has(member, HELD_BACK | KEPT) &&
            *member->type->settings.fallback && !member->member.may_fall_back)
            any = member->member.may_fall_back = true;
    }
    EACH_MEMBER (member, cache)
        if (any && member->member.next.state == STATE_FAILED && !has(member, HELD_BACK | KEPT))
            load_undo_next(member);
    return any;
}

static void copy_failure(struct error *to, const struct resource *member) {
    const struct error *error = slot_error(&member->member.next);
    fail(to, error->code, "%s", error_message(error));
}

static void refuse(struct caller *caller, const struct resource *member) {
    caller->was_refused = true;
    copy_failure(caller->error, member);
}

static void tell_of_failure(const struct resource *member, bool warns) {
    const struct error *error = slot_error(&member->member.next);
    notice_event(member, EVENT_FAILED, error);
    if (warns)
        notice_warning(member->cache, "%s\n\tkeeping the old data", error_message(error));
}

/* With `is_final`, the member's failure will answer a `get` until one of its files changes. */
static void keep_old_content(struct resource *member, bool is_final) {
    struct content *content = member->current.content;
    if (content) {
        error_clear(&content->refusal);
        if (content->met_read_error)
            batch_note_read_error(content);
        else if (is_final)
            copy_failure(&content->refusal, member);
    }
    load_discard(member, &member->member.next);
}

/* A script can fail for reasons of its own, and the system for passing ones. */
static bool files_are_to_blame(const struct resource *member) {
    enum error_code code = slot_error(&member->member.next)->code;
    return code == ERROR_INVALID || code == ERROR_NOT_FOUND || code == ERROR_CYCLE;
}

/* Parks all that is held back together with `failed`. */
static void park(struct resource *failed, struct caller *caller) {
    bool has_caller = false;
    struct walk walk = walk_from(failed);
    for (const struct resource *at; (at = walk_next(&walk));) {
        if (at->member.batch == BATCH_OPEN && is_held_back(at)) {
            has_caller |= at == caller->resource;
            add_neighbours(&walk, EVERY_WAY);
        }
    }
    if (has_caller)
        refuse(caller, failed);
    tell_of_failure(failed, !has_caller);
    for (struct resource *at = failed; at; at = at->node.walk_next) {
        if (at->member.batch == BATCH_OPEN && is_held_back(at)) {
            at->member.is_blocker = is_blocker(at);
            keep_old_content(at, at == failed && files_are_to_blame(at));
            batch_park(at, failed);
        }
    }
}

/* One warning, for the resource that is itself missing something, serves for its dependents too. */
static void keep(struct resource *member, struct caller *caller) {
    bool is_callers = member == caller->resource;
    if (is_callers)
        refuse(caller, member);
    if (is_callers || misses_something(member))
        tell_of_failure(member, !is_callers);
    struct content *content = member->current.content;
    content->is_kept = true;
    keep_old_content(member, true);
    batch_leave(member);
    /* Its own change may yet load, on the data that its dependencies have now kept. */
    if (content->has_own_change && !is_callers && !misses_something(member))
        batch_note_change(content, content->change);
    content->has_own_change = false;
}

const struct error *verdict_recall(struct resource *resource) {
    if (resource->member.batch == BATCH_OPEN)
        return NULL;
    const struct error *refusal = NULL;
    const struct resource *at = resource;
    do {
        struct content *content = at->current.content;
        if (content)
            watch_check(&content->watches);
        if (content && content->refusal.code)
            refusal = &content->refusal;
    } while ((at = batch_next_parked(at)) != resource);
    return list_is_empty(&resource->cache->batches.changed) ? refusal : NULL;
}

void verdict_forget(struct cache *cache) {
    for (struct resource *at = resource_after(cache, NULL); at; at = resource_after(cache, at))
        if (at->current.content)
            error_clear(&at->current.content->refusal);
}

bool verdict_reach(struct cache *cache, struct caller *caller) {
    if (!mark_members(cache))
        return true;
    if (retry_with_fallbacks(cache))
        return false;
    struct link swapping;
    list_init(&swapping);
    for (struct resource *member; (member = batch_next(cache, NULL));) {
        if (is_held_back(member) && has(member, BROKEN) && verdict_has_failed(member)) {
            park(member, caller);
            continue;
        }
        if (!is_held_back(member) && member->member.next.content)
            lineage_drop_misses(member->member.next.content);
        list_append(&swapping, &member->member.in_batch);
    }
    list_take_all(&cache->batches.open, &swapping);
    for (struct resource *member = batch_next(cache, NULL), *after; member; member = after) {
        after = batch_next(cache, member);
        if (has(member, KEPT))
            keep(member, caller);
    }
    return true;
}
