/* What model.json holds for detection, besides each territory's predictor. */
#include "workflow/detection/study.h"
#include "workflow/model/training_record.h"

#include <string.h>

typedef struct saved_details {
    double threshold;
    double slope;
    double offset;
    double knee;
    double easing;
    prad_texts ranking;
    prad_numbers aucs;
    const char *baseline_image;
    bool baseline_falls;
} saved_details;

static const prad_setting details_table[] = {
    {PRAD_FIELD(saved_details, threshold, NUMBER), .maximum = 1},
    {PRAD_FIELD(saved_details, slope, NUMBER), .fallback = "1", .maximum = 1e12},
    {PRAD_FIELD(saved_details, offset, NUMBER), .fallback = "0", .minimum = -1e12, .maximum = 1e12},
    {PRAD_FIELD(saved_details, knee, NUMBER), .fallback = "0", .minimum = -1e12, .maximum = 1e12},
    {PRAD_FIELD(saved_details, easing, NUMBER), .fallback = "0", .maximum = 1},
    {PRAD_FIELD(saved_details, ranking, TEXTS), .fallback = ""},
    {PRAD_FIELD(saved_details, aucs, NUMBERS), .fallback = "", .maximum = 1},
    {PRAD_FIELD(saved_details, baseline_image, TEXT), .fallback = ""},
    {PRAD_FIELD(saved_details, baseline_falls, FLAG), .fallback = "false"},
    {0},
};

static const prad_component details_layout = {
    .name = "details", .settings = details_table, .size = sizeof(saved_details)};

static prad_status save_part(const prad_detection *study, prad_territory territory,
                             prad_model_part *part) {
    prad_arena *arena = study->job->arena;
    const prad_voxel_model *model = &study->sets.items->models[territory];
    const prad_baseline *baseline = &study->intensities[territory].baseline;
    saved_details details = {.threshold = model->threshold,
                             .slope = model->fits.scale.slope,
                             .offset = model->fits.scale.offset,
                             .knee = model->fits.scale.knee,
                             .easing = model->fits.scale.easing,
                             .baseline_image = baseline->image != NULL ? baseline->image : "",
                             .baseline_falls = baseline->falls};
    PRAD_NEW(arena, details.aucs.items, model->ranking.count);
    for (size_t rank = 0; rank < model->ranking.count; rank++) {
        PRAD_TRY(prad_texts_add(arena, &details.ranking, model->ranking.items[rank].name));
        details.aucs.items[details.aucs.count++] = model->ranking.items[rank].auc;
    }
    *part = (prad_model_part){prad_territory_names[territory], model->fits.whole,
                              prad_settings_write(arena, &details_layout, &details)};
    return prad_arena_status(arena);
}

static prad_status record_exams(const prad_detection *study, const prad_model *model) {
    PRAD_SCRATCH(scratch);
    prad_texts record = {0};
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        /* Only an exam with cancer has a digest, or an AUC. */
        if (prad_exam_is_at(study, row, PRAD_ALL_SITES) && study->exams[row].digest != 0) {
            PRAD_TRY(prad_training_record_add(&scratch, &record, study->exams[row].digest));
        }
    }
    return prad_training_record_write(study->job, model, &record);
}

prad_status prad_detection_write_model(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    const prad_training_set *set = study->sets.items;
    const prad_plan *plan = &set->features.plan;
    prad_model_part parts[PRAD_TERRITORIES];
    prad_model model = {
        .recipe = *study->recipe, .extraction = plan->extraction, .parts.items = parts};
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        if (set->models[territory].fits.whole != NULL) {
            PRAD_TRY(save_part(study, territory, &parts[model.parts.count++]));
        }
    }
    model.training_digest = prad_detection_digest(study);
    PRAD_TRY(prad_arena_status(arena));
    PRAD_TRY(prad_model_write(study->job, &model));
    return record_exams(study, &model);
}

