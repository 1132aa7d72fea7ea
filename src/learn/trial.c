#include "learn/trial.h"

#include "learn/by_patient.h"
#include "num/present.h"

#include <math.h>

prad_fit_context prad_trial_context(const prad_trial *trial, const prad_runtime *runtime) {
    return (prad_fit_context){
        .runtime = runtime,
        .seed = trial->design->seed,
        .grouped = trial->design->validation.grouped,
        .is_fold = true,
        .by_patient = trial->lesions != NULL,
        .learner = &trial->design->pipeline.items[trial->design->pipeline.count - 1],
        /* Shuffles were counted when the true labels were validated. */
        .fits = trial->is_null ? 0 : trial->fits * (1 + trial->design->permutations)};
}

static prad_status divide_steps(prad_arena *arena, const prad_design *design,
                                prad_instances *before, prad_instances *after) {
    const prad_texts *names = &design->validation.before_split;
    PRAD_NEW(arena, before->items, design->pipeline.count);
    PRAD_NEW(arena, after->items, design->pipeline.count);
    for (size_t index = 0; index < design->pipeline.count; index++) {
        const prad_instance *step = &design->pipeline.items[index];
        prad_instances *side = prad_texts_has(names, step->component->name) ? before : after;
        side->items[side->count++] = *step;
    }
    return PRAD_OK;
}

static prad_status follow_rows(prad_arena *arena, prad_trial *trial) {
    const prad_training *whole = &trial->whole;
    prad_dataset *changed = NULL;
    PRAD_NEW(arena, changed, 1);
    *changed = (prad_dataset){.rows = whole->rows,
                              .features = trial->dataset->features,
                              .positive = whole->positive,
                              .patients = trial->dataset->patients,
                              .patient = whole->patient,
                              .sites = whole->sites,
                              .site = whole->site};
    trial->dataset = changed;
    return PRAD_OK;
}

static prad_status start_by_patient(prad_arena *arena, prad_trial *trial, prad_error *error) {
    const prad_dataset *patients = trial->dataset;
    prad_training *lesions = NULL;
    PRAD_TRY(prad_lesions_of_patients(arena, patients, &trial->dataset));
    PRAD_TRY(prad_trial_start(arena, trial, error));
    PRAD_NEW(arena, lesions, 1);
    *lesions = trial->whole;
    trial->lesions = lesions;
    trial->dataset = patients;
    return prad_training_of(arena, patients, NULL, &trial->whole);
}

prad_status prad_trial_start(prad_arena *arena, prad_trial *trial, prad_error *error) {
    if (trial->dataset->lesions != NULL) {
        return start_by_patient(arena, trial, error);
    }
    prad_instances before = {0};
    PRAD_TRY(divide_steps(arena, trial->design, &before, &trial->steps));
    PRAD_TRY(prad_training_of(arena, trial->dataset, NULL, &trial->whole));
    PRAD_TRY(
        prad_pipeline_check_data(&trial->design->pipeline, trial->dataset, &trial->whole, error));
    trial->fits = 1;
    const prad_fit_context context = prad_trial_context(trial, trial->runtime);
    prad_workspace workspace = {0};
    trial->whole.workspace = &workspace;
    prad_status status =
        prad_pipeline_fit(arena, &context, &before, &trial->whole, &trial->before, error);
    status = status == PRAD_OK ? prad_training_rewrite(&trial->whole, NULL, NULL) : status;
    trial->whole.workspace = NULL;
    prad_arena_adopt(arena, &workspace.arena);
    PRAD_TRY(status);
    return trial->whole.origin != NULL ? follow_rows(arena, trial) : PRAD_OK;
}

static prad_status restore_list(prad_arena *arena, const prad_training *whole, size_t rows,
                                double **list) {
    const double *changed = *list;
    if (changed == NULL) {
        return PRAD_OK;
    }
    PRAD_NEW_UNSET(arena, *list, rows);
    prad_fill_missing(*list, rows);
    for (size_t row = 0; row < whole->rows; row++) {
        if (whole->synthetic == NULL || !whole->synthetic[row]) {
            (*list)[whole->origin[row]] = changed[row];
        }
    }
    return PRAD_OK;
}

prad_status prad_trial_restore_rows(prad_arena *arena, const prad_trial *trial, size_t rows,
                                    prad_evaluation *evaluation) {
    double **lists[] = {&evaluation->scores, &evaluation->calls.positive_shares,
                        &evaluation->calls.margins, &evaluation->calls.probabilities};
    for (size_t index = 0; trial->whole.origin != NULL && index < PRAD_COUNT_OF(lists); index++) {
        PRAD_TRY(restore_list(arena, &trial->whole, rows, lists[index]));
    }
    return PRAD_OK;
}
