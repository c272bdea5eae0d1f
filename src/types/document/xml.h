/* XML as a read-only tree. All of it lives in its document's arena and goes with it. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct xml_document;

struct xml_attribute {
    const char *name, *value;
};

/* An element. Every string is UTF-8, and none is NULL. */
struct xml_node {
    const char *tag;
    const char *text; /* its own character data, joined; "" if that is all white space */
    const char *file;
    int line;
    int attribute_count;
    const struct xml_attribute *attributes;
    const struct xml_node *first_child, *next;
};

/* On any thread. Uses `bytes` as scratch space. `file` is copied, and is for nodes and messages.
 * `remark` is for encoding_to_utf8. NULL on failure. */
struct xml_document *xml_parse(struct buffer *bytes, const char *file, size_t max_nesting,
                               struct error *remark, struct error *error);

/* Accepts NULL. */
void xml_free(struct xml_document *document);

const struct xml_node *xml_root(const struct xml_document *document);

/* The one change that a tree allows, and only to the owner of its document. */
void xml_drop_first_child(const struct xml_node *node);

/* The memory that the tree holds. */
size_t xml_bytes(const struct xml_document *document);

/* The value of that attribute, or NULL. */
const char *xml_attribute(const struct xml_node *node, const char *name);
