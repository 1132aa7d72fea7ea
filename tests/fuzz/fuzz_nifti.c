/* NIfTI, plain or gzipped. The parts are the image, its .bval, its .json and a pair's .img. */
#include "fuzz/target.h"

#include "io/volume_file.h"

static void write_and_read_back(prad_arena *arena, const char *folder, const prad_volume *volume) {
    const char *path = prad_path_join(arena, folder, "copy.nii");
    prad_error error = {0};
    prad_texts notes = {0};
    prad_volume copy;
    fuzz_require(prad_volume_write(path, volume, &error) == PRAD_OK);
    /* Single precision may round a grid at the edge of the usable to one beyond it. */
    if (fuzz_accepted(prad_image_read(arena, path, &copy, &notes, &error), &error)) {
        const prad_box boxes[] = {prad_grid_box(&volume->grid), prad_grid_box(&copy.grid)};
        fuzz_require(copy.type == volume->type);
        fuzz_require(prad_box_count(&boxes[0]) == prad_box_count(&boxes[1]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"scan.hdr", "scan.bval", "scan.json", "scan.img"};
    PRAD_SCRATCH(arena);
    prad_bytes parts[PRAD_COUNT_OF(names)] = {0};
    fuzz_split(&arena, data, size, PRAD_COUNT_OF(names), parts);
    const char *folder = fuzz_fresh_folder();
    const char *path = fuzz_file(&arena, names[0], parts[0].data, parts[0].size);
    for (size_t part = 1; part < PRAD_COUNT_OF(names); part++) {
        if (parts[part].size > 0) {
            fuzz_file(&arena, names[part], parts[part].data, parts[part].size);
        }
    }
    prad_error error = {0};
    prad_texts notes = {0};
    prad_volume volume;
    if (fuzz_accepted(prad_image_read(&arena, path, &volume, &notes, &error), &error)) {
        fuzz_check_volume(&volume);
        write_and_read_back(&arena, folder, &volume);
    } else if (fuzz_accepted(prad_volume_read(&arena, &(prad_texts){1, &path}, PRAD_USE_SERIES,
                                              &volume, &notes, &error),
                             &error)) {
        fuzz_check_volume(&volume);
    }
    fuzz_check_texts(&notes);
    return 0;
}
