#include "core/tags.h"

#include "core/load.h"
#include "vfs/fold.h"
#include "vfs/name.h"

#include <stdlib.h>
#include <string.h>

struct tag {
    struct map_entry entry;
    char name[];
};

static struct map *set_of(struct cache *cache, enum topic_kind kind) {
    return kind == TOPIC_PATCHES ? &cache->patched_files : &cache->tags;
}

static void tag_free(struct map_entry *entry) {
    free(CONTAINER_OF(entry, struct tag, entry));
}

bool tags_set(struct cache *cache, enum topic_kind kind, const char *name, bool known) {
    watch_announce(cache->vfs, kind, name);
    struct map *set = set_of(cache, kind);
    size_t length = strlen(name);
    struct map_entry *old = map_find(set, name, length);
    if (old && !known) {
        map_remove(set, old);
        tag_free(old);
    }
    if (old || !known)
        return true;
    struct tag *tag = malloc(sizeof *tag + length + 1);
    if (tag && map_add(set, &tag->entry, memcpy(tag->name, name, length + 1), length))
        return true; /* NOLINT(clang-analyzer-unix.Malloc): the map has it */
    free(tag);
    return false;
}

void tags_clear(struct cache *cache) {
    map_clear(&cache->tags, tag_free);
    map_clear(&cache->patched_files, tag_free);
}

static bool look_up(struct load *load, enum topic_kind kind, const char *name, bool *known) {
    *known = map_find(set_of(load->cache, kind), name, strlen(name)) != NULL;
    return load_watch(load, kind, name);
}

bool load_knows_tag(struct load *load, const char *tag, bool *known) {
    return look_up(load, TOPIC_TAG, tag, known);
}

bool load_run_tag(struct load *load, const void *node, void *builder) {
    return load->cache->host.run_tag(load->cache, load, node, builder);
}

/* lua/resman/patch/init.lua gives these two their meaning. */
#define ANY_FILE "*"
#define AS_TEXT "|text"

bool tags_watch_patches(struct load *load, const char *name, bool as_text, bool *may_have) {
    struct text tag = {0};
    fold_name(&tag, name, name_path_length(name));
    if (as_text)
        text_add(&tag, AS_TEXT);
    *may_have = false;
    bool ok = tag.failed ? fail_out_of_memory(&load->error)
                         : look_up(load, TOPIC_PATCHES, text_string(&tag), may_have);
    text_clear(&tag);
    *may_have |= map_find(&load->cache->patched_files, ANY_FILE, strlen(ANY_FILE)) != NULL;
    return ok;
}

bool load_patch(struct load *load, const char *name, bool as_text, void **patched) {
    bool may_have = false;
    return tags_watch_patches(load, name, as_text, &may_have) &&
           (!may_have || load->cache->host.patch(load, name, as_text, patched));
}
