/* fit: the parameter maps of one series. */
#include "fit/fit.h"
#include "base/file.h"
#include "base/number.h"
#include "fit/kinetics.h"
#include "io/storage_order.h"
#include "workflow/memory.h"

#include <math.h>
#include <string.h>

static const char kinetic_model[] = "dce";

typedef struct map_writing {
    const prad_volume *series;
    const prad_patch *maps;
    prad_texts paths; /* None if the maps are not written. */
    float **rooms;    /* NULL unless the caller takes them in memory. */
} map_writing;

/* `*model` is NULL for the kinetic maps, which are no fit. */
static prad_status find_model(prad_job *job, const char *name, const prad_signal_model **model) {
    prad_texts names = {0};
    for (const prad_signal_model *const *each = prad_signal_models; *each != NULL; each++) {
        *model = *each;
        if (strcmp((*each)->name, name) == 0) {
            return PRAD_OK;
        }
        PRAD_TRY(prad_texts_add(job->arena, &names, (*each)->name));
    }
    *model = NULL;
    return strcmp(name, kinetic_model) == 0
               ? PRAD_OK
               : PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                           "fit: '%s' is not a model. Choose from %s, %s", name,
                           prad_texts_join(job->arena, &names, names.count), kinetic_model);
}

static prad_status read_series(prad_job *job, const prad_signal_model *model, prad_volume *series,
                               prad_texts *notes) {
    const prad_options *options = job->options;
    const struct {
        const char *option;
        const char *given;
        prad_numbers *values;
        bool applies;
    } axes[] = {
        {"--b-values", options->b_values, &series->b_values,
         model != NULL && model->axis == PRAD_FIT_B_VALUES},
        {"--echo-times", options->echo_times, &series->echo_times_ms,
         model != NULL && model->axis == PRAD_FIT_ECHO_TIMES},
        {"--times", options->times, &series->times_s, model == NULL},
        {"--arrival", options->arrival, NULL, model == NULL},
    };
    size_t own = 0;
    while (!axes[own].applies) {
        own++;
    }
    for (size_t axis = 0; axis < PRAD_COUNT_OF(axes); axis++) {
        if (axes[axis].given != NULL && !axes[axis].applies) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE, "fit %s takes %s, not %s",
                             job->inputs[0], axes[own].option, axes[axis].option);
        }
    }
    PRAD_TRY(prad_job_read_volume(job, job->inputs[1], PRAD_USE_SERIES, series, notes));
    return axes[own].given == NULL ? PRAD_OK
                                   : (model == NULL ? prad_frame_times_read : prad_axis_read)(
                                         job->arena, axes[own].given, axes[own].values, job->error);
}

static prad_status place_mask(prad_job *job, const prad_mask *mask, const prad_volume *series,
                              prad_region *region, prad_texts *notes) {
    PRAD_TRY(prad_mask_region(job->arena, mask, series, region, notes, job->error));
    PRAD_TRY(prad_region_place(job->arena, region, &series->grid, 1, region, notes, job->error));
    if (region->count == 0) {
        return PRAD_FAIL(
            job->error, PRAD_ERROR_INPUT,
            "no voxel of the mask lies on the series. Check that they belong together");
    }
    return PRAD_OK;
}

static prad_status read_mask(prad_job *job, const prad_volume *series, prad_region *region,
                             prad_texts *notes) {
    prad_exam_file *file = NULL;
    PRAD_TRY(prad_job_open_mask(job, job->options->mask, &file));
    PRAD_TRY(prad_texts_add_new(job->arena, notes, &file->notes));
    const prad_status status = place_mask(job, &file->mask, series, region, notes);
    return status == PRAD_OK ? status : PRAD_FAIL_AT(job->error, status, "%s", job->options->mask);
}

static prad_status write_map(void *shared, size_t index,
                             __attribute__((unused)) const prad_runtime *runtime,
                             prad_error *error) {
    const map_writing *work = shared;
    const prad_patch *map = &work->maps[index];
    const size_t count = prad_box_count(&map->box);
    PRAD_SCRATCH(scratch);
    float *voxels = NULL;
    PRAD_NEW_UNSET(&scratch, voxels, count);
    for (size_t voxel = 0; voxel < count; voxel++) {
        voxels[voxel] = (float)map->values[voxel];
    }
    const prad_volume volume = {.grid = map->grid,
                                .storage = work->series->storage,
                                .frames = 1,
                                .type = PRAD_FLOAT32,
                                .voxels = voxels,
                                .slope = 1};
    if (work->rooms != NULL) {
        prad_volume_to_storage(&volume, work->rooms[index]);
    }
    return index < work->paths.count ? prad_volume_write(work->paths.items[index], &volume, error)
                                     : PRAD_OK;
}

