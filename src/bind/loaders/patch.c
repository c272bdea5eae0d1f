#include "bind/loaders/patch.h"

#include "bind/loaders/document.h"
#include "bind/loaders/script.h"
#include "bind/manager/manager.h"
#include "core/loader.h"
#include "types/document/xml.h"
#include "vfs/fold.h"

#include <stdlib.h>
#include <string.h>

/* A patched tree comes back as fields that each end in NUL, so that no script can change it while
 * it is read. An element is its tag, text, file, line and counts of attributes and children, then
 * each attribute's name and value, then its children. */
struct unpacker {
    struct xml_node *nodes;
    struct xml_attribute *attributes;
    const char *fields;
};

static const char *next_field(struct unpacker *from) {
    const char *field = from->fields;
    from->fields += strlen(field) + 1;
    return field;
}

static int next_number(struct unpacker *from) {
    return (int)strtol(next_field(from), NULL, 10);
}

static struct xml_node *unpack_node(struct unpacker *from) {
    struct xml_node *node = from->nodes++;
    *node = (struct xml_node){.attributes = from->attributes};
    node->tag = next_field(from);
    node->text = next_field(from);
    node->file = next_field(from);
    node->line = next_number(from);
    node->attribute_count = next_number(from);
    int children = next_number(from);
    for (int i = 0; i < node->attribute_count; i++, from->attributes++) {
        from->attributes->name = next_field(from);
        from->attributes->value = next_field(from);
    }
    for (const struct xml_node **link = &node->first_child; children > 0; children--) {
        struct xml_node *child = unpack_node(from);
        *link = child;
        link = &child->next;
    }
    return node;
}

/* One block that begins with the root, or NULL. */
static void *unpack(const char *fields, size_t length, size_t nodes, size_t attributes) {
    struct unpacker from = {0};
    from.nodes = malloc(nodes * sizeof *from.nodes + attributes * sizeof *from.attributes + length);
    if (!from.nodes)
        return NULL;
    from.attributes = (struct xml_attribute *)(from.nodes + nodes);
    from.fields = memcpy(from.attributes + attributes, fields, length);
    return unpack_node(&from);
}

struct patching {
    const struct xml_node *root;
    void **patched;
    struct error *error;
};

static void call_patches(lua_State *L, void *context) {
    const struct patching *patching = context;
    push_hook(L, "patch_xml");
    push_xml_node(L, patching->root);
    lua_call(L, 1, 3);
    size_t length = 0;
    const char *fields = lua_tolstring(L, 1, &length);
    if (!fields) {
        take_hook_failure(L, patching->error);
        return;
    }
    *patching->patched =
        unpack(fields, length, (size_t)lua_tointeger(L, 2), (size_t)lua_tointeger(L, 3));
    if (!*patching->patched)
        fail_out_of_memory(patching->error);
}

bool patch_xml(struct cache *cache, struct load *load, const void *root, void **patched) {
    struct patching patching = {root, patched, load_error(load)};
    return call_protected(manager_of(cache), call_patches, &patching, patching.error) &&
           !patching.error->code;
}

int patches_tag(struct call *call) {
    const char *name = check_string(call->L, 1, "the name");
    fold_name(&call->text, name, strlen(name));
    if (call->text.failed) {
        fail_out_of_memory(&call->error);
        return push_failure(call->L, &call->error);
    }
    lua_pushstring(call->L, text_string(&call->text));
    return 1;
}
