/* fit MODEL SERIES AXIS MASK FOLDER THREADS [baseline]: fits the masked voxels of a series that is
 * in memory, prints the least of several times in seconds, and saves the maps in the folder. */
#include "fit/fit.h"
#include "arguments.h"
#include "base/file.h"
#include "clock.h"
#include "image/outline.h"
#include "io/volume_file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    REPEATS = 9
};

static prad_status load(prad_arena *arena, char **paths, prad_volume *series, prad_region *region,
                        prad_error *error) {
    prad_texts notes = {0};
    prad_volume mask;
    prad_labels labels;
    PRAD_TRY(prad_volume_read(arena, &(prad_texts){1, (const char *[]){paths[0]}}, PRAD_USE_SERIES,
                              series, &notes, error));
    PRAD_TRY(prad_axis_read(arena, paths[1], &series->b_values, error));
    series->echo_times_ms = series->b_values;
    PRAD_TRY(prad_image_read(arena, paths[2], &mask, &notes, error));
    PRAD_TRY(prad_labels_find(arena, &mask, &labels, error));
    PRAD_TRY(prad_labels_region(arena, &labels, NAN, region, error));
    return prad_region_place(arena, region, &series->grid, 0, region, &notes, error);
}

static prad_status save(prad_arena *arena, const char *folder, const prad_signal_model *model,
                        const prad_volume *series, const prad_fitted *fitted, prad_error *error) {
    for (size_t map = 0; map < model->map_count; map++) {
        const prad_volume volume = {.grid = series->grid,
                                    .storage = series->storage,
                                    .frames = 1,
                                    .type = PRAD_FLOAT64,
                                    .voxels = fitted->maps[map].values,
                                    .slope = 1};
        const char *path = NULL;
        PRAD_ASSIGN_OR_RETURN(path,
                              prad_arena_format(arena, "%s/%s.nii", folder, model->maps[map]));
        PRAD_TRY(prad_volume_write(path, &volume, error));
    }
    return PRAD_OK;
}

static prad_status time_fit(const prad_signal_model *model, const prad_runtime *runtime,
                            char **paths, prad_error *error) {
    PRAD_SCRATCH(arena);
    PRAD_SCRATCH(maps);
    prad_volume series;
    prad_region region;
    prad_fitted fitted;
    PRAD_TRY(load(&arena, paths, &series, &region, error));
    const prad_box whole = prad_grid_box(&series.grid);
    double least = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        prad_arena_free(&maps);
        const double start = wall_seconds();
        PRAD_TRY(prad_fit_series(&maps, runtime, model, &series, &whole, &region, &fitted, error));
        least = fmin(least, wall_seconds() - start);
    }
    printf("%.6f\n", least);
    return save(&arena, paths[3], model, &series, &fitted, error);
}

int main(int count, char **arguments) {
    prad_error error = {"Usage: fit MODEL SERIES AXIS MASK FOLDER THREADS [baseline]"};
    for (size_t index = 0; count >= 7 && prad_signal_models[index] != NULL; index++) {
        const prad_runtime runtime = runtime_of(arguments[6], arguments[7]);
        if (strcmp(prad_signal_models[index]->name, arguments[1]) == 0 &&
            time_fit(prad_signal_models[index], &runtime, arguments + 2, &error) == PRAD_OK) {
            return 0;
        }
    }
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
