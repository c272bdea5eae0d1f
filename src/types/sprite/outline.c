#include "types/sprite/outline.h"

#include "base/array.h"
#include "core/params.h"
#include "types/document/shared_xml.h"
#include "types/image/imageset.h"
#include "types/sprite/attributes.h"
#include "types/sprite/placeholders.h"
#include "vfs/name.h"

#include <stdlib.h>
#include <string.h>

struct outline_file {
    struct map_entry entry;
    struct outline_file *includer;
    const struct xml_node *include; /* the element that asked for it */
    size_t depth;
    struct shared_xml *document;
    void *patched;               /* the root that takes the place of the document's, if any */
    const struct xml_node *next; /* the child to list next */
    int64_t cell_offset;
    char name[];
};

static void free_file(struct map_entry *entry) {
    struct outline_file *file = CONTAINER_OF(entry, struct outline_file, entry);
    shared_xml_release(file->document);
    free(file->patched);
    free(file);
}

static void free_name(struct map_entry *entry) {
    free(entry);
}

void outline_clear(struct outline *outline) {
    free(outline->items);
    map_clear(&outline->imageset_names, free_name);
    map_clear(&outline->files, free_file);
    *outline = (struct outline){0};
}

static enum step out_of_memory(struct load *load) {
    fail_out_of_memory(load_error(load));
    return STEP_FAILED;
}

static enum step failed_at(struct load *load, const struct xml_node *node) {
    if (node)
        blame(load, place_of(node));
    return STEP_FAILED;
}

/* ---- Finding files ---- */

/* Looks for `path` beside each of the files `neighbours` in turn, and leaves its name in `name`.
 * If it is nowhere, `name` and the error are those of the first place that lies inside the mounts.
 */
static bool search(struct load *load, const char *path, const char *const *neighbours, size_t count,
                   struct text *name, struct file *file) {
    struct error *error = load_error(load);
    struct error first = {0};
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        struct text tried = {0};
        found = name_resolve(&tried, neighbours[i], path, load_limits(load)->name_bytes, error) &&
                load_find(load, text_string(&tried), file);
        bool absent = !found && (error->code == ERROR_NOT_FOUND || error->code == ERROR_DENIED);
        if (!absent || first.code != ERROR_NOT_FOUND) {
            error_move(&first, error);
            text_clear(name);
            *name = tried;
        } else {
            error_clear(error);
            text_clear(&tried);
        }
        if (!absent)
            break;
    }
    error_move(error, &first);
    return found;
}

static bool find_include(struct load *load, const struct xml_node *node, struct file *file) {
    const char *written = attribute_string(node, "file");
    struct text path = {0};
    struct text in_root = {0};
    struct text name = {0};
    text_add(&in_root, "%s/", load_root(load));
    const char *neighbours[] = {text_string(&in_root), node->file, ""};
    size_t skipped = *written == '@' ? 2 : 0; /* an id stands for a whole name */

    bool found = load_expand_id(load, written, &path);
    if (found && in_root.failed)
        fail_out_of_memory(load_error(load));
    found = found && !in_root.failed &&
            search(load, text_string(&path), neighbours + skipped, COUNT_OF(neighbours) - skipped,
                   &name, file);
    text_clear(&path);
    text_clear(&in_root);
    text_clear(&name);
    return found;
}

/* Having no file is not a failure yet: a script's loader may make the image. */
static bool find_image(struct load *load, const struct xml_node *node, const char *src,
                       struct text *name) {
    const char *neighbours[] = {"", node->file};
    size_t count = *attribute_string(node, "src") == '@' ? 1 : COUNT_OF(neighbours);
    struct file file = {0};
    if (!search(load, src, neighbours, count, name, &file) &&
        load_error(load)->code != ERROR_NOT_FOUND)
        return blame(load, place_of(node));
    error_clear(load_error(load));
    file_close(&file);
    return true;
}

/* ---- Documents ---- */

/* Takes over `found`. */
static enum step start_reading(struct outline *outline, struct load *load, struct file *found,
                               const struct xml_node *include) {
    size_t length = strlen(found->name);
    struct outline_file *file = calloc(1, sizeof *file + length + 1);
    if (file)
        memcpy(file->name, found->name, length + 1);
    if (!file || !map_add(&outline->files, &file->entry, file->name, length)) {
        free(file);
        file_close(found);
        return out_of_memory(load);
    }
    file->includer = outline->reading;
    file->include = include;
    file->depth = file->includer ? file->includer->depth + 1 : 0;
    outline->awaited = file;
    return load_work(load, shared_xml_job(load, found));
}

/* Every document arrives here, before anything is read from it. */
static enum step receive(struct outline *outline, struct load *load) {
    struct outline_file *file = outline->awaited;
    outline->awaited = NULL;
    struct job *job = load_finished_job(load);
    if (!job)
        return failed_at(load, file->include);
    file->document = shared_xml_take(job);
    const struct xml_node *original = shared_xml_root(file->document);
    if (!load_patch(load, file->name, false, &file->patched))
        return failed_at(load, file->include);

