#include "workflow/repeatability/model.h"

#include "learn/classes.h"
#include "learn/pipeline.h"
#include "stats/delong.h"
#include "stats/interval.h"

#include <math.h>

typedef struct trial {
    const prad_scan_test *test;
    prad_scan_model *model;
    const prad_runtime *runtime;
    prad_error *error;
    prad_dataset dataset;
    double thresholds[2];
} trial;

static prad_status relabel(prad_arena *arena, trial *own) {
    const prad_integers *grades = &own->model->positive_grades;
    prad_dataset *dataset = &own->dataset;
    bool *positive = NULL;
    PRAD_NEW(arena, positive, dataset->rows);
    for (size_t row = 0; row < dataset->rows; row++) {
        if (dataset->grade == NULL || isnan(dataset->grade[row])) {
            return PRAD_FAIL(own->error, PRAD_ERROR_INPUT, "it needs every lesion's Grade Group");
        }
        for (size_t index = 0; index < grades->count; index++) {
            positive[row] |= dataset->grade[row] == grades->items[index];
        }
    }
    dataset->positive = positive;
    return PRAD_OK;
}

static prad_status require_both_classes(const trial *own, const size_t *rows, size_t count,
                                        size_t step, const char *kind) {
    size_t positives = 0;
    for (size_t index = 0; index < count; index++) {
        positives += own->dataset.positive[rows[index * step]];
    }
    return positives > 0 && positives < count
               ? PRAD_OK
               : PRAD_FAIL(own->error, PRAD_ERROR_INPUT, "the %s lesions are of one class", kind);
}

static prad_status list_features(const trial *own, const prad_pipeline *pipeline, size_t design) {
    prad_scan_model *model = own->model;
    const prad_selection *rows = &own->test->split.training;
    PRAD_SCRATCH(scratch);
    prad_repeats repeats;
    for (size_t input = 0; input < pipeline->input_count; input++) {
        PRAD_TRY(prad_texts_add(&model->arena, &model->features[design],
                                own->dataset.feature_names[pipeline->inputs[input]]));
    }
    PRAD_TRY(prad_repeats_find(&scratch, &own->dataset, rows->items, rows->count, &repeats));
    if (!prad_repeats_suffice(&repeats)) {
        return PRAD_OK;
    }
    PRAD_NEW(&model->arena, model->icc[design], pipeline->input_count);
    return prad_repeats_icc(own->runtime->isa, &repeats, pipeline->inputs, pipeline->input_count,
                            model->icc[design]);
}

static prad_status score(const trial *own, const prad_pipeline *pipeline,
                         const prad_training *whole, size_t repeat) {
    prad_repeats repeats = own->test->repeats;
    repeats.dataset = &own->dataset;
    PRAD_SCRATCH(scratch);
    prad_training rows = *whole;
    PRAD_TRY(prad_training_use_repeat(&scratch, &rows, &repeats, repeat));
    PRAD_NEW(&own->model->arena, own->model->scores[repeat], repeats.lesions);
    double *scores = own->model->scores[repeat];
    PRAD_TRY(prad_pipeline_score(pipeline, own->runtime->isa, &rows, scores, NULL));
    for (size_t lesion = 0; lesion < repeats.lesions; lesion++) {
        if (isnan(scores[lesion])) {
            return PRAD_FAIL(own->error, PRAD_ERROR_INPUT,
                             "a test lesion lacks a feature, and no step fills it in");
        }
    }
    return PRAD_OK;
}

static prad_status fit_and_score(trial *own, const prad_training *whole, size_t index) {
    const prad_design *design = &own->model->designs[index];
    const prad_selection *rows = &own->test->split.training;
    PRAD_SCRATCH(scratch);
    prad_workspace workspace __attribute__((cleanup(prad_workspace_free))) = {0};
    prad_training training = *whole;
    prad_pipeline pipeline;
    training.workspace = &workspace;
    const prad_fit_context context = {
        .runtime = own->runtime,
        .seed = design->seed,
        .grouped = design->validation.grouped,
        /* A copy may lack a feature that no row of the dataset lacks. */
        .is_fold = !own->test->repeats.are_copies,
        .learner = &design->pipeline.items[design->pipeline.count - 1]};
    PRAD_TRY(prad_pipeline_check_data(&design->pipeline, &own->dataset, whole, own->error));
    PRAD_TRY(prad_training_keep_rows(&scratch, &training, rows->items, rows->count));
    PRAD_TRY(
        prad_pipeline_fit(&scratch, &context, &design->pipeline, &training, &pipeline, own->error));
    PRAD_TRY(prad_pipeline_cut_down(&scratch, whole->columns, &pipeline));
    for (size_t repeat = 0; repeat < own->test->scored; repeat++) {
        if (own->model->design_count == 1 || repeat == index) {
            own->thresholds[repeat] = prad_pipeline_threshold(&pipeline);
            PRAD_TRY(score(own, &pipeline, whole, repeat));
        }
    }
    return list_features(own, &pipeline, index);
}

/* The scores of one repeat, or of one after the other. */
typedef struct scored_repeats {
    size_t count;
    size_t *row;
    double *scores;
    bool *positive;
} scored_repeats;