static prad_status load_part(prad_detection *study, const prad_model_part *part) {
    prad_job *job = study->job;
    const size_t territory = prad_texts_find(
        &(prad_texts){PRAD_TERRITORIES, (const char **)prad_territory_names}, part->name);
    if (territory == PRAD_TERRITORIES) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "'%s' is no part of a gland", part->name);
    }
    saved_details details;
    PRAD_TRY(prad_settings_read(job->arena, &details_layout, part->details, &details, job->error));
    const prad_texts *inputs = prad_predictor_inputs(part->predictor);
    prad_voxel_model *model = &study->sets.items->models[territory];
    *model = (prad_voxel_model){
        .fits = {.whole = part->predictor,
                 .scale = {details.slope, details.offset, details.knee, .easing = details.easing}},
        .threshold = details.threshold};
    bool agrees = details.ranking.count == inputs->count && details.aucs.count == inputs->count;
    PRAD_NEW(job->arena, model->ranking.items, inputs->count);
    for (size_t rank = 0; agrees && rank < inputs->count; rank++) {
        agrees = prad_texts_has(inputs, details.ranking.items[rank]);
        model->ranking.items[model->ranking.count++] =
            (prad_ranked_feature){details.ranking.items[rank], details.aucs.items[rank]};
    }
    study->baselines[territory] = (prad_baseline){details.baseline_image, details.baseline_falls};
    return agrees ? PRAD_OK
                  : PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                              "the ranking of %s is not of its inputs", part->name);
}

static prad_status list_inputs(prad_job *job, prad_training_set *set) {
    prad_task_recipe task = {0};
    for (size_t territory = 0; territory < PRAD_TERRITORIES; territory++) {
        const prad_predictor *predictor = set->models[territory].fits.whole;
        const prad_texts *inputs = predictor ? prad_predictor_inputs(predictor) : &(prad_texts){0};
        for (size_t input = 0; input < inputs->count; input++) {
            PRAD_TRY(prad_texts_add(job->arena, &task.features, inputs->items[input]));
        }
    }
    PRAD_TRY(prad_voxel_features_list(job, &task, &set->features));
    for (size_t input = 0; input < task.features.count; input++) {
        const char *name = task.features.items[input];
        if (prad_name_index_find(&set->features.index, name) == set->features.names.count) {
            return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "its images do not give '%s'", name);
        }
    }
    return PRAD_OK;
}

static prad_status call_damaged(prad_job *job, prad_status status) {
    if (status == PRAD_OK || status == PRAD_ERROR_MEMORY) {
        return status;
    }
    const prad_error cause = *job->error;
    return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                     "%s: the model is damaged (%s). Restore the file, or train again",
                     job->inputs[0], cause.message);
}

/* Those that a predictor reads and, where the cohort has it, a baseline's. */
static bool needs_image(const prad_detection *study, const char *image) {
    for (size_t territory = 0; territory < PRAD_TERRITORIES; territory++) {
        const prad_voxel_model *model = &study->sets.items->models[territory];
        const char *baseline = study->baselines[territory].image;
        bool is_needed = baseline != NULL && strcmp(baseline, image) == 0 &&
                         prad_cohort_gives_image(&study->cohort, &study->saved->extraction, image);
        for (size_t rank = 0; rank < model->ranking.count; rank++) {
            is_needed |= prad_feature_is_of_image(model->ranking.items[rank].name, image);
        }
        if (is_needed) {
            return true;
        }
    }
    return false;
}

prad_status prad_detection_load(prad_detection *study) {
    prad_job *job = study->job;
    const prad_extraction *extraction = &study->saved->extraction;
    if (extraction->images.count == 0) {
        return call_damaged(job, PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "it has no images"));
    }
    PRAD_NEW(job->arena, study->sets.items, 1);
    study->sets.count = 1;
    prad_training_set *set = study->sets.items;
    *set = (prad_training_set){.name = "Saved model", .site = PRAD_ALL_SITES};
    for (size_t index = 0; index < study->saved->parts.count; index++) {
        PRAD_TRY(call_damaged(job, load_part(study, &study->saved->parts.items[index])));
    }
    prad_texts images = {0};
    for (size_t index = 0; index < extraction->images.count; index++) {
        prad_image_recipe *image = &extraction->images.items[index];
        /* What the model has come to use, a new cohort cannot do without. */
        image->optional = false;
        if (index == prad_extraction_reference(extraction) || needs_image(study, image->name)) {
            PRAD_TRY(prad_texts_add(job->arena, &images, image->name));
        }
    }
    PRAD_TRY(prad_detection_plan(study, extraction, &images));
    set->features.plan = study->plan;
    return call_damaged(job, list_inputs(job, set));
}
