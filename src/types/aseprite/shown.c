#include "types/aseprite/shown.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LISTED = 20, /* layers, in a message */
};

/* Whether `path` is the layer's name, perhaps after those of the groups around it. */
static bool leads_to(const struct ase_file *file, const char *path, size_t length, int index) {
    for (; index != ASE_NO_LAYER; index = file->layers[index].parent) {
        struct ase_string name = file->layers[index].name;
        if (name.length > length ||
            memcmp(path + length - name.length, name.chars, name.length) != 0)
            return false;
        length -= name.length;
        if (length == 0)
            return true;
        if (path[--length] != '/')
            return false;
    }
    return false;
}

static bool fail_for_unknown(const struct ase_file *file, const char *path) {
    struct text known = {0};
    for (size_t i = 0; i < file->layer_count && i < MOST_LISTED; i++)
        text_add(&known, "%s \"%.*s\"", i ? "," : "; it has", (int)file->layers[i].name.length,
                 file->layers[i].name.chars);
    if (text_string(&known))
        fail(file->input.error, ERROR_INVALID, "%s has no layer \"%s\"%s%s", file->input.name, path,
             text_string(&known), file->layer_count > MOST_LISTED ? " and more" : "");
    else
        fail_out_of_memory(file->input.error);
    text_clear(&known);
    return false;
}

static bool mark_named(const struct ase_file *file, const char *path, bool *shown) {
    bool is_known = false;
    for (int i = 0; i < (int)file->layer_count; i++)
        if (leads_to(file, path, strlen(path), i))
            is_known = shown[i] = true;
    return is_known || fail_for_unknown(file, path);
}

bool *ase_shown_layers(const struct ase_file *file, const struct text *names) {
    bool *shown = calloc(file->layer_count + 1, sizeof *shown);
    if (!shown) {
        fail_out_of_memory(file->input.error);
        return NULL;
    }
    for (size_t at = 0; names && at < names->length; at += strlen(names->chars + at) + 1) {
        if (!mark_named(file, names->chars + at, shown)) {
            free(shown);
            return NULL;
        }
    }
    for (size_t i = 0; i < file->layer_count; i++) {
        const struct ase_layer *layer = &file->layers[i];
        bool is_brought = layer->parent == ASE_NO_LAYER ? !names : shown[layer->parent];
        shown[i] = (shown[i] || (is_brought && layer->is_visible)) && !layer->is_reference;
    }
    return shown;
}
