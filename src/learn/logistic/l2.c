/* The L2 penalty, by nonlinear conjugate gradients (Polak and Ribière). The fits of a batch step
 * together, which makes each step three matrix products, and share a preconditioner: the inverse
 * of their mean Hessian. A fit that lags behind gets its own, renewed until it has converged, which
 * at worst is Newton's method. */
#include "learn/logistic/design.h"

#include "num/symmetric.h"

#include <math.h>
#include <string.h>

enum {
    MOST_RENEWALS = 200
};

/* The penalty's curvature is 1, so the gradient's length bounds the distance to the optimum. These
 * are its allowed shares of the weights' length. */
static const double tuning_tolerance = 3e-4;
static const double final_tolerance = 1e-8;

static const double damping = 1e-12;

typedef struct l2_solver {
    prad_logistic_batch *batch;
    prad_logistic_design design;
    prad_matrix weights, gradients, directions; /* A line per fit. */
    prad_matrix remembered;                     /* A line per cost. */
    double gradient_at_zero[PRAD_LOGISTIC_MOST_FITS];
    double descent[PRAD_LOGISTIC_MOST_FITS]; /* The last gradient times its preconditioned self. */
    prad_matrix by_row, by_column, steps;    /* Scratch, with a line per running fit. */
    prad_matrix weighted;                    /* The columns times the root of the curvature. */
    prad_cholesky hessian;
} l2_solver;

/* The fits that have yet to converge. */
typedef struct running {
    size_t count;
    size_t fits[PRAD_LOGISTIC_MOST_FITS];
} running;

static prad_status start(prad_arena *arena, prad_logistic_batch *batch, void **state) {
    l2_solver *solver = NULL;
    PRAD_NEW(arena, solver, 1);
    *state = solver;
    solver->batch = batch;
    PRAD_TRY(prad_logistic_design_new(arena, batch, &solver->design));
    const size_t fits = batch->scores.count;
    const size_t columns = solver->design.columns.count;
    solver->weights = prad_matrix_new(arena, fits, columns);
    solver->gradients = prad_matrix_new(arena, fits, columns);
    solver->directions = prad_matrix_new(arena, fits, columns);
    solver->remembered = prad_matrix_new(arena, batch->problem->costs.count, columns);
    solver->by_row = prad_matrix_new(arena, fits, batch->problem->rows);
    solver->by_column = prad_matrix_new(arena, fits, columns);
    solver->steps = prad_matrix_new(arena, fits, columns);
    solver->weighted = prad_matrix_new(arena, columns, batch->problem->rows);
    solver->hessian = prad_cholesky_new(arena, columns);
    return prad_arena_status(arena);
}

static double dot(const l2_solver *solver, const double *first, const double *second) {
    return solver->batch->matrix->dot(first, second, solver->weights.length);
}

static void copy_line(const prad_matrix *from, size_t line, const prad_matrix *to, size_t place) {
    memmove(prad_matrix_line(to, place), prad_matrix_line(from, line), to->length * sizeof(double));
}

static void reset(void *state) {
    l2_solver *solver = state;
    const prad_logistic_batch *batch = solver->batch;
    prad_matrix_clear(&solver->weights);
    const prad_matrix slopes = prad_matrix_lines(&batch->slopes, 0, batch->count);
    batch->matrix->dots(&slopes, &solver->design.columns, solver->gradients.values,
                        solver->gradients.stride);
    for (size_t fit = 0; fit < batch->count; fit++) {
        const double *gradient = prad_matrix_line(&solver->gradients, fit);
        solver->gradient_at_zero[fit] = sqrt(dot(solver, gradient, gradient));
    }
}

static void precondition(l2_solver *solver, const running *run) {
    const prad_logistic_batch *batch = solver->batch;
    const prad_matrix *columns = &solver->design.columns;
    double *roots = solver->by_row.values;
    for (size_t place = 0; place < run->count; place++) {
        batch->matrix->blend(roots, place > 0,
                             prad_matrix_line(&batch->curvatures, run->fits[place]),
                             1 / (double)run->count, columns->length);
    }
    batch->matrix->roots(roots, columns->length, roots);
    for (size_t line = 0; line < columns->count; line++) {
        batch->matrix->multiply(prad_matrix_line(columns, line), roots, columns->length,
                                prad_matrix_line(&solver->weighted, line));
    }
    prad_symmetric_dots(batch->matrix, &solver->weighted, &solver->hessian.upper);
    for (size_t line = 0; line < columns->count; line++) {
        prad_matrix_line(&solver->hessian.upper, line)[line] += 1;
    }
    prad_cholesky_factor(batch->matrix, &solver->hessian, damping);
    prad_cholesky_invert(batch->matrix, &solver->hessian);
}

static bool has_converged(const l2_solver *solver, size_t fit, const double *gradient) {
    const prad_logistic_batch *batch = solver->batch;
    const double *weights = prad_matrix_line(&solver->weights, fit);
    const double *slopes = prad_matrix_line(&batch->slopes, fit);
    const double left = sqrt(dot(solver, gradient, gradient));
    const double tolerance = batch->final ? final_tolerance : tuning_tolerance;
    if (left <= batch->reduction[fit] * batch->cost * solver->gradient_at_zero[fit] &&
        left <= tolerance * sqrt(dot(solver, weights, weights))) {
        return true;
    }
    return !(left > PRAD_LOGISTIC_ROUNDING * solver->design.norm *
                        sqrt(batch->matrix->dot(slopes, slopes, batch->slopes.length)));
}

