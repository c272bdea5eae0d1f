#include "core/type.h"

#include "core/cache.h"
#include "core/idle.h"
#include "vfs/name.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    type->settings = (struct type_settings){-1, SIZE_MAX, "", "", ""};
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
    text_add(&text, "%s%c%s%c%s", settings->fallback, 0, settings->root, 0, settings->scripted);
    char *strings = text_take(&text);
    if (!strings)
        return false;
    free(type->strings);
    type->strings = strings;
    type->settings = *settings;
    type->settings.fallback = strings;
    type->settings.root = strchr(strings, '\0') + 1;
    type->settings.scripted = strchr(type->settings.root, '\0') + 1;
    return true;
}

bool type_has_loader(const struct type *type) {
    return type->native || *type->settings.scripted;
}

bool type_is_scripted(const struct type *type, const char *name) {
    const char *extension = type->settings.scripted;
    if (!type->native || *extension == '*')
        return true;
    size_t path_length = name_path_length(name);
    for (const char *end; (end = strchr(extension, '/')); extension = end + 1) {
        size_t length = (size_t)(end - extension);
        if (length <= path_length &&
            strncasecmp(name + path_length - length, extension, length) == 0)
            return true;
    }
    return false;
}
