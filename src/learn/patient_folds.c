#include "learn/patient_folds.h"

#include "learn/units.h"

#include <string.h>

typedef struct fold_run {
    const prad_patient_folds *folds;
    prad_patient_models *models;
    const void **prepared; /* By step. */
    prad_fitted_step
        *fixed;       /* The first steps as fitted on all rows, if they come before the split. */
    size_t *fold;     /* Of each row, or SIZE_MAX if none holds it out. */
    prad_arena *kept; /* Of each fold. */
} fold_run;

static bool holds_out_one(const prad_design *design) {
    return design->validation.method == PRAD_SPLIT_LEAVE_PATIENT_OUT;
}

static bool only_drops_columns(const prad_instance *step) {
    return prad_step_of(step)->apply == NULL;
}

prad_status prad_patient_folds_check(const prad_design *design, prad_error *error) {
    const prad_validation *validation = &design->validation;
    const bool is_one_k_fold = validation->method == PRAD_SPLIT_K_FOLD && validation->repeats == 1;
    if (!(holds_out_one(design) || is_one_k_fold) || !validation->grouped ||
        validation->interval != PRAD_INTERVAL_BOOTSTRAP) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "validation: a patient's voxels are near-copies, so they stay together. "
                         "Set grouped: true, interval: bootstrap, and method: "
                         "leave-one-patient-out or k-fold with repeats: 1");
    }
    for (size_t index = 0; index < design->pipeline.count; index++) {
        const prad_instance *step = &design->pipeline.items[index];
        const char *name = step->component->name;
        if (!prad_step_of(step)->takes_weights) {
            return PRAD_FAIL(
                error, PRAD_ERROR_USAGE,
                "pipeline: '%s' cannot learn from a weighted sample of voxels. Remove it", name);
        }
        const prad_texts *moved = &validation->before_split;
        if (index < moved->count && (!only_drops_columns(step) || !prad_texts_has(moved, name))) {
            return PRAD_FAIL(
                error, PRAD_ERROR_USAGE,
                "validation.before_split: for voxels, list only the filters with which "
                "the pipeline begins");
        }
    }
    return PRAD_OK;
}

/* While steps only drop columns, each sees the sample's own values, so each can be prepared to
 * do without any one patient. */
static prad_status prepare_filters(prad_arena *arena, const prad_runtime *runtime, fold_run *run) {
    const prad_instances *steps = &run->folds->design->pipeline;
    PRAD_NEW(arena, run->prepared, steps->count);
    for (size_t index = 0;
         holds_out_one(run->folds->design) && only_drops_columns(&steps->items[index]); index++) {
        const prad_step *step = prad_step_of(&steps->items[index]);
        if (step->prepare != NULL) {
            PRAD_TRY(step->prepare(arena, runtime, steps->items[index].settings, &run->folds->rows,
                                   &run->prepared[index]));
        }
    }
    return PRAD_OK;
}

static prad_status fit_steps(prad_arena *arena, const fold_run *run, prad_fit_context context,
                             prad_training *training, prad_pipeline *pipeline, prad_error *error) {
    const prad_design *design = run->folds->design;
    const size_t fixed = run->fixed != NULL ? design->validation.before_split.count : 0;
    context.seed = design->seed;
    context.grouped = true;
    *pipeline = (prad_pipeline){.count = design->pipeline.count};
    PRAD_NEW(arena, pipeline->steps, pipeline->count);
    for (size_t index = 0; index < pipeline->count; index++) {
        prad_fitted_step *fitted = &pipeline->steps[index];
        if (index < fixed) {
            *fitted = run->fixed[index];
            PRAD_TRY(fitted->kept != NULL
                         ? prad_training_keep(arena, training, fitted->kept, fitted->kept_count)
                         : PRAD_OK);
            continue;
        }
        prad_pipeline one;
        context.prepared = run->prepared[index];
        PRAD_TRY(prad_pipeline_fit(arena, &context,
                                   &(prad_instances){1, &design->pipeline.items[index]}, training,
                                   &one, error));
        *fitted = one.steps[0];
    }
    return PRAD_OK;
}

