/* The features of one region: what is wanted, shared out by part. */
#include "features/extraction.h"

#include "kernels/median.h"

#include <math.h>
#include <string.h>

static prad_observations observe(prad_numbers values, const prad_summary *summary) {
    bool is_finite = true;
    for (size_t index = 0; index < values.count; index++) {
        is_finite &= isfinite(values.items[index]) != 0;
    }
    return prad_observe(values.items, is_finite ? values.count : 0, &summary->conventions);
}

void prad_summarise_map(const prad_region_extraction *extraction, const prad_bank_part *part,
                        size_t first, prad_isa isa, prad_numbers region, prad_numbers around,
                        bool has_gland) {
    const size_t *positions = part->features.items + first;
    const prad_summary *summary = extraction->stage.bank->features[*positions].summary;
    if (summary == NULL) {
        extraction->values[*positions] =
            prad_median_kernels_for(isa)->median(region.items, region.count);
        return;
    }
    prad_map_values map = {observe(region, summary), observe(around, summary), has_gland};
    for (size_t measure = 0; measure < summary->count; measure++) {
        const size_t feature = positions[measure];
        if (prad_survey_wants(&extraction->region, feature)) {
            extraction->values[feature] =
                prad_summary_measure(summary, measure, &map, &extraction->reasons[feature]);
        }
    }
}

/* With room after it for the median. An empty list becomes one 0. */
static prad_status copy_values(prad_arena *arena, const prad_numbers *values, prad_numbers *copy) {
    copy->count = values->count > 0 ? values->count : 1;
    PRAD_NEW_UNSET(arena, copy->items, copy->count + PRAD_MOST_LANES);
    memcpy(copy->items, values->count > 0 ? values->items : &(double){0},
           copy->count * sizeof *copy->items);
    return PRAD_OK;
}

prad_status prad_deliver_values(const prad_region_job *job, size_t output,
                                const prad_numbers *region, const prad_numbers *gland) {
    const prad_region_extraction *extraction = job->taker->extraction;
    const prad_bank_part *part = job->taker->part;
    for (size_t index = 0; index < part->features.count && job->wanted[output]; index++) {
        const prad_feature *feature =
            &extraction->stage.bank->features[part->features.items[index]];
        if (feature->output == output && feature->measure == 0) {
            PRAD_SCRATCH(scratch);
            prad_numbers own;
            prad_numbers around = {0};
            PRAD_TRY(copy_values(&scratch, region, &own));
            if (gland != NULL && job->wanted_in_gland[output]) {
                PRAD_TRY(copy_values(&scratch, gland, &around));
            }
            prad_summarise_map(extraction, part, index, job->isa, own, around, gland != NULL);
        }
    }
    return PRAD_OK;
}

prad_status prad_deliver_map(const prad_region_job *job, size_t output, const prad_scene *map) {
    if (job->taker->take_image != NULL) {
        return job->taker->take_image(job->taker, output, &map->patch);
    }
    PRAD_SCRATCH(scratch);
    prad_numbers region;
    prad_numbers gland = {0};
    const bool has_gland = job->gland->count > 0;
    PRAD_TRY(prad_region_values(&scratch, &map->region, &map->patch, &region));
    if (has_gland && job->wanted_in_gland[output]) {
        PRAD_TRY(prad_region_values(&scratch, &map->gland, &map->patch, &gland));
    }
    return prad_deliver_values(job, output, &region, has_gland ? &gland : NULL);
}

static prad_status wanted_outputs(prad_arena *arena, const prad_bank *bank,
                                  const prad_bank_part *part, const prad_survey *survey,
                                  const bool **outputs) {
    bool *wanted = NULL;
    PRAD_NEW(arena, wanted, part->outline.output_count);
    for (size_t index = 0; index < part->features.count; index++) {
        const size_t feature = part->features.items[index];
        wanted[bank->features[feature].output] |= prad_survey_wants(survey, feature);
    }
    *outputs = wanted;
    return PRAD_OK;
}

