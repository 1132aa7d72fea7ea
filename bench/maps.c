/* maps IMAGE GLAND FAMILIES ISA THREADS REPEATS OUT [LESION]: times every map of some families over
 * the gland in memory, or with LESION every feature of that. Prints the fastest run in seconds and
 * then the names, and writes the values to OUT as doubles, map after map.
 *
 * FAMILIES is YAML, as in "families: [edges]". The masks are on the image's grid. */
#include "allocator.h"
#include "arguments.h"
#include "base/file.h"
#include "clock.h"
#include "features/bank.h"
#include "io/mask_file.h"
#include "io/volume_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static prad_status make_bank(prad_arena *arena, const char *text, const prad_bank **bank,
                             prad_error *error) {
    prad_instances families;
    PRAD_TRY(read_components(arena, text, "families", prad_families, &families, error));
    return prad_bank_create(arena, &families, &(prad_texture_scale){.grey_high = 1}, bank, error);
}

static prad_status read_region(prad_arena *arena, const char *path, prad_region *region,
                               prad_error *error) {
    prad_texts notes = {0};
    prad_mask mask;
    PRAD_TRY(prad_mask_open(arena, path, &mask, &notes, error));
    return prad_mask_region(arena, &mask, NULL, region, &notes, error);
}

static prad_status make_scene(prad_arena *arena, char **arguments, prad_scene *scene,
                              prad_error *error) {
    prad_volume image;
    PRAD_TRY(prad_image_read(arena, arguments[1], &image, &(prad_texts){0}, error));
    PRAD_TRY(read_region(arena, arguments[2], &scene->gland, error));
    PRAD_TRY(read_region(arena, arguments[arguments[8] != NULL ? 8 : 2], &scene->region, error));
    const prad_box whole = prad_grid_box(&image.grid);
    return prad_volume_patch(arena, &image, 0, &whole, &scene->patch);
}

static prad_status run(char **arguments, prad_error *error) {
    PRAD_SCRATCH(arena);
    const prad_runtime runtime = runtime_of(arguments[5], arguments[4]);
    const prad_bank *bank = NULL;
    prad_scene scene = {0};
    PRAD_TRY(make_bank(&arena, arguments[3], &bank, error));
    PRAD_TRY(make_scene(&arena, arguments, &scene, error));
    const prad_texts *names = prad_bank_names(bank);
    const bool is_lesion = arguments[8] != NULL;
    const size_t voxels = is_lesion ? 1 : scene.region.count;
    const char **reasons = NULL;
    double *values = NULL;
    prad_map_column *columns = NULL;
    PRAD_NEW(&arena, values, names->count * voxels);
    PRAD_NEW(&arena, reasons, names->count);
    PRAD_NEW(&arena, columns, names->count);
    for (size_t index = 0; index < names->count; index++) {
        columns[index] = (prad_map_column){.feature = index, .doubles = values + index * voxels};
    }
    double fastest = INFINITY;
    for (size_t left = strtoul(arguments[6], NULL, 10); left > 0; left--) {
        const double start = wall_seconds();
        PRAD_TRY(is_lesion ? prad_bank_extract(&runtime, bank, &scene, NULL, values, reasons, error)
                           : prad_bank_maps(&runtime, bank, &scene, &scene.region, columns,
                                            names->count, error));
        fastest = fmin(fastest, wall_seconds() - start);
    }
    printf("%.7f\n", fastest);
    for (size_t index = 0; index < names->count; index++) {
        printf("%s\n", names->items[index]);
    }
    return prad_file_write(arguments[7], values, names->count * voxels * sizeof *values, error);
}

int main(int count, char **arguments) {
    keep_freed_memory();
    prad_error error = {
        "Usage: maps IMAGE GLAND FAMILIES best|baseline THREADS REPEATS OUT [LESION]"};
    if (count < 8 || count > 9 || run(arguments, &error) != PRAD_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
