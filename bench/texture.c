/* texture FILE ISA THREADS REPEATS FAMILIES: times the texture bank on one region in memory. Prints
 * the fastest run in seconds, then a line with the name and value of each feature.
 *
 * FILE holds doubles: the image's three sizes, its grey range, the first window, the step between
 * windows and their number, then the voxels, then the mask. */
#include "arguments.h"
#include "base/file.h"
#include "clock.h"
#include "features/bank.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct input {
    double size[3];
    double grey_low;
    double grey_high;
    double first_window;
    double window_step;
    double window_count;
    double voxels[];
} input;

static prad_status make_bank(prad_arena *arena, const input *file, const char *names,
                             const prad_bank **bank, prad_error *error) {
    prad_texture_scale scale = {
        {(size_t)file->window_count, NULL}, file->grey_low, file->grey_high};
    PRAD_NEW(arena, scale.windows.items, scale.windows.count);
    for (size_t index = 0; index < scale.windows.count; index++) {
        scale.windows.items[index] = (int)(file->first_window + (double)index * file->window_step);
    }
    const char *yaml = NULL;
    PRAD_ASSIGN_OR_RETURN(yaml, prad_arena_format(arena, "families: %s", names));
    prad_instances families;
    PRAD_TRY(read_components(arena, yaml, "families", prad_families, &families, error));
    return prad_bank_create(arena, &families, &scale, bank, error);
}

static prad_status make_region(prad_arena *arena, input *file, prad_patch *patch,
                               prad_region *region) {
    patch->grid = (prad_grid){.size = {(int)file->size[0], (int)file->size[1], (int)file->size[2]}};
    patch->box = prad_grid_box(&patch->grid);
    patch->values = file->voxels;
    const size_t count = prad_box_count(&patch->box);
    uint8_t *flags = NULL;
    PRAD_NEW(arena, flags, count);
    for (size_t index = 0; index < count; index++) {
        flags[index] = file->voxels[count + index] != 0;
    }
    return prad_region_from_flags(arena, &patch->grid, &patch->box, flags, region);
}

static prad_status run(char **arguments, prad_error *error) {
    PRAD_SCRATCH(arena);
    const prad_runtime runtime = runtime_of(arguments[3], arguments[2]);
    prad_bytes bytes;
    PRAD_TRY(prad_file_read(&arena, arguments[1], (size_t)1 << 30, &bytes, error));
    input *file = (input *)bytes.data;
    const prad_bank *bank = NULL;
    prad_patch patch;
    prad_region region;
    PRAD_TRY(make_bank(&arena, file, arguments[5], &bank, error));
    PRAD_TRY(make_region(&arena, file, &patch, &region));
    const prad_texts *names = prad_bank_names(bank);
    double *values = NULL;
    const char **reasons = NULL;
    PRAD_NEW(&arena, values, names->count);
    PRAD_NEW(&arena, reasons, names->count);
    double fastest = INFINITY;
    for (size_t left = strtoul(arguments[4], NULL, 10); left > 0; left--) {
        const double start = wall_seconds();
        PRAD_TRY(prad_bank_extract(&runtime, bank, &(prad_scene){.patch = patch, .region = region},
                                   NULL, values, reasons, error));
        fastest = fmin(fastest, wall_seconds() - start);
    }
    printf("%.7f\n", fastest);
    for (size_t index = 0; index < names->count; index++) {
        printf("%s %.17g\n", names->items[index], values[index]);
    }
    return PRAD_OK;
}

int main(int count, char **arguments) {
    prad_error error = {"Usage: texture FILE best|baseline THREADS REPEATS FAMILIES"};
    if (count != 6 || run(arguments, &error) != PRAD_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