/* Sets `*written` to a sentence about them, for a message. */
static prad_status claim_paths(prad_job *job, const prad_texts *maps, prad_texts *paths,
                               const char **written) {
    prad_texts names = {0};
    PRAD_TRY(prad_job_open_folder(job));
    for (size_t index = 0; index < maps->count; index++) {
        const char *path = NULL;
        PRAD_TRY(PRAD_NOTE(job->arena, &names, "%s.nii.gz", maps->items[index]));
        PRAD_TRY(prad_job_output_path(job, names.items[index], &path));
        PRAD_TRY(prad_texts_add(job->arena, paths, path));
        /* Exams often keep the scanner's own adc.nii.gz beside the series. */
        if (prad_file_exists(path) && !prad_volume_is_ours(path)) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "%s: another program made this file, and it would be overwritten. "
                             "Choose another output with -o",
                             path);
        }
    }
    PRAD_ASSIGN_OR_RETURN(*written,
                          prad_arena_format(job->arena, ". Wrote %s in %s",
                                            prad_texts_join(job->arena, &names, names.count),
                                            job->options->output));
    return PRAD_OK;
}

static prad_status write_maps(prad_job *job, const prad_volume *series, const prad_patch *maps,
                              const char *const *map_names, size_t count, const char **written) {
    map_writing work = {.series = series, .maps = maps};
    const prad_texts names = {count, (const char **)map_names};
    *written = "";
    PRAD_TRY(prad_job_writes_maps(job) ? claim_paths(job, &names, &work.paths, written) : PRAD_OK);
    PRAD_TRY(prad_job_rooms_for_maps(job, series, &names, &work.rooms));
    return prad_parallel_for(&job->runtime, NULL, count, write_map, &work, job->error);
}

/* The region is empty if all voxels are wanted. */
static prad_status fit_signal(prad_job *job, const prad_signal_model *model,
                              const prad_volume *series, const prad_region *region) {
    const prad_box whole = prad_grid_box(&series->grid);
    prad_fitted fitted;
    const char *written = NULL;
    const prad_status status =
        prad_fit_series(job->arena, &job->runtime, model, series, &whole,
                        region->count > 0 ? region : NULL, &fitted, job->error);
    if (status != PRAD_OK) {
        return PRAD_FAIL_AT(job->error, status, "%s", job->inputs[1]);
    }
    PRAD_TRY(write_maps(job, series, fitted.maps, model->maps, model->map_count, &written));
    return PRAD_TELL(
        job, RESULT, "Fitted %zu of %zu voxels%s%s", fitted.voxels - fitted.failures, fitted.voxels,
        fitted.failures > 0 ? "; the rest have no usable signal and are 0" : "", written);
}

static void clear_outside(const prad_region *region, prad_patch *map) {
    double *value = map->values;
    for (int z = 0; z < map->box.size[2]; z++) {
        for (int y = 0; y < map->box.size[1]; y++) {
            for (int x = 0; x < map->box.size[0]; x++, value++) {
                *value = prad_region_contains(region, x, y, z) ? *value : 0;
            }
        }
    }
}

static prad_status map_kinetics(prad_job *job, const prad_volume *series,
                                const prad_region *region) {
    const char *typed = job->options->arrival;
    double given_s = 0;
    if (typed != NULL &&
        !(prad_number_parse(typed, strlen(typed), &given_s) && isfinite(given_s))) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--arrival: '%s' is not a number. Give the time in seconds", typed);
    }
    size_t arrival = 0;
    PRAD_TRY(prad_blame(job->inputs[1],
                        prad_kinetics_arrival(series, &(prad_numbers){typed != NULL, &given_s},
                                              region, &arrival, job->error),
                        job->error));
    const prad_box whole = prad_grid_box(&series->grid);
    prad_patch maps[PRAD_KINETIC_MAPS];
    const char *written = NULL;
    PRAD_TRY(
        prad_kinetics_map(job->arena, &job->runtime, series, arrival, &whole, maps, job->error));
    for (int map = 0; region->count > 0 && map < PRAD_KINETIC_MAPS; map++) {
        clear_outside(region, &maps[map]);
    }
    PRAD_TRY(write_maps(job, series, maps, prad_kinetic_names, PRAD_KINETIC_MAPS, &written));
    return PRAD_TELL(job, RESULT, "The contrast arrives at %.1f s, in frame %zu of %zu (%s)%s",
                     series->times_s.items[arrival], arrival + 1, series->frames,
                     typed != NULL       ? "by --arrival"
                     : region->count > 0 ? "by the mask's mean curve"
                                         : "by the mean curve of the image's middle",
                     written);
}

static prad_status fit(prad_job *job) {
    const prad_signal_model *model = NULL;
    prad_volume series;
    prad_region region = {0};
    prad_texts notes = {0};
    PRAD_TRY(find_model(job, job->inputs[0], &model));
    PRAD_TRY(read_series(job, model, &series, &notes));
    if (job->options->mask != NULL) {
        PRAD_TRY(read_mask(job, &series, &region, &notes));
    }
    PRAD_TRY(prad_job_tell_notes(job, &notes));
    return model != NULL ? fit_signal(job, model, &series, &region)
                         : map_kinetics(job, &series, &region);
}

prad_status prad_fit(const char *model, const char *series, const prad_options *options,
                     prad_outcome *outcome) {
    return prad_job_perform(fit, model, series, options, outcome);
}
