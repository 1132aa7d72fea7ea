/* Testing on a share of the rows, with one model that learned from the rest. */
#include "learn/repeated_folds.h"
#include "learn/svm.h"
#include "learn/svm_tuning.h"
#include "num/order.h"

#include <math.h>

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
    PRAD_ASSIGN_OR_RETURN(
        evaluation->method_name,
        prad_arena_format(arena, "%s%g%% hold-out by %s", repeats > 1 ? "repeated " : "a ",
                          100 * validation->test_share, validation->grouped ? "patient" : "row"));
    PRAD_TRY(PRAD_NOTE(arena, &evaluation->methods,
                       "A stratified %g%% of the %s were drawn at random for testing, %zu time%s, "
                       "and the pipeline was fitted on the rest.",
                       100 * validation->test_share,
                       validation->grouped ? "patients" : "rows, regardless of their patient,",
                       repeats, prad_plural(repeats)));
    return run(arena, trial, held_out, evaluation, error);
}

/* Each row's score times its label of -1 or 1, by a support vector machine with C = 1. */
static prad_status measure_margins(const prad_trial *trial, double *margins, prad_error *error) {
    const prad_training *whole = &trial->whole;
    PRAD_TRY(prad_check_filled(whole, "validation.method: margin", error));
    PRAD_TRY(
        prad_svm_check(whole, "validation.method: margin, after the steps in before_split", error));
    PRAD_SCRATCH(scratch);
    prad_svm *svm = NULL;
    prad_svm_model model = {.weights.count = whole->columns};
    PRAD_NEW(&scratch, model.weights.items, whole->columns);
    PRAD_TRY(prad_svm_start(&scratch, trial->runtime->isa, whole, &svm));
    model.intercept = prad_svm_solve(svm, 1, model.weights.items);
    prad_svm_score(&model, whole, margins);
    for (size_t row = 0; row < whole->rows; row++) {
        margins[row] *= whole->positive[row] ? 1 : -1;
    }
    return PRAD_OK;
}

prad_status prad_margin_split(prad_arena *arena, const prad_trial *trial, const prad_units *units,
                              prad_held_out *held_out, prad_evaluation *evaluation,
                              prad_error *error) {
    const size_t rows = trial->whole.rows;
    PRAD_SCRATCH(scratch);
    double *margins = NULL;
    size_t *order = NULL;
    PRAD_NEW(&scratch, margins, rows);
    PRAD_NEW(&scratch, order, rows);
    PRAD_TRY(measure_margins(trial, margins, error));
    PRAD_TRY(prad_sort_order(margins, rows, order));
    PRAD_TRY(prad_repeated_folds_start(rows, 1, 1, held_out));
    const double share = trial->design->validation.test_share;
    const size_t sizes[] = {units->with_negative, units->with_positive};
    double passed[2] = {0};
    for (size_t turn = 0; turn < rows; turn++) {
        const bool positive = trial->whole.positive[order[turn]];
        /* Even a small class gives a row. A quarter takes the 3rd, the 7th and so on. */
        const double own = fmax(share, 1 / (double)sizes[positive]);
        const double before = floor(passed[positive] * own + 0.25);
        held_out->split.fold[order[turn]] = floor(++passed[positive] * own + 0.25) == before;
    }
    evaluation->method_name = "a test set chosen by margin";
    PRAD_TRY(PRAD_NOTE(arena, &evaluation->methods,
                       "A support vector machine was fitted to all %zu rows. An evenly spaced %g%% "
                       "of each class, in order of its margins, became the test set, and the "
                       "pipeline was fitted on the rest.",
                       rows, 100 * share));
    return run(arena, trial, held_out, evaluation, error);
}
