#include "types/document/document.h"

#include "types/aseprite/describe.h"
#include "types/document/encoding.h"
#include "types/document/json.h"

#include <stdlib.h>
#include <string.h>

enum {
    JSON_BYTES_PER_BYTE = 8, /* a guess: jansson does not say what its values take */
    LARGE_TREE = 16 << 20,
    LARGE_REQUEST = 4096,
};

const char *const document_kind_names[] = {"blob", "text", "json", "xml", "aseprite", NULL};

struct document_job {
    struct job job;
    struct file file;
    const struct limits *limits;
    struct pool *pool;
    struct document document;
    size_t bytes_carried; /* above 0 if the document comes from an earlier job */
};

/* glibc puts small freed blocks aside, and merges them all at the next large request. Making one
 * between the slices of a tree keeps that work on the worker whose blocks they were. Otherwise the
 * main thread does it for the whole tree, in one frame. */
static void merge_freed_blocks(void) {
    void *volatile block = malloc(LARGE_REQUEST);
    free(block);
}

static void run(struct job *job) {
    struct document_job *work = (struct document_job *)job;
    struct document *document = &work->document;
    struct buffer *bytes = &document->bytes;
    const char *name = work->file.name;
    if (work->bytes_carried > 0) {
        job->bytes = work->bytes_carried;
        merge_freed_blocks();
        return;
    }
    if (work->file.source &&
        !file_read(&work->file, work->limits->file_bytes, work->pool, bytes, &job->error))
        return;
    document->bytes_read = bytes->size;

    switch (document->kind) {
    case DOCUMENT_BLOB:
        break;
    case DOCUMENT_TEXT:
        encoding_to_utf8(bytes, NULL, name, &job->remark, &job->error);
        break;
    case DOCUMENT_JSON:
        document->json = parse_json_noting(bytes, name, work->limits->nesting,
                                           &document->repeated_key, &job->remark, &job->error);
        job->bytes = bytes->size * JSON_BYTES_PER_BYTE;
        buffer_release(bytes);
        break;
    case DOCUMENT_XML:
        document->xml = xml_parse(bytes, name, work->limits->nesting, &job->remark, &job->error);
        job->bytes = document->xml ? xml_bytes(document->xml) : 0;
        buffer_release(bytes);
        break;
    case DOCUMENT_ASEPRITE:
        document->json = ase_describe((struct ase_input){bytes, name, work->limits, &job->error});
        buffer_release(bytes);
        break;
    }
    job->has_many_blocks = job->bytes >= LARGE_TREE;
    job->bytes += bytes->capacity;
}

static void destroy(struct job *job) {
    struct document_job *work = (struct document_job *)job;
    file_close(&work->file);
    buffer_release(&work->document.bytes);
    json_decref(work->document.json);
    json_decref(work->document.repeated_key);
    xml_free(work->document.xml);
    free(work);
}

struct job *document_job(const struct load *load, struct file *file, enum document_kind kind) {
    struct document_job *work = malloc(sizeof *work);
    if (!work) {
        file_close(file);
        return NULL;
    }
    *work = (struct document_job){
        .job = {.run = run, .destroy = destroy},
        .file = *file,
        .limits = load_limits(load),
        .pool = load_pool(load),
        .document.kind = kind,
    };
    *file = (struct file){0};
    return &work->job;
}

struct job *document_job_for_bytes(const struct load *load, const char *name, const void *bytes,
                                   size_t size, enum document_kind kind) {
    struct file only_a_name = {.name = string_copy(name, strlen(name))};
    struct job *job = only_a_name.name ? document_job(load, &only_a_name, kind) : NULL;
    struct buffer *copy = job ? &((struct document_job *)job)->document.bytes : NULL;
    if (!copy || !buffer_take(copy, load_pool(load), size)) {
        job_free(job);
        return NULL;
    }
    memcpy(copy->bytes, bytes, size);
    return job;
}

struct job *document_carry_over(struct job *job) {
    struct document_job *old = (struct document_job *)job, *work = malloc(sizeof *work);
    if (!work)
        return NULL;
    *work = (struct document_job){
        .job = {.run = run, .destroy = destroy, .has_many_blocks = job->has_many_blocks},
        .document = old->document,
        .bytes_carried = job->bytes,
    };
    old->document = (struct document){0};
    job->has_many_blocks = false;
    return &work->job;
}

const struct document *document_of(const struct job *job) {
    return job->run == run ? &((const struct document_job *)job)->document : NULL;
}
