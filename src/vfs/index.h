/* Finds which mounts may have a name, and a mount's file whatever its letter case. The index learns
 * as searches need it to, so a mount costs nothing until it is used. */
#pragma once

#include "vfs/mount.h"
#include "vfs/notify.h"
#include "vfs/tree.h"

struct index {
    struct tree tree;
    struct link tops; /* a spot for each mount */
    struct notifier notifier;

    /* Called when the name of `node`, and any below it, may have changed in a mount. */
    void (*on_news)(struct index *, struct node *, const struct mount *, enum news);

    bool is_watching;
    bool is_large;     /* it has met so many mounts or entries that it listens without `watch` */
    bool is_deaf;      /* by RESMAN_WATCH=poll */
    bool is_behind;    /* news is waiting, so even complete spots must be checked */
    size_t entries;    /* how many it has listed from the disk */
    uint64_t question; /* counts the calls of index_ask */
    struct text path;  /* room to work in */
};

/* Zero is no match. */
struct match {
    int count; /* 0, 1, or 2 for several */
    struct mount *mount;
    struct text paths[2]; /* as the source spells them */
    struct stamp stamp;   /* zero unless there is just one */
    bool is_unheard;      /* the result might change without news */
};

void index_init(struct index *index);

/* Every mount has been removed by now, and every topic. */
void index_clear(struct index *index);

/* Adds a mount, or moves it to its present `at` and `root`. */
bool index_place(struct index *index, struct mount *mount, struct error *error);
void index_remove(struct mount *mount);

/* While this is on, a search listens to all that could change its result. */
void index_watch(struct index *index, bool on);

static inline bool index_listens(const struct index *index) {
    return !index->is_deaf && (index->is_watching || (index->is_large && FEED_TELLS_ALL));
}

/* Takes in the news so far. False if `deadline`, a time of clock_seconds, came first. */
bool index_take_news(struct index *index, double deadline);

/* Must come before a search. It takes in all the news, unless a deadline has just put some off. */
void index_catch_up(struct index *index);

/* Works out which mounts may have a file or folder `name`, for index_may_have to tell. */
bool index_ask(struct index *index, const char *name, struct error *error);

static inline bool index_may_have(const struct index *index, const struct mount *mount) {
    return mount->answers == index->question;
}

/* Takes up a mount's archive if it has been replaced. */
bool index_refresh(struct mount *mount, struct error *error);

/* Looks in a mount that may have it for the file `name`, or else for those that differ from it only
 * in case or in how accents are written. The caller clears `match`, after a failure too. */
bool index_search(struct mount *mount, const char *name, struct match *match, struct error *error);

/* Where the system finds a file in any letter case, has a match for `name` spell it as its folder
 * does. Names and warnings are then the same on every system. */
void index_respell(struct match *match, const char *name);

/* Empties the match, but for `is_unheard`. */
void match_clear(struct match *match);

/* Links a topic into the node for its name, and returns that node. NULL if memory ran out. */
struct node *index_add_topic(struct index *index, const char *name, struct link *topic);

/* Also stops listening to folders that only this topic needed. */
void index_remove_topic(struct index *index, struct node *node, struct link *topic);

/* Visits the nodes with topics whose names the mount has. Where it cannot tell which those are, it
 * visits a node above them with `and_below`. The mount is then heard wherever a topic needs it. */
void index_visit_topics(struct mount *mount,
                        void (*visit)(void *context, struct node *, bool and_below), void *context);