    const struct xml_node *root = file->patched ? file->patched : original;
    if (strcmp(root->tag, "sprite") != 0)
        return load_fail(load, ERROR_INVALID, "%s:%d: the root element is <%s>, not <sprite>",
                         root->file, root->line, root->tag);
    int variant = params_integer(load_params(load), "variant", 0);
    int variants = 0;
    int variant_offset = 0;
    if (!attribute_integer(load, root, "variants", &variants) ||
        !attribute_integer(load, root, "variant_offset", &variant_offset))
        return STEP_FAILED;
    file->cell_offset = variant < variants ? (int64_t)variant * variant_offset : 0;
    file->next = root->first_child;
    outline->reading = file;
    return STEP_DONE;
}

static enum step include(struct outline *outline, struct load *load, const struct xml_node *node) {
    struct place place = place_of(node);
    if (*attribute_string(node, "file") == '\0')
        return warn_at(load, place, "<include> has no file") ? STEP_DONE : STEP_FAILED;
    struct file file = {0};
    if (!find_include(load, node, &file))
        return failed_at(load, node);
    if (map_find(&outline->files, file.name, strlen(file.name))) {
        bool goes_on = warn_at(load, place, "%s is already included", file.name);
        file_close(&file);
        return goes_on ? STEP_DONE : STEP_FAILED;
    }
    size_t depth = load_limits(load)->depth;
    if (outline->reading->depth >= depth) {
        file_close(&file);
        load_fail(load, ERROR_LIMIT, "includes go more than %zu deep (limits.depth)", depth);
        return failed_at(load, node);
    }
    return start_reading(outline, load, &file, node);
}

/* ---- Imagesets ---- */

static bool read_grid(struct load *load, const struct xml_node *node, struct grid *grid) {
    if (!attribute_integer(load, node, "width", &grid->width) ||
        !attribute_integer(load, node, "height", &grid->height))
        return false;
    if (*attribute_string(node, "src") == '\0')
        fail(load_error(load), ERROR_INVALID, "<imageset> has no src");
    else if (grid->width <= 0 || grid->height <= 0)
        fail(load_error(load), ERROR_INVALID,
             "<imageset> needs a positive width and height, not %d and %d", grid->width,
             grid->height);
    else
        return true;
    return blame(load, place_of(node));
}

static struct resource *request_imageset(struct load *load, const struct xml_node *node,
                                         const char *palettes) {
    struct grid grid = {0};
    struct text src = {0};
    struct text name = {0};
    struct text params = {0};
    struct resource *imageset = NULL;
    if (read_grid(load, node, &grid) &&
        placeholders_fill(load, place_of(node), attribute_string(node, "src"), palettes, &src) &&
        find_image(load, node, text_string(&src), &name)) {
        imageset_spell_params(&params, grid.width, grid.height,
                              params_boolean(load_params(load), "trim", true));
        if (params.failed)
            fail_out_of_memory(load_error(load));
        else
            imageset = load_request(load, "imageset", text_string(&name), text_string(&params));
        if (!imageset)
            blame(load, place_of(node));
    }
    text_clear(&src);
    text_clear(&name);
    text_clear(&params);
    return imageset;
}

static enum step imageset(struct outline *outline, struct load *load, struct outline_item *item) {
    const char *name = attribute_string(item->node, "name");
    size_t length = strlen(name);
    if (map_find(&outline->imageset_names, name, length))
        return STEP_DONE;
    struct map_entry *entry = malloc(sizeof *entry);
    if (!entry || !map_add(&outline->imageset_names, entry, name, length)) {
        free(entry);
        return out_of_memory(load);
    }
    const char *palettes = outline->reading->includer ? "" : name_suffix(load_name(load));
    item->imageset = request_imageset(load, item->node, palettes);
    return item->imageset ? STEP_DONE : STEP_FAILED;
}

/* ---- The pass ---- */

static enum step list_next(struct outline *outline, struct load *load) {
    struct outline_file *file = outline->reading;
    const struct xml_node *node = file->next;
    if (!node) {
        outline->reading = file->includer;
        return STEP_DONE;
    }
    file->next = node->next;

    struct outline_item *items =
        array_reserve(outline->items, &outline->capacity, outline->count + 1, sizeof *items);
    if (!items)
        return out_of_memory(load);
    outline->items = items;
    struct outline_item *item = &items[outline->count++];
    *item = (struct outline_item){.node = node, .cell_offset = file->cell_offset};

    if (strcmp(node->tag, "include") == 0)
        return include(outline, load, node);
    if (strcmp(node->tag, "imageset") == 0)
        return imageset(outline, load, item);
    return STEP_DONE;
}

enum step outline_step(struct outline *outline, struct load *load) {
    if (outline->files.count == 0) {
        struct file file = {0};
        if (!load_find(load, load_name(load), &file))
            return STEP_FAILED;
        return start_reading(outline, load, &file, NULL);
    }
    enum step step = outline->awaited ? receive(outline, load) : STEP_DONE;
    while (step == STEP_DONE && outline->reading) {
        step = list_next(outline, load);
        if (step == STEP_DONE && load_should_pause(load))
            return STEP_PAUSED;
    }
    return step;
}
