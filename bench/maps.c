/* maps IMAGE MASK FAMILIES ISA THREADS REPEATS OUT: times every map of some families over a mask in
 * memory, with the mask as the gland. Prints the fastest run in seconds and then the maps' names, and
 * writes their values to OUT as doubles, map after map.
 *
 * FAMILIES is YAML, as in "families: [edges]". */
#include "base/file.h"
#include "clock.h"
#include "codec/yaml.h"
#include "features/bank.h"
#include "io/mask_file.h"
#include "io/volume_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static prad_status make_bank(prad_arena *arena, const char *text, const prad_bank **bank,
                             prad_error *error) {
    const prad_setting table[] = {
        {.name = "families", .type = PRAD_SETTING_COMPONENTS, .registry = prad_families}, {0}};
    prad_value *map = NULL;
    prad_instances families;
    PRAD_TRY(prad_yaml_parse(arena, text, strlen(text), &map, error));
    PRAD_TRY(prad_settings_read(arena, &(prad_component){.settings = table}, map, &families, error));
    return prad_bank_create(arena, &families, &(prad_texture_scale){.grey_high = 1}, bank, error);
}

static prad_status make_scene(prad_arena *arena, const char *image_path, const char *mask_path,
                              prad_scene *scene, prad_error *error) {
    prad_texts notes = {0};
    prad_volume image;
    prad_mask mask;
    PRAD_TRY(prad_image_read(arena, image_path, &image, &notes, error));
    PRAD_TRY(prad_mask_open(arena, mask_path, &mask, &notes, error));
    PRAD_TRY(prad_mask_region(arena, &mask, &image, &scene->region, &notes, error));
    scene->gland = scene->region;
    const prad_box whole = prad_grid_box(&image.grid);
    return prad_volume_patch(arena, &image, 0, &whole, &scene->patch);
}

static prad_status run(char **arguments, prad_error *error) {
    PRAD_SCRATCH(arena);
    const prad_runtime runtime = {.threads = strtoul(arguments[5], NULL, 10),
                                  .isa = strcmp(arguments[4], "best") == 0 ? prad_cpu_best_isa()
                                                                           : PRAD_ISA_BASELINE};
    const prad_bank *bank = NULL;
    prad_scene scene;
    PRAD_TRY(make_bank(&arena, arguments[3], &bank, error));
    PRAD_TRY(make_scene(&arena, arguments[1], arguments[2], &scene, error));
    const prad_texts *names = prad_bank_names(bank);
    const size_t voxels = scene.region.count;
    double *values = NULL;
    prad_map_column *columns = NULL;
    PRAD_NEW(&arena, values, names->count * voxels);
    PRAD_NEW(&arena, columns, names->count);
    for (size_t index = 0; index < names->count; index++) {
        columns[index] = (prad_map_column){.feature = index, .doubles = values + index * voxels};
    }
    double fastest = INFINITY;
    for (size_t left = strtoul(arguments[6], NULL, 10); left > 0; left--) {
        const double start = wall_seconds();
        PRAD_TRY(prad_bank_maps(&runtime, bank, &scene, &scene.region, columns, names->count, error));
        fastest = fmin(fastest, wall_seconds() - start);
    }
    printf("%.7f\n", fastest);
    for (size_t index = 0; index < names->count; index++) {
        printf("%s\n", names->items[index]);
    }
    return prad_file_write(arguments[7], values, names->count * voxels * sizeof *values, error);
}

int main(int count, char **arguments) {
    prad_error error = {"Usage: maps IMAGE MASK FAMILIES best|baseline THREADS REPEATS OUT"};
    if (count != 8 || run(arguments, &error) != PRAD_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