static prad_status extract_whole(const prad_region_extraction *extraction,
                                 const prad_bank_part *part, const prad_runtime *runtime,
                                 prad_error *error) {
    PRAD_SCRATCH(scratch);
    const prad_bank *bank = extraction->stage.bank;
    const prad_map_taker taker = {.extraction = extraction, .part = part};
    prad_region_job job = {.scratch = &scratch,
                           .isa = runtime->isa,
                           .runtime = runtime,
                           .region = &extraction->region.voxels,
                           .gland = &extraction->gland,
                           .taker = &taker,
                           .error = error};
    PRAD_TRY(wanted_outputs(&scratch, bank, part, &extraction->region, &job.wanted));
    PRAD_TRY(wanted_outputs(&scratch, bank, part, &extraction->around, &job.wanted_in_gland));
    PRAD_TRY(prad_stage_compute_region(&extraction->stage, part, &job));
    for (size_t index = 0; index < part->features.count; index++) {
        const size_t feature = part->features.items[index];
        const size_t output = bank->features[feature].output;
        if (prad_survey_wants(&extraction->region, feature) &&
            (!part->outline.makes_maps || job.reasons[output] != NULL)) {
            extraction->values[feature] = job.values[output];
            extraction->reasons[feature] = job.reasons[output];
        }
    }
    return PRAD_OK;
}

static prad_status extract_part(void *shared, size_t number, const prad_runtime *runtime,
                                prad_error *error) {
    const prad_region_extraction *extraction = shared;
    const prad_bank_part *part = &extraction->stage.bank->parts.items[number];
    for (size_t index = 0; index < part->features.count; index++) {
        if (prad_survey_wants(&extraction->region, part->features.items[index])) {
            return part->family->compute_slice != NULL
                       ? prad_local_extract(extraction, part, runtime->isa, error)
                       : extract_whole(extraction, part, runtime, error);
        }
    }
    return PRAD_OK;
}

/* With no gland, only the range of a summary's bins is taken around the region. */
static prad_status survey_around(prad_arena *arena, prad_region_extraction *extraction) {
    const prad_stage *stage = &extraction->stage;
    const bool has_gland = stage->scene.gland.count > 0;
    bool *wanted = NULL;
    bool wants_any = false;
    PRAD_NEW(arena, wanted, stage->bank->names.count);
    for (size_t index = 0; index < stage->bank->names.count; index++) {
        const prad_feature *feature = &stage->bank->features[index];
        const prad_summary *summary = feature->summary;
        wanted[index] =
            summary != NULL && prad_survey_wants(&extraction->region, index) &&
            prad_summary_reads_gland(summary, feature->measure) &&
            (has_gland || summary->measures[feature->measure].comparison == PRAD_IN_REGION);
        wants_any |= wanted[index];
    }
    prad_survey *around = &extraction->around;
    around->wanted = wanted;
    if (has_gland) {
        PRAD_TRY(
            prad_region_finite(arena, &stage->scene.gland, stage->original, &extraction->gland));
        around->voxels = extraction->gland;
    } else if (wants_any) {
        const prad_box box = prad_whole_slices(&stage->original->grid, &stage->scene.region.box);
        prad_region slices;
        PRAD_TRY(prad_region_of_box(arena, &stage->original->grid, &box, &slices));
        PRAD_TRY(prad_region_finite(arena, &slices, stage->original, &around->voxels));
    }
    return prad_survey_prepare(arena, stage, around);
}

prad_status prad_bank_extract(const prad_runtime *runtime, const prad_bank *bank,
                              const prad_scene *scene, const bool *wanted, double *values,
                              const char **reasons, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_region_extraction extraction = {
        .region.wanted = wanted, .values = values, .reasons = reasons};
    for (size_t index = 0; index < bank->names.count; index++) {
        values[index] = NAN;
        reasons[index] = NULL;
    }
    const char *fallback = "the region is empty";
    if (scene->region.count > 0) {
        PRAD_TRY(
            prad_stage_set(&scratch, bank, scene, &scene->region.box, &extraction.stage, error));
        PRAD_TRY(prad_region_finite(&scratch, scene->kept != NULL ? scene->kept : &scene->region,
                                    &scene->patch, &extraction.region.voxels));
        fallback = scene->kept != NULL ? "re-segmentation keeps no voxel of the region"
                                       : "no voxel of the region has a finite value";
    }
    if (extraction.region.voxels.count > 0) {
        PRAD_TRY(prad_survey_prepare(&scratch, &extraction.stage, &extraction.region));
        PRAD_TRY(survey_around(&scratch, &extraction));
        PRAD_TRY(
            prad_parallel_for(runtime, NULL, bank->parts.count, extract_part, &extraction, error));
        fallback = "the image's values are too large to compute this feature";
    }
    for (size_t index = 0; index < bank->names.count; index++) {
        if (prad_survey_wants(&extraction.region, index) &&
            (reasons[index] != NULL || !isfinite(values[index]))) {
            values[index] = NAN;
            reasons[index] = reasons[index] != NULL ? reasons[index] : fallback;
        }
    }
    return PRAD_OK;
}
