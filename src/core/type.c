#include "core/type.h"

#include "core/cache.h"
#include "core/idle.h"

#include <stdlib.h>
#include <string.h>

struct type *type_find(const struct cache *cache, const char *name) {
    struct map_entry *entry = map_find(&cache->types_by_name, name, strlen(name));
    return entry ? CONTAINER_OF(entry, struct type, entry) : NULL;
}

struct type *type_add(struct cache *cache, const char *name, const struct loader *native) {
    size_t length = strlen(name);
    struct type *type = calloc(1, sizeof *type + length + 1);
    if (!type)
        return NULL;
    memcpy(type->name, name, length + 1);
    type->bit = (uint64_t)1 << (cache->types_by_name.count < 63 ? cache->types_by_name.count : 63);
    if (!map_add(&cache->types_by_name, &type->entry, type->name, length)) {
        free(type);
        return NULL;
    }
    type->native = native;
    type->settings = (struct type_settings){-1, SIZE_MAX, "", "", false};
    type->idle_out_of_order.goes_before = idle_goes_before;
    list_init(&type->idle);
    list_init(&type->in_cache);
    list_append(&cache->types, &type->in_cache);
    return type;
}

void type_free(struct type *type) {
    free(type->strings);
    free(type);
}

bool type_configure(struct type *type, const struct type_settings *settings) {
    struct text text = {0};
    text_add(&text, "%s%c%s", settings->fallback, 0, settings->root);
    char *strings = text_take(&text);
    if (!strings)
        return false;
    free(type->strings);
    type->strings = strings;
    type->settings = *settings;
    type->settings.fallback = strings;
    type->settings.root = strchr(strings, '\0') + 1;
    return true;
}
