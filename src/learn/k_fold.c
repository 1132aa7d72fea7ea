/* Repeated stratified k-fold. */
#include "learn/repeated_folds.h"

static prad_status describe(prad_arena *arena, const prad_validation *validation,
                            const prad_repeated_folds *split, prad_evaluation *evaluation) {
    PRAD_ASSIGN_OR_RETURN(evaluation->method_name,
                          prad_arena_format(arena, "%s%zu-fold cross-validation by %s",
                                            split->repeats > 1 ? "repeated " : "", split->folds,
                                            validation->grouped ? "patient" : "row"));
    if (split->folds < (size_t)validation->folds) {
        PRAD_TRY(PRAD_NOTE(arena, &evaluation->notes,
                           "The smaller class has %zu %s, so there are %zu folds in place of %d.",
                           split->folds, validation->grouped ? "patients" : "rows", split->folds,
                           validation->folds));
    }
    PRAD_TRY(PRAD_NOTE(arena, &evaluation->methods,
                       "%s were dealt at random into %zu stratified folds, %zu time%s, and the "
                       "pipeline was fitted afresh without each fold.",
                       validation->grouped ? "Patients" : "Rows, regardless of their patient,",
                       split->folds, split->repeats, prad_plural(split->repeats)));
    return prad_texts_add(arena, &evaluation->methods,
                          "The AUC and the ROC curve compare only rows of the same fold, and are "
                          "averaged over the folds. A row's score is its mean rank within its "
                          "folds, from 0 to 1, and cannot set a threshold.");
}

prad_status prad_k_fold(prad_arena *arena, const prad_trial *trial, const prad_units *units,
                        prad_held_out *held_out, prad_evaluation *evaluation, prad_error *error) {
    const prad_validation *validation = &trial->design->validation;
    const prad_repeated_folds *split = &held_out->split;
    PRAD_TRY(prad_repeated_folds_start(trial->dataset->rows,
                                       prad_units_most_folds(units, (size_t)validation->folds),
                                       (size_t)validation->repeats, held_out));
    for (size_t repeat = 0; repeat < split->repeats; repeat++) {
        prad_random random = prad_outer_fold_stream(trial->design->seed, repeat);
        PRAD_TRY(prad_units_deal(units, &trial->whole, split->folds, &random,
                                 split->fold + repeat * split->rows));
    }
    PRAD_TRY(prad_repeated_folds_run(arena, trial, held_out, evaluation, error));
    return describe(arena, validation, split, evaluation);
}
