/* The input is a 7z, without the checks that PhysFS makes first. Every file in it is read. */
#include "fuzz.h"

#include "vfs/solid/layout.h"
#include "vfs/solid/solid.h"

enum {
    LARGEST_READ = 1 << 20
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct slice archive = {.memory = buffer_of(data, size), .size = size};
    struct layout layout = {0};
    struct solid *solid = solid_open(archive);
    EXPECT(layout_read(&layout, archive) == (solid != NULL));
    for (size_t i = 0; solid && i < layout.file_count; i++) {
        const struct solid_file *file = &layout.files[i];
        struct buffer bytes = {0};
        EXPECT(layout_find(&layout, file->by_name.key) == file);
        EXPECT(buffer_take(&bytes, NULL, file->size < LARGEST_READ ? file->size : LARGEST_READ));
        if (layout.blocks[file->block].size <= LARGEST_READ)
            solid_read(solid, file->by_name.key, file->size, &bytes);
        buffer_release(&bytes);
    }
    solid_close(solid);
    layout_clear(&layout);
    slice_close(&archive);
    return 0;
}
