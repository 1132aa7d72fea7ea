/* Testing on a share of the rows, with one model that learned from the rest. */
#include "learn/repeated_folds.h"

static prad_status run(prad_arena *arena, const prad_trial *trial, prad_held_out *held_out,
                       prad_evaluation *evaluation, prad_error *error) {
    const size_t rows = trial->dataset->rows;
    prad_scored_whole *first = &held_out->first;
    PRAD_NEW(held_out->arena, first->is_held, rows);
    PRAD_NEW(held_out->arena, first->scores, rows);
    PRAD_NEW(held_out->arena, first->probabilities, rows);
    PRAD_TRY(prad_repeated_folds_run(arena, trial, held_out, evaluation, error));
    if (held_out->split.repeats > 1) {
        return prad_texts_add(arena, &evaluation->methods,
                              "The AUC and the ROC curve compare only rows of the same test set, "
                              "and are averaged over the splits. A row's score is its mean rank "
                              "within its test sets, from 0 to 1, and cannot set a threshold.");
    }
    for (size_t row = 0; row < rows; row++) {
        if (first->is_held[row]) {
            evaluation->scores[row] = first->scores[row];
        }
    }
    return prad_texts_add(arena, &evaluation->methods,
                          "The AUC and the ROC curve are those of the test rows. Training rows "
                          "have no held-out score.");
}

prad_status prad_hold_out(prad_arena *arena, const prad_trial *trial, const prad_units *units,
                          prad_held_out *held_out, prad_evaluation *evaluation, prad_error *error) {
    const prad_validation *validation = &trial->design->validation;
    const size_t rows = trial->dataset->rows;
    const size_t repeats = (size_t)validation->repeats;
    PRAD_TRY(prad_repeated_folds_start(rows, 1, repeats, held_out));
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        prad_random random = prad_random_stream(trial->design->seed, "hold-out", repeat);
        PRAD_TRY(prad_units_draw(units, &trial->whole, validation->test_share, &random,
                                 held_out->split.fold + repeat * rows));
    }
    PRAD_ASSIGN_OR_RETURN(evaluation->method_name,
                          prad_arena_format(arena, "%s%g%% hold-out by %s",
                                            repeats > 1 ? "repeated " : "a ",
                                            100 * validation->test_share,
                                            validation->grouped ? "patient" : "row"));
    PRAD_TRY(PRAD_NOTE(arena, &evaluation->methods,
                       "A stratified %g%% of the %s were drawn at random for testing, %zu time%s, "
                       "and the pipeline was fitted on the rest.",
                       100 * validation->test_share,
                       validation->grouped ? "patients" : "rows, regardless of their patient,",
                       repeats, repeats == 1 ? "" : "s"));
    return run(arena, trial, held_out, evaluation, error);
}