static prad_status fit_pipeline(prad_arena *arena, const fold_run *run,
                                const prad_fit_context *context, prad_training training,
                                prad_pipeline *pipeline, prad_error *error) {
    prad_workspace workspace = {0};
    training.workspace = &workspace;
    const prad_status status = fit_steps(arena, run, *context, &training, pipeline, error);
    prad_workspace_free(&workspace);
    return status;
}

/* Through its saved form, which leaves behind all that fitting allocated. */
static prad_status keep_predictor(prad_arena *arena, const prad_patient_folds *folds,
                                  prad_pipeline *pipeline, const prad_predictor **predictor,
                                  prad_error *error) {
    PRAD_SCRATCH(scratch);
    const prad_predictor *fitted = NULL;
    const prad_value *saved = NULL;
    const char **names = NULL;
    PRAD_NEW(&scratch, names, folds->rows.columns);
    for (size_t column = 0; column < folds->rows.columns; column++) {
        names[column] = folds->feature_names[folds->rows.feature[column]];
    }
    PRAD_TRY(prad_pipeline_cut_down(&scratch, folds->rows.columns, pipeline));
    PRAD_TRY(prad_predictor_of(&scratch, &folds->design->pipeline, pipeline, names, &fitted));
    PRAD_ASSIGN_OR_RETURN(saved, prad_predictor_save(&scratch, fitted));
    return prad_predictor_load(arena, saved, predictor, error);
}

static prad_status score_rows(const prad_runtime *runtime, const prad_patient_folds *folds,
                              const prad_training *rows, const prad_predictor *predictor,
                              double *scores) {
    const prad_texts *inputs = prad_predictor_inputs(predictor);
    PRAD_SCRATCH(scratch);
    double *values = NULL;
    PRAD_NEW_UNSET(&scratch, values, inputs->count * rows->rows);
    for (size_t column = 0, input = 0; input < inputs->count; column++) {
        if (strcmp(folds->feature_names[rows->feature[column]], inputs->items[input]) == 0) {
            prad_training_copy_column(rows, column, values + input++ * rows->rows);
        }
    }
    return prad_predictor_apply(runtime, predictor, values, rows->rows, scores);
}

static prad_status fit_whole(prad_arena *arena, prad_arena *scratch, const prad_runtime *runtime,
                             fold_run *run, prad_error *error) {
    const prad_patient_folds *folds = run->folds;
    prad_patient_models *models = run->models;
    prad_pipeline pipeline;
    PRAD_TRY(fit_pipeline(scratch, run, &(prad_fit_context){.runtime = runtime}, folds->rows,
                          &pipeline, error));
    PRAD_NEW(scratch, run->fixed, pipeline.count);
    PRAD_NEW(arena, models->columns_after, pipeline.count);
    size_t columns = folds->rows.columns;
    for (size_t index = 0; index < pipeline.count; index++) {
        run->fixed[index] = pipeline.steps[index];
        columns = run->fixed[index].kept != NULL ? run->fixed[index].kept_count : columns;
        models->columns_after[index] = columns;
    }
    PRAD_TRY(keep_predictor(arena, folds, &pipeline, &models->whole, error));
    PRAD_TRY(score_rows(runtime, folds, &folds->rows, models->whole, folds->scores));
    return prad_odds_scale_fit(runtime, &folds->rows, folds->cases, folds->scores, &models->scale);
}

/* The values, if there are any, of the rows that the fold learns from. */
static prad_status training_part(prad_arena *arena, const fold_run *run, size_t fold,
                                 const double *values, double **part) {
    if (values == NULL) {
        return PRAD_OK;
    }
    PRAD_NEW_UNSET(arena, *part, run->folds->rows.rows);
    for (size_t row = 0, count = 0; row < run->folds->rows.rows; row++) {
        (*part)[count] = values[row];
        count += run->fold[row] != fold;
    }
    return PRAD_OK;
}

