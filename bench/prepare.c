/* Times one step of preparation in memory, and prints its seconds on the first line.
 *   prepare rigid|affine T2W GLAND MOVING   then prints the transform's rows, and the verdict
 *   prepare bias IMAGE GLAND OUTPUT         writes the corrected image as raw doubles
 *   prepare resample IMAGE ONTO OUTPUT      writes it so on the other's grid */
#include "base/file.h"
#include "clock.h"
#include "image/resample.h"
#include "io/mask_file.h"
#include "io/volume_file.h"
#include "prep/bias.h"
#include "prep/registration.h"

#include <stdio.h>
#include <string.h>

static prad_status read_image(prad_arena *arena, const char *path, prad_volume *image,
                              prad_error *error) {
    return prad_image_read(arena, path, image, &(prad_texts){0}, error);
}

static prad_status read_gland(prad_arena *arena, const char *path, const prad_volume *image,
                              prad_region *gland, prad_error *error) {
    prad_mask mask;
    prad_texts notes = {0};
    PRAD_TRY(prad_mask_open(arena, path, &mask, &notes, error));
    PRAD_TRY(prad_mask_region(arena, &mask, image, gland, &notes, error));
    return prad_region_resample(arena, gland, NULL, &image->grid, gland);
}

static prad_status finish(double start, const char *path, const prad_patch *patch,
                          prad_error *error) {
    printf("%.7f\n", wall_seconds() - start);
    return prad_file_write(path, patch->values, prad_box_count(&patch->box) * sizeof(double),
                           error);
}

static prad_status align(prad_arena *arena, const prad_volume *fixed, char **arguments,
                         prad_error *error) {
    prad_region gland;
    prad_volume moving;
    PRAD_TRY(read_gland(arena, arguments[3], fixed, &gland, error));
    PRAD_TRY(read_image(arena, arguments[4], &moving, error));
    const double start = wall_seconds();
    prad_alignment found;
    PRAD_TRY(prad_register(&(prad_image_pair){fixed, .gland = gland.box, .moving = &moving},
                           *arguments[1] == 'r' ? PRAD_REGISTER_RIGID : PRAD_REGISTER_AFFINE,
                           &found));
    printf("%.7f\n", wall_seconds() - start);
    for (int term = 0; term < 12; term++) {
        printf("%.17g ", found.transform.rows[term / 4][term % 4]);
    }
    printf("\n%.4f to %.4f nats, %.2f mm: %s\n", found.information_before, found.information_after,
           found.shift_mm, found.rejection != NULL ? found.rejection : "accepted");
    return PRAD_OK;
}

static prad_status correct(prad_arena *arena, const prad_volume *image, char **arguments,
                           prad_error *error) {
    prad_region gland;
    PRAD_TRY(read_gland(arena, arguments[3], image, &gland, error));
    const double start = wall_seconds();
    const prad_box whole = prad_grid_box(&image->grid);
    prad_bias_field field;
    prad_patch patch;
    PRAD_TRY(prad_bias_estimate(image, &gland.box, &field, error));
    PRAD_TRY(prad_volume_patch(arena, image, 0, &whole, &patch));
    PRAD_TRY(prad_bias_remove(&field, &patch));
    return finish(start, arguments[4], &patch, error);
}

static prad_status resample(prad_arena *arena, const prad_volume *image, char **arguments,
                            prad_error *error) {
    prad_volume onto;
    PRAD_TRY(read_image(arena, arguments[3], &onto, error));
    const double start = wall_seconds();
    const prad_box whole = prad_grid_box(&onto.grid);
    const prad_resampling how = {.isa = prad_cpu_best_isa()};
    const prad_box reach = prad_resample_reach(&image->grid, &how, &onto.grid, &whole);
    prad_patch patch;
    PRAD_TRY(prad_volume_patch(arena, image, 0, &reach, &patch));
    PRAD_TRY(prad_patch_resample(arena, &patch, &how, &onto.grid, &whole, &patch));
    return finish(start, arguments[4], &patch, error);
}

static prad_status run(char **arguments, prad_error *error) {
    PRAD_SCRATCH(arena);
    prad_volume image;
    PRAD_TRY(read_image(&arena, arguments[2], &image, error));
    return (strcmp(arguments[1], "bias") == 0       ? correct
            : strcmp(arguments[1], "resample") == 0 ? resample
                                                    : align)(&arena, &image, arguments, error);
}

int main(int count, char **arguments) {
    prad_error error = {"Usage: prepare rigid|affine|bias|resample IMAGE PATH PATH"};
    if (count != 5 || run(arguments, &error) != PRAD_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
