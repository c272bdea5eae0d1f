#include "vfs/zip_writer.h"

#include "base/binary.h"
#include "vfs/zip_records.h"

enum {
    VERSION_DEFLATE = 20,
    VERSION_ZIP64 = 45,
    NAME_IS_UTF8 = 1 << 11,
    EARLIEST_DATE = 1 << 5 | 1, /* 1 January 1980 */
    PLAIN_FILE_MODE = 0100644,
    FAR_OFFSET_SIZE = 12,
};

void stored_entry_clear(struct stored_entry *entry) {
    text_clear(&entry->name);
    buffer_release(&entry->bytes);
}

static uint64_t at_most(uint64_t value, uint64_t most) {
    return value < most ? value : most;
}

/* The fields that an entry's two headers share. */
static void describe(struct text *out, const struct stored_entry *entry, bool is_far) {
    text_add_number(out, is_far ? VERSION_ZIP64 : VERSION_DEFLATE, 2);
    text_add_number(out, NAME_IS_UTF8, 2);
    text_add_number(out, entry->method, 2);
    text_add_number(out, 0, 2); /* midnight */
    text_add_number(out, EARLIEST_DATE, 2);
    text_add_number(out, entry->crc, 4);
    text_add_number(out, entry->bytes.size, 4);
    text_add_number(out, entry->size, 4);
    text_add_number(out, entry->name.length, 2);
}

static void add_to_directory(struct text *out, const struct stored_entry *entry, uint64_t offset) {
    bool is_far = offset >= UINT32_MAX;
    text_add_bytes(out, CENTRAL_SIGNATURE, SIGNATURE_SIZE);
    text_add_number(out, MADE_ON_UNIX | VERSION_ZIP64, 2);
    describe(out, entry, is_far);
    text_add_number(out, is_far ? FAR_OFFSET_SIZE : 0, 2);
    text_add_number(out, 0, 6); /* no comment, the first disk, binary */
    text_add_number(out, (uint64_t)PLAIN_FILE_MODE << 16, 4);
    text_add_number(out, at_most(offset, UINT32_MAX), 4);
    text_add_bytes(out, entry->name.chars, entry->name.length);
    if (is_far) {
        text_add_number(out, ZIP64_EXTRA, 2);
        text_add_number(out, sizeof offset, 2);
        text_add_number(out, offset, sizeof offset);
    }
}

static bool write_text(struct zip_writer *zip, struct text *text, struct error *error) {
    bool ok = text->failed ? fail_out_of_memory(error)
                           : output_write(&zip->output, text->chars, text->length, error);
    text_clear(text);
    return ok;
}

bool zip_writer_add(struct zip_writer *zip, const struct stored_entry *entry, struct error *error) {
    if (entry->size >= UINT32_MAX || entry->name.length > UINT16_MAX)
        return fail(error, ERROR_LIMIT, "%s: too large for a pack", entry->name.chars);
    add_to_directory(&zip->directory, entry, zip->output.size);
    zip->count++;
    struct text header = {0};
    text_add_bytes(&header, LOCAL_SIGNATURE, SIGNATURE_SIZE);
    describe(&header, entry, zip->output.size >= UINT32_MAX);
    text_add_number(&header, 0, 2); /* no extra fields */
    text_add_bytes(&header, entry->name.chars, entry->name.length);
    return write_text(zip, &header, error) &&
           output_write(&zip->output, entry->bytes.bytes, entry->bytes.size, error);
}

static void add_zip64_ending(struct text *out, uint64_t count, uint64_t size, uint64_t offset) {
    text_add_bytes(out, END64_SIGNATURE, SIGNATURE_SIZE);
    text_add_number(out, END64_SIZE - SIGNATURE_SIZE - 8, 8);
    text_add_number(out, MADE_ON_UNIX | VERSION_ZIP64, 2);
    text_add_number(out, VERSION_ZIP64, 2);
    text_add_number(out, 0, 8);     /* all on the first disk */
    text_add_number(out, count, 8); /* on this disk */
    text_add_number(out, count, 8);
    text_add_number(out, size, 8);
    text_add_number(out, offset, 8);

    text_add_bytes(out, LOCATOR_SIGNATURE, SIGNATURE_SIZE);
    text_add_number(out, 0, 4);
    text_add_number(out, offset + size, 8);
    text_add_number(out, 1, 4); /* disks */
}

bool zip_writer_finish(struct zip_writer *zip, struct error *error) {
    struct text *out = &zip->directory;
    uint64_t size = out->length, offset = zip->output.size;
    if (zip->count >= UINT16_MAX || offset + size >= UINT32_MAX)
        add_zip64_ending(out, zip->count, size, offset);
    text_add_bytes(out, END_SIGNATURE, SIGNATURE_SIZE);
    text_add_number(out, 0, 4);                               /* all on the first disk */
    text_add_number(out, at_most(zip->count, UINT16_MAX), 2); /* on this disk */
    text_add_number(out, at_most(zip->count, UINT16_MAX), 2);
    text_add_number(out, at_most(size, UINT32_MAX), 4);
    text_add_number(out, at_most(offset, UINT32_MAX), 4);
    text_add_number(out, 0, 2); /* no comment */
    return write_text(zip, out, error) && output_commit(&zip->output, error);
}

void zip_writer_close(struct zip_writer *zip) {
    output_close(&zip->output);
    text_clear(&zip->directory);
}
