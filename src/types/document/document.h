/* Files that a worker reads and parses for a loader. */
#pragma once

#include "core/loader.h"
#include "types/document/xml.h"

struct json_t;

enum document_kind {
    DOCUMENT_BLOB,
    DOCUMENT_TEXT,
    DOCUMENT_JSON,
    DOCUMENT_XML,
    DOCUMENT_ASEPRITE, /* as `json`; see types/aseprite/describe.h */
};

/* Indexed by kind, and ended by NULL. */
extern const char *const document_kind_names[];

struct document {
    enum document_kind kind;
    size_t bytes_read;
    struct buffer bytes; /* a blob, or text as UTF-8 */
    struct json_t *json;
    struct json_t *repeated_key; /* see parse_json_noting */
    struct xml_document *xml;
};

/* A job for load_work. It takes over `file`, leaving it zeroed, even when it returns NULL because
 * memory ran out. */
struct job *document_job(const struct load *load, struct file *file, enum document_kind kind);

/* The same for a copy of bytes that are in memory. `name` is for messages and for XML's nodes. */
struct job *document_job_for_bytes(const struct load *load, const char *name, const void *bytes,
                                   size_t size, enum document_kind kind);

/* What such a job made, which is freed with the job. NULL for a job of another sort. */
const struct document *document_of(const struct job *job);

/* A job with nothing to do but hold the tree of a finished one, which would go with the step, for
 * the load's next step. NULL if memory ran out. */
struct job *document_carry_over(struct job *job);
