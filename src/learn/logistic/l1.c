/* The L1 penalty. Every fit converges on the candidates, then the other features are checked, and
 * so on until no fit calls for another. */
#include "learn/logistic/newton.h"

#include <string.h>

/* The allowed sum of the violations, in which the penalty's own slope is 1. */
static const double tuning_tolerance = 1e-4;
static const double final_tolerance = 1e-8;

typedef struct l1_solver {
    prad_logistic_batch *batch;
    prad_arena *arena;
    prad_logistic_screen screen;
    prad_logistic_newton newton; /* Its `moved` says that the screen's measures are out of date. */
    prad_matrix weights;         /* A line per fit, set as far as `known` candidates. */
    size_t known;
    prad_numbers *remembered; /* By cost. */
    double steepest_at_zero[PRAD_LOGISTIC_MOST_FITS];
} l1_solver;

static prad_status start(prad_arena *arena, prad_logistic_batch *batch, void **state) {
    const size_t columns = batch->problem->features + 1;
    l1_solver *solver = NULL;
    PRAD_NEW(arena, solver, 1);
    *state = solver;
    solver->batch = batch;
    solver->arena = arena;
    solver->weights = (prad_matrix){NULL, batch->scores.count, columns, columns};
    PRAD_NEW_UNSET(arena, solver->weights.values, batch->scores.count * columns);
    PRAD_NEW(arena, solver->remembered, batch->problem->costs.count);
    PRAD_TRY(prad_logistic_screen_new(arena, batch, &solver->screen));
    return prad_logistic_newton_new(arena, &solver->screen, &solver->newton);
}

/* Gives new candidates a weight of zero. */
static void extend_weights(l1_solver *solver) {
    for (size_t fit = 0; fit < solver->batch->count; fit++) {
        memset(prad_matrix_line(&solver->weights, fit) + solver->known, 0,
               (solver->screen.columns.count - solver->known) * sizeof(double));
    }
    solver->known = solver->screen.columns.count;
}

static double steepest_candidate(const l1_solver *solver, size_t fit) {
    const prad_matrix slopes = prad_matrix_lines(&solver->batch->slopes, fit, 1);
    double *gradient = solver->newton.gradient;
    solver->batch->matrix->dots(&slopes, &solver->screen.columns, gradient, 0);
    double steepest = 0;
    for (size_t index = 0; index < solver->screen.columns.count; index++) {
        steepest = fabs(gradient[index]) > steepest ? fabs(gradient[index]) : steepest;
    }
    return steepest;
}

static void reset(void *state) {
    l1_solver *solver = state;
    const prad_logistic_batch *batch = solver->batch;
    /* The final fit does not stay at zero, so measuring there would waste a pass. */
    solver->newton.moved = batch->final;
    if (!batch->final) {
        prad_logistic_screen_measure(&solver->screen);
        prad_logistic_screen_admit(&solver->screen, INFINITY);
        for (size_t fit = 0; fit < batch->count; fit++) {
            solver->steepest_at_zero[fit] = steepest_candidate(solver, fit);
        }
    }
    solver->known = 0;
    extend_weights(solver);
}

/* liblinear measures against the sum of the violations at zero, which is at least the largest. */
static double tolerance_of(const l1_solver *solver, size_t fit) {
    const prad_logistic_batch *batch = solver->batch;
    const double liblinear =
        batch->reduction[fit] * (batch->cost * solver->steepest_at_zero[fit] - 1);
    return fmax(final_tolerance, batch->final ? 0 : fmin(tuning_tolerance, liblinear));
}

static void rescale(l1_solver *solver, size_t fit) {
    const prad_logistic_batch *batch = solver->batch;
    double *weights = prad_matrix_line(&solver->weights, fit);
    prad_bend penalty = {0};
    for (size_t index = 0; index < solver->known; index++) {
        penalty.slope += fabs(weights[index]);
    }
    const double factor = prad_logistic_rescale(batch, fit, penalty, solver->newton.by_row);
    for (size_t index = 0; index < solver->known; index++) {
        weights[index] *= factor;
    }
    solver->newton.moved |= factor != 1;
}

/* Scores are summed afresh, so that nothing is left of weights that have come and gone. */
static void score(const l1_solver *solver, size_t fit) {
    const prad_logistic_batch *batch = solver->batch;
    const double *weights = prad_matrix_line(&solver->weights, fit);
    double *scores = prad_matrix_line(&batch->scores, fit);
    memset(scores, 0, batch->scores.length * sizeof *scores);
    for (size_t index = 0; index < solver->known; index++) {
        if (weights[index] != 0) {
            batch->matrix->blend(scores, 1, prad_matrix_line(&solver->screen.columns, index),
                                 weights[index], batch->scores.length);
        }
    }
}

static prad_status solve(void *state) {
    l1_solver *solver = state;
    const prad_logistic_batch *batch = solver->batch;
    if (!solver->newton.moved) {
        prad_logistic_screen_admit(&solver->screen, batch->cost);
    }
    for (size_t fit = 0; fit < batch->count; fit++) {
        rescale(solver, fit);
    }
    solver->newton.descends = true;
    do {
        extend_weights(solver);
        for (size_t fit = 0; fit < batch->count; fit++) {
            PRAD_TRY(prad_logistic_newton_converge(&solver->newton, fit,
                                                   prad_matrix_line(&solver->weights, fit),
                                                   tolerance_of(solver, fit)));
        }
        if (solver->newton.moved) {
            prad_logistic_screen_measure(&solver->screen);
            solver->newton.moved = false;
        }
    } while (prad_logistic_screen_admit(&solver->screen, batch->cost));
    for (size_t fit = 0; fit < batch->count; fit++) {
        score(solver, fit);
    }
    return PRAD_OK;
}

static prad_status remember(void *state, size_t cost) {
    const l1_solver *solver = state;
    prad_numbers *note = &solver->remembered[cost];
    PRAD_NEW_UNSET(solver->arena, note->items, solver->known);
    note->count = solver->known;
    memcpy(note->items, solver->weights.values, note->count * sizeof *note->items);
    return PRAD_OK;
}

static void recall(void *state, size_t cost) {
    const l1_solver *solver = state;
    const prad_numbers *note = &solver->remembered[cost];
    for (size_t index = 0; index < note->count; index++) {
        solver->weights.values[index] = note->items[index];
    }
    score(solver, 0);
}

static void weights_of(void *state, double *weights, double *intercept) {
    const l1_solver *solver = state;
    for (size_t feature = 0; feature < solver->batch->problem->features; feature++) {
        weights[feature] = 0;
    }
    *intercept = solver->weights.values[0];
    for (size_t index = 1; index < solver->known; index++) {
        weights[solver->screen.feature[index]] = solver->weights.values[index];
    }
}

const prad_logistic_method prad_logistic_l1 = {start, reset, solve, remember, recall, weights_of};
