/* An exam's probability map on its own grid. */
#include "workflow/detection/candidates.h"

#include "base/file.h"
#include "base/sort.h"
#include "image/fill.h"
#include "image/resample.h"
#include "io/volume_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_STEM = 80
};

static const char folder_name[] = "maps";

/* The row's patient, exam and scan in characters that are safe anywhere. NULL if memory runs out.
 */
static const char *stem_of(prad_arena *arena, const prad_cohort *cohort, size_t row,
                           bool *is_exact) {
    const prad_column *columns[] = {cohort->patient, cohort->exam, cohort->scan};
    prad_text stem = {.arena = arena};
    *is_exact = true;
    for (size_t index = 0; index < PRAD_COUNT_OF(columns); index++) {
        const char *cell = prad_cell(columns[index], row);
        prad_text_add(&stem, stem.length > 0 && *cell != '\0' ? "_" : "");
        for (; *cell != '\0' && stem.length < LONGEST_STEM; cell++) {
            const bool is_safe = (*cell > 0 && isalnum((unsigned char)*cell)) || *cell == '_' ||
                                 (*cell == '-' && stem.length > 0);
            prad_text_add_bytes(&stem, is_safe ? cell : "_", 1);
            *is_exact &= is_safe;
        }
        *is_exact &= *cell == '\0';
    }
    return prad_arena_status(arena) == PRAD_OK ? prad_text_get(&stem) : NULL;
}

static int compare_stems(const void *shared, size_t first, size_t second) {
    const char *const *stems = shared;
    return strcasecmp(stems[first], stems[second]);
}

static prad_status check_place(prad_job *job, const char *name) {
    const char *path = NULL;
    PRAD_TRY(prad_job_output_path(job, name, &path));
    if (prad_file_exists(path) && !prad_volume_is_ours(path)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: another program made this file, and it would be overwritten. Choose "
                         "another output with -o",
                         path);
    }
    return PRAD_OK;
}

prad_status prad_detection_remove_stale_maps(prad_detection *study) {
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        const char *path = NULL;
        if (study->failures[row] != NULL) {
            PRAD_TRY(prad_job_output_path(study->job, study->exams[row].map_name, &path));
            remove(path);
        }
    }
    return PRAD_OK;
}

/* A stem that was changed, or that another row has in some letter case, is followed by a digest. */
prad_status prad_detection_name_maps(prad_detection *study) {
    prad_job *job = study->job;
    const size_t rows = prad_detection_rows(study);
    PRAD_SCRATCH(scratch);
    const char **stems = NULL;
    bool *is_exact = NULL;
    size_t *order = NULL;
    PRAD_NEW(&scratch, stems, rows);
    PRAD_NEW(&scratch, is_exact, rows);
    for (size_t row = 0; row < rows; row++) {
        PRAD_ASSIGN_OR_RETURN(stems[row], stem_of(&scratch, &study->cohort, row, &is_exact[row]));
    }
    PRAD_TRY(prad_sort_positions(&scratch, rows, compare_stems, stems, &order));
    for (const size_t *row = order + 1; row < order + rows; row++) {
        if (compare_stems(stems, row[-1], *row) == 0) {
            is_exact[row[-1]] = is_exact[*row] = false;
        }
    }
    for (size_t row = 0; row < rows; row++) {
        const char *digest = "";
        if (!is_exact[row]) {
            PRAD_ASSIGN_OR_RETURN(digest,
                                  prad_arena_format(&scratch, ".%016" PRIx64,
                                                    prad_detection_row_key(&study->cohort, row)));
        }
        PRAD_ASSIGN_OR_RETURN(study->exams[row].map_name,
                              prad_arena_format(job->arena, "%s/%s%s_probability.nii.gz",
                                                folder_name, stems[row], digest));
        PRAD_TRY(check_place(job, study->exams[row].map_name));
    }
    const char *folder = NULL;
    PRAD_TRY(prad_job_output_path(job, folder_name, &folder));
    return prad_folder_create(folder, job->error);
}

/* The gland's edge differs a little between two grids, so values first spread beyond it. */
static prad_status carry(prad_arena *arena, const prad_gland *gland, const double *values,
                         prad_interpolation interpolation, const prad_region *target,
                         prad_patch *carried) {
    const int radius = 4;
    const prad_resampling how = {.interpolation = interpolation, .repeats_edge = true};
    const prad_box reach =
        prad_resample_reach(&gland->view.grid, &how, &target->grid, &target->box);
    const prad_box box = prad_box_around(&reach, &gland->view.gland.box);
    prad_patch spread;
    prad_patch filled;
    PRAD_TRY(prad_gland_spread(arena, gland, values, &box, &spread));
    PRAD_TRY(prad_patch_fill(arena, &spread, &box, radius, &filled));
    return prad_patch_resample(arena, &filled, &how, &target->grid, &target->box, carried);
}

