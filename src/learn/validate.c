#include "learn/validate.h"

#include "learn/classes.h"
#include "learn/findings.h"
#include "learn/parts.h"
#include "learn/repeated_folds.h"
#include "num/present.h"

enum {
    MOST_SECONDARY = 3
};

static prad_splitter *const splitters[] = {
    [PRAD_SPLIT_LEAVE_PAIR_OUT] = prad_leave_pair_out,
    [PRAD_SPLIT_K_FOLD] = prad_k_fold,
    [PRAD_SPLIT_HOLD_OUT] = prad_hold_out,
    [PRAD_SPLIT_MARGIN] = prad_margin_split,
};

static prad_status start(const prad_dataset *dataset, size_t fewest_in_a_class,
                         prad_evaluation *evaluation, prad_error *error) {
    *evaluation = (prad_evaluation){.name = evaluation->name,
                                    .protocol = evaluation->protocol,
                                    .rows = dataset->rows,
                                    .positives = prad_count_positives(dataset),
                                    .patients = dataset->patients,
                                    .features = dataset->features};
    PRAD_TRY(prad_check_classes(dataset, fewest_in_a_class, error));
    return prad_check_sites(dataset, error);
}

static prad_split_method method_of(const prad_trial *trial) {
    const prad_validation *validation = &trial->design->validation;
    return validation->method == PRAD_SPLIT_LEAVE_PAIR_OUT &&
                   trial->dataset->rows > (size_t)validation->pair_limit
               ? PRAD_SPLIT_K_FOLD
               : validation->method;
}

static bool needs_reference(const prad_validation *validation) {
    return validation->interval == PRAD_INTERVAL_BOOTSTRAP ||
           validation->interval == PRAD_INTERVAL_LEDELL;
}

static bool is_own_reference(const prad_trial *trial) {
    const prad_validation *validation = &trial->design->validation;
    if (prad_has_one_model(validation)) {
        return true;
    }
    return method_of(trial) == PRAD_SPLIT_K_FOLD &&
           ((validation->reference == PRAD_REFERENCE_OWN && validation->repeats > 1) ||
            (validation->folds == PRAD_REFERENCE_FOLDS &&
             validation->repeats == PRAD_REFERENCE_REPEATS));
}

/* Near enough to judge the size of a job by. */
static size_t count_fits(const prad_trial *trial, const prad_units *units) {
    const prad_validation *validation = &trial->design->validation;
    const prad_split_method method = method_of(trial);
    const size_t own = method == PRAD_SPLIT_LEAVE_PAIR_OUT ? units->count * (units->count - 1) / 2
                       : method == PRAD_SPLIT_K_FOLD
                           ? (size_t)validation->folds * (size_t)validation->repeats
                       : method == PRAD_SPLIT_HOLD_OUT ? (size_t)validation->repeats
                                                       : 1;
    const size_t reference = needs_reference(validation) && !is_own_reference(trial)
                                 ? (size_t)PRAD_REFERENCE_FOLDS * PRAD_REFERENCE_REPEATS
                                 : 0;
    /* Shuffles have no reference. */
    return own + reference / (1 + trial->design->permutations);
}

static prad_status run_reference(const prad_trial *trial, const prad_units *units,
                                 prad_fold_findings *found, prad_error *error) {
    if (is_own_reference(trial)) {
        found->reference = found->own;
        if (method_of(trial) == PRAD_SPLIT_K_FOLD &&
            prad_repeated_folds_are_calls(&found->own.split)) {
            found->repeats_of_calls = found->own.split.repeats;
        }
    } else {
        prad_design design = *trial->design;
        design.validation.folds = PRAD_REFERENCE_FOLDS;
        design.validation.repeats = PRAD_REFERENCE_REPEATS;
        prad_trial reference = *trial;
        reference.design = &design;
        /* Beside leave-pair-out it is too short to need a progress report. */
        reference.stage = method_of(trial) == PRAD_SPLIT_LEAVE_PAIR_OUT ? NULL : trial->stage;
        prad_evaluation unused = {0};
        found->reference.arena = found->own.arena;
        PRAD_TRY(
            prad_k_fold(found->own.arena, &reference, units, &found->reference, &unused, error));
    }
    found->has_reference = true;
    found->disagreement =
        prad_has_one_model(&trial->design->validation)
            ? 0
            : prad_repeated_folds_disagreement(&found->reference.split, trial->dataset);
    return PRAD_OK;
}