/* Drops the fits that have converged, and leaves the others' gradients in `by_column`. */
static void find_gradients(l2_solver *solver, running *run) {
    const prad_logistic_batch *batch = solver->batch;
    for (size_t place = 0; place < run->count; place++) {
        copy_line(&batch->slopes, run->fits[place], &solver->by_row, place);
    }
    const prad_matrix slopes = prad_matrix_lines(&solver->by_row, 0, run->count);
    batch->matrix->dots(&slopes, &solver->design.columns, solver->by_column.values,
                        solver->by_column.stride);
    run->count = 0;
    for (size_t place = 0; place < slopes.count; place++) {
        const size_t fit = run->fits[place];
        double *gradient = prad_matrix_line(&solver->by_column, place);
        batch->matrix->blend(gradient, 1, prad_matrix_line(&solver->weights, fit), 1,
                             solver->weights.length);
        if (!has_converged(solver, fit, gradient)) {
            copy_line(&solver->by_column, place, &solver->by_column, run->count);
            run->fits[run->count++] = fit;
        }
    }
}

/* Turns the gradients in `by_column` into directions in `steps`. */
static void find_directions(l2_solver *solver, const running *run, bool afresh) {
    const prad_matrix gradients = prad_matrix_lines(&solver->by_column, 0, run->count);
    prad_logistic_weigh(solver->batch, &solver->hessian.upper, &gradients, &solver->steps);
    for (size_t place = 0; place < run->count; place++) {
        const size_t fit = run->fits[place];
        const double *step = prad_matrix_line(&solver->steps, place);
        const double descent = dot(solver, prad_matrix_line(&gradients, place), step);
        const double gain = descent - dot(solver, prad_matrix_line(&solver->gradients, fit), step);
        const double keep = !afresh && gain > 0 ? gain / solver->descent[fit] : 0;
        solver->batch->matrix->blend(prad_matrix_line(&solver->directions, fit), keep, step, -1,
                                     gradients.length);
        solver->descent[fit] = descent;
        copy_line(&gradients, place, &solver->gradients, fit);
        copy_line(&solver->directions, fit, &solver->steps, place);
    }
}

/* `move` is what `direction` does to the scores. */
static void advance(l2_solver *solver, size_t fit, const double *direction, const double *move) {
    double *weights = prad_matrix_line(&solver->weights, fit);
    const prad_bend penalty = {dot(solver, weights, direction), dot(solver, direction, direction)};
    const double distance = prad_logistic_search(solver->batch, fit, move, penalty, INFINITY);
    solver->batch->matrix->blend(weights, 1, direction, distance, solver->weights.length);
}

/* Takes up to `steps` steps under one new preconditioner. */
static void descend(l2_solver *solver, running *run, size_t steps) {
    find_gradients(solver, run);
    if (run->count > 0) {
        precondition(solver, run);
    }
    for (size_t step = 0; step < steps && run->count > 0; step++) {
        find_directions(solver, run, step == 0);
        const prad_matrix directions = prad_matrix_lines(&solver->steps, 0, run->count);
        prad_logistic_weigh(solver->batch, &solver->design.columns, &directions, &solver->by_row);
        for (size_t place = 0; place < run->count; place++) {
            advance(solver, run->fits[place], prad_matrix_line(&directions, place),
                    prad_matrix_line(&solver->by_row, place));
        }
        find_gradients(solver, run);
    }
}

static void rescale(l2_solver *solver, size_t fit) {
    double *weights = prad_matrix_line(&solver->weights, fit);
    const double squares = dot(solver, weights, weights);
    const double factor = prad_logistic_rescale(solver->batch, fit, (prad_bend){squares, squares},
                                                solver->by_row.values);
    solver->batch->matrix->blend(weights, factor, weights, 0, solver->weights.length);
}

static prad_status solve(void *state) {
    l2_solver *solver = state;
    const prad_logistic_batch *batch = solver->batch;
    const size_t columns = solver->design.columns.count;
    running run = {0};
    for (size_t fit = 0; fit < batch->count; fit++) {
        rescale(solver, fit);
        run.fits[run.count++] = fit;
    }
    /* A preconditioner costs as much as a number of steps that grows with the columns. */
    if (run.count > 1) {
        descend(solver, &run, 8 + columns / 2);
    }
    for (size_t place = 0; place < run.count; place++) {
        running alone = {1, {run.fits[place]}};
        for (int renewal = 0; renewal < MOST_RENEWALS && alone.count > 0; renewal++) {
            descend(solver, &alone, 3 + columns / 8);
        }
    }
    const prad_matrix weights = prad_matrix_lines(&solver->weights, 0, batch->count);
    prad_logistic_design_score(&solver->design, &weights);
    return PRAD_OK;
}

static prad_status remember(void *state, size_t cost) {
    const l2_solver *solver = state;
    const prad_logistic_batch *batch = solver->batch;
    for (size_t fit = 0; fit < batch->count; fit++) {
        batch->matrix->blend(prad_matrix_line(&solver->remembered, cost), fit > 0,
                             prad_matrix_line(&solver->weights, fit), 1 / (double)batch->count,
                             solver->weights.length);
    }
    return PRAD_OK;
}

static void recall(void *state, size_t cost) {
    const l2_solver *solver = state;
    copy_line(&solver->remembered, cost, &solver->weights, 0);
    const prad_matrix weights = prad_matrix_lines(&solver->weights, 0, 1);
    prad_logistic_design_score(&solver->design, &weights);
}

static void weights_of(void *state, double *weights, double *intercept) {
    const l2_solver *solver = state;
    prad_logistic_design_weights(&solver->design, &solver->weights, weights, intercept);
}

const prad_logistic_method prad_logistic_l2 = {start, reset, solve, remember, recall, weights_of};