static prad_status fit_fold(void *shared, size_t fold, const prad_runtime *runtime,
                            prad_error *error) {
    const fold_run *run = shared;
    const prad_patient_folds *folds = run->folds;
    prad_training training = folds->rows;
    PRAD_SCRATCH(scratch);
    size_t *held = NULL;
    double *scores = NULL;
    double *cases = NULL;
    PRAD_NEW_UNSET(&scratch, held, training.rows);
    const size_t count = prad_rows_of_fold(run->fold, training.rows, fold, held);
    PRAD_TRY(training_part(&scratch, run, fold, folds->scores, &scores));
    PRAD_TRY(training_part(&scratch, run, fold, folds->cases, &cases));
    PRAD_TRY(prad_training_hold_out(&scratch, &training, held, count));
    const prad_fit_context context = {
        .runtime = runtime, .held = held, .held_count = count, .guess = scores};
    prad_pipeline pipeline;
    const prad_predictor *predictor = NULL;
    prad_odds_scale scale;
    PRAD_TRY(fit_pipeline(&scratch, run, &context, training, &pipeline, error));
    PRAD_TRY(keep_predictor(&run->kept[fold], folds, &pipeline, &predictor, error));
    PRAD_TRY(cases != NULL ? score_rows(runtime, folds, &training, predictor, scores) : PRAD_OK);
    PRAD_TRY(prad_odds_scale_fit(runtime, &training, cases, scores, &scale));
    for (const size_t *row = held; row < held + count; row++) {
        run->models->without[folds->rows.patient[*row]] = predictor;
        run->models->scales_without[folds->rows.patient[*row]] = scale;
    }
    return PRAD_OK;
}

static prad_status deal_folds(fold_run *run) {
    const prad_patient_folds *folds = run->folds;
    size_t *count = &run->models->folds;
    PRAD_SCRATCH(scratch);
    prad_units patients;
    PRAD_TRY(prad_units_of(&scratch, &folds->rows, true, &patients));
    if (!holds_out_one(folds->design)) {
        prad_random random = prad_outer_fold_stream(folds->design->seed, 0);
        *count = prad_units_most_folds(&patients, (size_t)folds->design->validation.folds);
        return prad_units_deal(&patients, &folds->rows, *count, &random, run->fold);
    }
    for (const size_t *first = patients.first_row; *first < folds->rows.rows; first++) {
        const size_t fold = folds->wanted[folds->rows.patient[*first]] ? (*count)++ : SIZE_MAX;
        for (size_t row = first[0]; row < first[1]; row++) {
            run->fold[row] = fold;
        }
    }
    return PRAD_OK;
}

static prad_status list_folds(prad_arena *arena, prad_arena *scratch, fold_run *run) {
    const prad_patient_folds *folds = run->folds;
    prad_patient_models *models = run->models;
    PRAD_NEW(arena, models->without, folds->patients);
    PRAD_NEW(arena, models->scales_without, folds->patients);
    PRAD_NEW(scratch, run->fold, folds->rows.rows);
    PRAD_TRY(deal_folds(run));
    PRAD_NEW(scratch, run->kept, models->folds);
    for (size_t patient = 0; patient < folds->patients; patient++) {
        models->without[patient] = models->whole;
        models->scales_without[patient] = models->scale;
    }
    for (size_t row = 0; row < folds->rows.rows; row++) {
        models->without[folds->rows.patient[row]] = NULL;
    }
    return PRAD_OK;
}

prad_status prad_patient_folds_fit(prad_arena *arena, const prad_runtime *runtime,
                                   const prad_patient_folds *folds, prad_patient_models *models,
                                   prad_error *error) {
    PRAD_SCRATCH(scratch);
    *models = (prad_patient_models){0};
    fold_run run = {.folds = folds, .models = models};
    PRAD_TRY(prepare_filters(&scratch, runtime, &run));
    PRAD_TRY(fit_whole(arena, &scratch, runtime, &run, error));
    PRAD_TRY(list_folds(arena, &scratch, &run));
    const prad_status status =
        prad_parallel_for(runtime, folds->stage, models->folds, fit_fold, &run, error);
    for (size_t fold = 0; fold < models->folds; fold++) {
        prad_arena_adopt(arena, &run.kept[fold]);
    }
    return status;
}