static prad_status split_and_score(prad_arena *arena, prad_trial *trial, prad_units *units,
                                   prad_fold_findings *found, prad_evaluation *evaluation,
                                   prad_error *error) {
    const prad_validation *validation = &trial->design->validation;
    if (validation->method == PRAD_SPLIT_LEAVE_PATIENT_OUT) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "validation.method: leave-one-patient-out is for voxels, as it would "
                         "compare lesions' scores from different models. Use leave-pair-out");
    }
    PRAD_TRY(prad_trial_start(found->own.arena, trial, error));
    if (method_of(trial) != validation->method) {
        PRAD_TRY(PRAD_NOTE(arena, &evaluation->notes,
                           "Leave-pair-out grows with the square of the cohort. The %zu rows are "
                           "more than its limit of %d (validation.pair_limit), so repeated "
                           "%sk-fold cross-validation replaced it.",
                           trial->dataset->rows, validation->pair_limit,
                           validation->grouped ? "grouped " : ""));
    }
    PRAD_TRY(prad_units_of(found->own.arena, &trial->whole, validation->grouped, units));
    trial->fits = count_fits(trial, units);
    found->interval = validation->interval;
    return splitters[method_of(trial)](arena, trial, units, &found->own, evaluation, error);
}

static prad_status describe_early_steps(prad_arena *arena, const prad_trial *trial,
                                        prad_evaluation *evaluation) {
    for (size_t step = 0; step < trial->before.count; step++) {
        const char *departure = trial->before.steps[step].departure;
        if (departure != NULL) {
            PRAD_TRY(PRAD_NOTE(arena, &evaluation->notes, "Before the split, %s.", departure));
        }
    }
    const prad_texts *names = &trial->design->validation.before_split;
    return names->count == 0 ? PRAD_OK
                             : PRAD_NOTE(arena, &evaluation->methods,
                                         "These steps were instead fitted once, on all rows: %s.",
                                         prad_texts_join(arena, names, SIZE_MAX));
}

prad_status prad_validate(prad_arena *arena, const prad_runtime *runtime, const char *stage,
                          const prad_design *design, const prad_dataset *dataset,
                          prad_evaluation *evaluation, prad_error *error) {
    PRAD_TRY(prad_design_check(design, error));
    PRAD_TRY(start(dataset, PRAD_FEWEST_PATIENTS_IN_A_CLASS, evaluation, error));
    PRAD_SCRATCH(scratch);
    prad_trial trial = {.runtime = runtime, .stage = stage, .design = design, .dataset = dataset};
    prad_units units;
    prad_fold_findings found = {.own = {.arena = &scratch}};
    PRAD_TRY(split_and_score(arena, &trial, &units, &found, evaluation, error));
    if (prad_ranking_tally(&found.own.by_model.within_site).pairs == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "no fold holds a positive and a negative row of one site, as %zu rows are "
                         "spread over %zu sites. Merge small sites, or use fewer folds",
                         evaluation->rows, dataset->sites);
    }
    if (needs_reference(&design->validation)) {
        PRAD_TRY(run_reference(&trial, &units, &found, error));
    }
    PRAD_TRY(describe_early_steps(arena, &trial, evaluation));
    if (found.own.first.scores != NULL) {
        PRAD_TRY(prad_describe_parts(arena, &trial, &found.own.first, evaluation));
    }
    PRAD_TRY(prad_summarise(arena, &trial, &found, evaluation));
    return prad_trial_restore_rows(arena, &trial, dataset->rows, evaluation);
}

prad_status prad_validate_shuffled(const prad_runtime *runtime, const prad_design *design,
                                   const prad_dataset *dataset, double *auc, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_evaluation evaluation = {0};
    prad_trial trial = {.runtime = runtime, .design = design, .dataset = dataset, .is_null = true};
    prad_units units;
    prad_fold_findings found = {.own = {.arena = &scratch}};
    PRAD_TRY(split_and_score(&scratch, &trial, &units, &found, &evaluation, error));
    *auc = prad_headline_auc(&design->validation, &found, &evaluation.fold_aucs);
    return PRAD_OK;
}

prad_status prad_validate_external(prad_arena *arena, const prad_runtime *runtime,
                                   const prad_design *design, const prad_dataset *dataset,
                                   const double *scores, prad_evaluation *evaluation,
                                   prad_error *error) {
    PRAD_TRY(start(dataset, 1, evaluation, error));
    PRAD_NEW(arena, evaluation->scores, dataset->rows);
    const size_t scored = prad_keep_present(scores, dataset->rows, evaluation->scores);
    if (scored < dataset->rows) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%zu of %zu rows have no score. Leave them out, or train with the step "
                         "'impute'",
                         dataset->rows - scored, dataset->rows);
    }
    evaluation->method_name = "external validation";
    PRAD_TRY(prad_texts_add(arena, &evaluation->methods,
                            "The saved model scored every row. Nothing was fitted on these rows."));
    PRAD_SCRATCH(scratch);
    prad_fold_findings found = {0};
    PRAD_TRY(prad_comparisons_of(&scratch, dataset, scores, &found.own.by_model));
    found.own.for_curve = found.own.by_model;
    const prad_trial trial = {.runtime = runtime, .design = design, .dataset = dataset};
    return prad_summarise(arena, &trial, &found, evaluation);
}