static prad_status make_map(prad_arena *arena, const prad_gland *gland,
                            const prad_gland_scores *scores, prad_own_map *map) {
    double *probabilities = NULL;
    double *numbers = NULL;
    PRAD_TRY(prad_gland_probabilities(arena, gland, scores, true, &probabilities));
    PRAD_NEW_UNSET(arena, numbers, gland->count);
    bool any = false;
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        numbers[voxel] = (double)voxel;
        any |= !isnan(probabilities[voxel]);
    }
    if (!any) {
        return PRAD_FAIL(gland->visit->error, PRAD_ERROR_INPUT,
                         "no voxel could be scored. Check that every image covers the gland, and "
                         "give a zones_mask if the model has none for the whole gland");
    }
    const prad_exam_view *view = &gland->view;
    const size_t reference = prad_extraction_reference(&gland->visit->exam->plan->extraction);
    PRAD_TRY(prad_view_gland_on(&view->views[reference], &view->reference_grid, &map->gland,
                                gland->visit->error));
    if (map->gland.count == 0) {
        return PRAD_FAIL(gland->visit->error, PRAD_ERROR_INPUT,
                         "the gland is smaller than a voxel of the image. Check its mask");
    }
    PRAD_TRY(carry(arena, gland, probabilities, PRAD_INTERPOLATE_LINEAR, &map->gland,
                   &map->probability));
    PRAD_TRY(carry(arena, gland, numbers, PRAD_INTERPOLATE_NEAREST, &map->gland, &map->nearest));
    for (size_t offset = 0; offset < prad_box_count(&map->gland.box); offset++) {
        const double nearest = map->nearest.values[offset];
        double *value = &map->probability.values[offset];
        const bool is_scored = !isnan(nearest) && !isnan(probabilities[(size_t)nearest]);
        /* Rounded as the file will hold it, so that a candidate's peak is found there. */
        *value = map->gland.inside[offset] == 0 ? 0 : is_scored ? (double)(float)*value : NAN;
    }
    return PRAD_OK;
}

static prad_status write_map(prad_arena *arena, const prad_gland *gland, const prad_patch *map,
                             const char *path) {
    const prad_volume *reference = gland->view.reference;
    const prad_box whole = prad_grid_box(&reference->grid);
    float *voxels = NULL;
    PRAD_NEW(arena, voxels, prad_box_count(&whole));
    for (size_t offset = 0; offset < prad_box_count(&map->box); offset++) {
        int at[3];
        prad_box_voxel(&map->box, offset, at);
        voxels[prad_box_offset(&whole, at[0], at[1], at[2])] = (float)map->values[offset];
    }
    const prad_volume volume = {.grid = reference->grid,
                                .storage = reference->storage,
                                .frames = 1,
                                .type = PRAD_FLOAT32,
                                .voxels = voxels,
                                .slope = 1};
    return prad_volume_write(path, &volume, gland->visit->error);
}

/* Holding out a patient with much cancer lowers their own model's intercept, so pooled folds would
 * rank cancer too low. Each fold's odds are therefore moved from its prevalence to the cohort's.
 * That prevalence is also where sensitivity plus specificity peaks for a calibrated model. */
static void level_folds(const prad_training_set *set, prad_gland_scores *scores,
                        double *thresholds) {
    for (size_t model = 0; model < PRAD_TERRITORIES; model++) {
        const double prior = set->models[model].fits.scale.prior;
        scores->scales[model].offset += prior - scores->scales[model].prior;
        thresholds[model] = prad_odds_probability(&(prad_odds_scale){.offset = prior}, 0);
    }
}

prad_status prad_detection_map(prad_arena *arena, const prad_detection *study, prad_gland *gland,
                               const prad_gland_scores *scores) {
    prad_gland_scores levelled = *scores;
    double thresholds[PRAD_TERRITORIES];
    for (size_t model = 0; model < PRAD_TERRITORIES; model++) {
        thresholds[model] = study->sets.items->models[model].threshold;
    }
    if (study->saved == NULL) {
        level_folds(study->sets.items, &levelled, thresholds);
    }
    prad_own_map map;
    PRAD_TRY(make_map(arena, gland, &levelled, &map));
    if (study->saved != NULL) {
        const char *path = NULL;
        PRAD_ASSIGN_OR_RETURN(path, prad_path_join(arena, study->job->options->output,
                                                   study->exams[gland->visit->row].map_name));
        PRAD_TRY(write_map(arena, gland, &map.probability, path));
    }
    for (prad_territory zone = 0; zone < PRAD_TERRITORIES; zone++) {
        map.thresholds[zone] = thresholds[prad_model_of_zone(scores, (uint8_t)zone)];
    }
    return prad_detection_find_candidates(study, gland, &map);
}
