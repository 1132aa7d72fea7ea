/* in_memory IMAGE MASK RECIPE REPEATS: the seconds of the fastest prad_extract_image on voxels in
 * memory, and the first feature. */
#include "clock.h"
#include "io/held_image.h"

#include <prostrad/memory.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void take_row(void *first, const prad_row *row) {
    *(double *)first = row->values[0];
}

static prad_status hold(prad_arena *arena, const char *path, prad_image *image, prad_error *error) {
    prad_volume volume;
    PRAD_TRY(prad_image_read(arena, path, &volume, &(prad_texts){0}, error));
    const prad_stated_grid grid = prad_stated_grid_of(&volume.grid, 3);
    *image = prad_held_describe(&grid, volume.type);
    image->name = path;
    image->voxels = volume.voxels;
    return PRAD_OK;
}

static prad_status measure(char **words, prad_prepared **prepared, prad_outcome *outcome) {
    PRAD_SCRATCH(arena);
    prad_image images[2];
    double first = NAN;
    double fastest = INFINITY;
    prad_memory memory = {.image_count = 2, .images = images, .take_row = take_row};
    const prad_options options = {
        .recipe = words[3], .threads = 1, .listener = &first, .memory = &memory};
    PRAD_TRY(hold(&arena, words[1], &images[0], &outcome->error));
    PRAD_TRY(hold(&arena, words[2], &images[1], &outcome->error));
    PRAD_TRY(prad_prepare_extraction(&options, prepared, outcome));
    memory.prepared = *prepared;
    for (long repeat = strtol(words[4], NULL, 10); repeat > 0; repeat--) {
        const double start = wall_seconds();
        PRAD_TRY(prad_extract_image(words[1], words[2], &options, outcome));
        fastest = fmin(fastest, wall_seconds() - start);
    }
    printf("%.9f %.17g\n", fastest, first);
    return PRAD_OK;
}

int main(int count, char **words) {
    prad_prepared *prepared = NULL;
    prad_outcome outcome = {.error.message = "usage: in_memory IMAGE MASK RECIPE REPEATS"};
    const prad_status status = count == 5 ? measure(words, &prepared, &outcome) : PRAD_ERROR_USAGE;
    prad_prepared_free(prepared);
    if (status != PRAD_OK) {
        fprintf(stderr, "%s\n", outcome.error.message);
    }
    return status != PRAD_OK;
}