/* Only scores of one model and one site are compared, and patients are resampled. */
static prad_status bootstrap(const trial *own, const scored_repeats *scored, size_t models,
                             prad_estimate *estimate) {
    const prad_design *design = &own->model->designs[0];
    const size_t each = scored->count / models;
    PRAD_SCRATCH(scratch);
    prad_ranking ranking;
    PRAD_TRY(prad_ranking_start(&scratch, scored->count, &ranking));
    for (size_t start = 0; start < scored->count; start += each) {
        PRAD_TRY(prad_ranking_add(
            &ranking, &(prad_scored_rows){each, scored->row + start, scored->scores + start,
                                          own->dataset.positive, own->dataset.site}));
    }
    const prad_bootstrap settings = {.draws = (size_t)design->validation.draws,
                                     .seed = design->seed};
    return prad_ranking_tally(&ranking).pairs > 0
               ? prad_estimate_bootstrap(own->runtime, &ranking, &own->dataset, &settings, estimate)
               : PRAD_OK;
}

static prad_status estimate(const trial *own, size_t first, size_t count, prad_estimate *found) {
    const prad_repeats *repeats = &own->test->repeats;
    PRAD_SCRATCH(scratch);
    scored_repeats scored = {.count = count * repeats->lesions};
    PRAD_NEW(&scratch, scored.row, scored.count);
    PRAD_NEW(&scratch, scored.scores, scored.count);
    PRAD_NEW(&scratch, scored.positive, scored.count);
    for (size_t index = 0; index < scored.count; index++) {
        const size_t repeat = first + index / repeats->lesions;
        const size_t lesion = index % repeats->lesions;
        scored.row[index] = repeats->row[lesion * repeats->count + repeat];
        scored.scores[index] = own->model->scores[repeat][lesion];
        scored.positive[index] = own->model->positive[lesion];
    }
    return own->test->is_published
               ? prad_delong_estimate(scored.scores, scored.positive, scored.count, found)
               : bootstrap(own, &scored, count == 1 ? 1 : own->model->design_count, found);
}

static prad_status measure(const trial *own) {
    const prad_scan_test *test = own->test;
    prad_scan_model *model = own->model;
    const size_t lesions = test->repeats.lesions;
    PRAD_NEW(&model->arena, model->positive, lesions);
    size_t alike = 0;
    for (size_t lesion = 0; lesion < lesions; lesion++) {
        model->positive[lesion] =
            own->dataset.positive[test->repeats.row[lesion * test->repeats.count]];
        alike += test->scored == 2 && (model->scores[0][lesion] > own->thresholds[0]) ==
                                          (model->scores[1][lesion] > own->thresholds[1]);
    }
    model->agreement =
        test->scored == 2 && !isnan(own->thresholds[0]) ? (double)alike / (double)lesions : NAN;
    for (size_t index = 0; index < PRAD_COUNT_OF(model->estimates); index++) {
        model->estimates[index] = (prad_estimate){NAN, NAN, NAN};
    }
    for (size_t repeat = 0; repeat < test->scored; repeat++) {
        PRAD_TRY(estimate(own, repeat, 1, &model->estimates[repeat]));
    }
    return prad_scan_test_pools(test) ? estimate(own, 0, 2, &model->estimates[2]) : PRAD_OK;
}

static prad_status try_model(trial *own) {
    const prad_scan_test *test = own->test;
    const prad_selection *training = &test->split.training;
    PRAD_SCRATCH(scratch);
    prad_training whole;
    PRAD_TRY(prad_study_dataset(&scratch, test->study, &own->model->selection, &own->dataset));
    if (own->model->positive_grades.count > 0) {
        PRAD_TRY(relabel(&scratch, own));
    }
    own->model->positive_rows = prad_count_positives(&own->dataset);
    PRAD_TRY(require_both_classes(own, training->items, training->count, 1, "training"));
    PRAD_TRY(require_both_classes(own, test->repeats.row, test->repeats.lesions,
                                  test->repeats.count, "test"));
    PRAD_TRY(prad_training_of(&scratch, &own->dataset, NULL, &whole));
    for (size_t design = 0; design < own->model->design_count; design++) {
        PRAD_TRY(fit_and_score(own, &whole, design));
    }
    return measure(own);
}

typedef struct model_job {
    const prad_scan_test *test;
    const prad_scan_models *models;
} model_job;

/* A model that does not suit the data leaves a gap in its table, with the cause. */
static prad_status run_model(void *shared, size_t index, const prad_runtime *runtime,
                             prad_error *error) {
    const model_job *job = shared;
    prad_scan_model *model = &job->models->items[index];
    const prad_status status =
        try_model(&(trial){.test = job->test, .model = model, .runtime = runtime, .error = error});
    if (status != PRAD_ERROR_INPUT) {
        return status;
    }
    PRAD_ASSIGN_OR_RETURN(model->problem, prad_arena_format(&model->arena, "%s", error->message));
    return PRAD_OK;
}

prad_status prad_scan_models_run(const prad_scan_test *test, const prad_scan_models *models) {
    prad_job *job = test->study->job;
    const prad_status status =
        prad_parallel_for(&job->runtime, "Comparing models between scans", models->count, run_model,
                          &(model_job){test, models}, job->error);
    for (size_t index = 0; index < models->count; index++) {
        prad_arena_adopt(job->arena, &models->items[index].arena);
    }
    return status;
}
