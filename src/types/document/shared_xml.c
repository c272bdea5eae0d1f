#include "types/document/shared_xml.h"

#include "base/memo.h"

#include <stdlib.h>
#include <string.h>

struct shared_xml {
    struct memo_item item;
    struct xml_document *document;
    char key[];
};

struct xml_job {
    struct job job;
    struct file file;
    const struct limits *limits;
    struct pool *pool;
    char *key;
    struct shared_xml *xml;
};

static void destroy_xml(struct memo_item *item) {
    struct shared_xml *xml = (struct shared_xml *)item;
    xml_free(xml->document);
    free(xml);
}

static struct xml_document *read_and_parse(struct xml_job *work) {
    struct error *error = &work->job.error;
    struct buffer bytes = {0};
    if (!file_read(&work->file, work->limits->file_bytes, work->pool, &bytes, error))
        return NULL;
    struct xml_document *document =
        xml_parse(&bytes, work->file.name, work->limits->nesting, &work->job.remark, error);
    buffer_release(&bytes);
    return document;
}

static void run(struct job *job) {
    struct xml_job *work = (struct xml_job *)job;
    struct memo *memo = pool_memo(work->pool);
    work->xml = (struct shared_xml *)memo_find(memo, work->key);
    struct xml_document *document = work->xml ? NULL : read_and_parse(work);
    if (!document)
        return;
    size_t key_size = strlen(work->key) + 1;
    struct shared_xml *xml = work->xml = calloc(1, sizeof *xml + key_size);
    if (!xml) {
        xml_free(document);
        fail_out_of_memory(&job->error);
        return;
    }
    xml->document = document;
    xml->item.key = memcpy(xml->key, work->key, key_size);
    xml->item.bytes = job->bytes = xml_bytes(document);
    xml->item.destroy = destroy_xml;
    memo_add(file_is_as_found(&work->file) ? memo : NULL, &xml->item);
}

static void destroy_job(struct job *job) {
    struct xml_job *work = (struct xml_job *)job;
    file_close(&work->file);
    shared_xml_release(work->xml);
    free(work->key);
    free(work);
}

struct job *shared_xml_job(const struct load *load, struct file *file) {
    struct text text = {0};
    text_add(&text, "xml ");
    file_spell_identity(&text, file);
    char *key = text_take(&text);
    struct xml_job *work = key ? malloc(sizeof *work) : NULL;
    if (!work) {
        free(key);
        file_close(file);
        return NULL;
    }
    *work = (struct xml_job){
        .job = {.run = run, .destroy = destroy_job, .kin = key},
        .file = *file,
        .limits = load_limits(load),
        .pool = load_pool(load),
        .key = key,
    };
    *file = (struct file){0};
    return &work->job;
}

struct shared_xml *shared_xml_take(struct job *job) {
    struct xml_job *work = (struct xml_job *)job;
    struct shared_xml *xml = work->xml;
    work->xml = NULL;
    return xml;
}

const struct xml_node *shared_xml_root(const struct shared_xml *xml) {
    return xml_root(xml->document);
}

void shared_xml_release(struct shared_xml *xml) {
    if (xml)
        memo_release(&xml->item);
}
