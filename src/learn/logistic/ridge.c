#include "learn/logistic/ridge.h"

#include "learn/logistic/batch.h"
#include "learn/weighted.h"
#include "num/symmetric.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 500,
    ROWS_IN_CACHE = 256
};

static const double least_gain = 1e-17;
/* The Hessian is kept for another step while the gain falls to this share of the one before. */
static const double quick_fall = 1e-3;
static const double damping = 1e-14;

typedef struct ridge_fit {
    prad_logistic_batch batch;
    double ridge;
    prad_matrix design; /* A line per column, and last the intercept's ones. */
    prad_matrix move;   /* What a step does to the scores. */
    prad_matrix bent;   /* Some rows of the design, times their curvatures. */
    prad_matrix products;
    prad_cholesky hessian;
    prad_matrix weights, gradient, step;
} ridge_fit;

static prad_status start(prad_arena *arena, prad_isa isa, const prad_training *training,
                         ridge_fit *fit) {
    const size_t rows = training->rows;
    const size_t size = training->columns + 1;
    const size_t length = prad_padded_to_lanes(rows);
    fit->batch = (prad_logistic_batch){.matrix = prad_matrix_kernels_for(isa),
                                       .loss = prad_logistic_kernels_for(isa),
                                       .count = 1,
                                       .costs = prad_matrix_new(arena, 1, rows),
                                       .scores = prad_matrix_new(arena, 1, rows),
                                       .slopes = prad_matrix_new(arena, 1, rows),
                                       .curvatures = prad_matrix_new(arena, 1, rows)};
    fit->design = (prad_matrix){NULL, size, length, length};
    fit->move = prad_matrix_new(arena, 1, rows);
    fit->bent = prad_matrix_new(arena, size, ROWS_IN_CACHE);
    fit->products = prad_matrix_new(arena, size, size);
    fit->hessian = prad_cholesky_new(arena, size);
    fit->weights = prad_matrix_new(arena, 1, size);
    fit->gradient = prad_matrix_new(arena, 1, size);
    fit->step = prad_matrix_new(arena, 1, size);
    PRAD_NEW_UNSET(arena, fit->design.values, size * length);
    PRAD_TRY(prad_arena_status(arena));
    for (size_t column = 0; column < size; column++) {
        double *line = prad_matrix_line(&fit->design, column);
        memset(line + rows, 0, (length - rows) * sizeof *line);
        if (column < training->columns) {
            prad_training_copy_column(training, column, line);
        }
    }
    double *ones = prad_matrix_line(&fit->design, training->columns);
    const double total = prad_total_weight(training->weight, rows);
    const double unit[2] = {-1 / total, 1 / total};
    for (size_t row = 0; row < rows; row++) {
        ones[row] = 1;
        fit->batch.costs.values[row] =
            unit[training->positive[row]] * prad_weight_at(training->weight, row);
    }
    return PRAD_OK;
}

static void invert_hessian(const ridge_fit *fit) {
    const prad_matrix_kernels *kernels = fit->batch.matrix;
    const prad_matrix *sum = &fit->hessian.upper;
    prad_matrix_clear(sum);
    for (size_t first = 0; first < fit->design.length; first += ROWS_IN_CACHE) {
        const size_t left = fit->design.length - first;
        double roots[ROWS_IN_CACHE];
        prad_matrix bent = fit->bent;
        bent.length = left < ROWS_IN_CACHE ? left : ROWS_IN_CACHE;
        kernels->roots(fit->batch.curvatures.values + first, bent.length, roots);
        for (size_t line = 0; line < bent.count; line++) {
            kernels->multiply(prad_matrix_line(&fit->design, line) + first, roots, bent.length,
                              prad_matrix_line(&bent, line));
        }
        prad_symmetric_dots(kernels, &bent, &fit->products);
        for (size_t line = 0; line < sum->count; line++) {
            kernels->blend(prad_matrix_line(sum, line), 1, prad_matrix_line(&fit->products, line),
                           1, sum->length);
        }
    }
    for (size_t line = 0; line + 1 < sum->count; line++) {
        prad_matrix_line(sum, line)[line] += fit->ridge;
    }
    prad_cholesky_factor(kernels, &fit->hessian, damping);
    prad_cholesky_invert(kernels, &fit->hessian);
}

static void find_gradient(const ridge_fit *fit) {
    fit->batch.matrix->dots(&fit->batch.slopes, &fit->design, fit->gradient.values, 0);
    for (size_t column = 0; column + 1 < fit->design.count; column++) {
        fit->gradient.values[column] += fit->ridge * fit->weights.values[column];
    }
}

/* Sets the step, which is to be subtracted, and returns about how much the objective would fall. */
static double find_step(const ridge_fit *fit) {
    const prad_matrix_kernels *kernels = fit->batch.matrix;
    kernels->dots(&fit->gradient, &fit->hessian.upper, fit->step.values, 0);
    return kernels->dot(fit->gradient.values, fit->step.values, fit->step.length) / 2;
}

static void score_step(const ridge_fit *fit, const prad_matrix *scores) {
    prad_matrix_clear(scores);
    fit->batch.matrix->combine(&fit->design, &(prad_multipliers){fit->step.values, 0, 1, -1},
                               scores);
}

static void subtract_step(const ridge_fit *fit, double share) {
    fit->batch.matrix->blend(fit->weights.values, 1, fit->step.values, -share, fit->step.length);
}

/* One step of reweighted least squares turns any scores into weights for these columns. */
static void begin_near(const ridge_fit *fit, const double *guess, size_t rows) {
    const prad_logistic_batch *batch = &fit->batch;
    if (guess != NULL) {
        memcpy(batch->scores.values, guess, rows * sizeof *guess);
    }
    prad_logistic_differentiate(batch, 0);
    invert_hessian(fit);
    batch->matrix->multiply(batch->curvatures.values, batch->scores.values, fit->move.length,
                            fit->move.values);
    batch->matrix->blend(batch->slopes.values, 1, fit->move.values, -1, fit->move.length);
    find_gradient(fit);
    find_step(fit);
    subtract_step(fit, 1);
    score_step(fit, &batch->scores);
    prad_logistic_differentiate(batch, 0);
}

/* False if rounding hides the way down. */
static bool descend(const ridge_fit *fit) {
    prad_bend penalty = {0};
    for (size_t column = 0; column + 1 < fit->design.count; column++) {
        const double step = fit->step.values[column];
        penalty.slope -= fit->ridge * fit->weights.values[column] * step;
        penalty.curvature += fit->ridge * step * step;
    }
    score_step(fit, &fit->move);
    const double share = prad_logistic_search(&fit->batch, 0, fit->move.values, penalty, 1);
    subtract_step(fit, share);
    return share > 0;
}

prad_status prad_logistic_ridge_fit(const prad_fit_context *context, const prad_training *training,
                                    double ridge, double *weights, double *intercept) {
    PRAD_SCRATCH(scratch);
    ridge_fit fit = {.ridge = ridge};
    PRAD_TRY(start(&scratch, context->runtime->isa, training, &fit));
    begin_near(&fit, context->guess, training->rows);
    double before = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        find_gradient(&fit);
        double gain = find_step(&fit);
        if (!(gain < fmax(least_gain, quick_fall * before))) {
            invert_hessian(&fit);
            gain = find_step(&fit);
        }
        if (gain < least_gain) {
            subtract_step(&fit, 1);
        }
        if (gain < least_gain || !descend(&fit)) {
            break;
        }
        before = gain;
    }
    memcpy(weights, fit.weights.values, training->columns * sizeof *weights);
    *intercept = fit.weights.values[training->columns];
    return PRAD_OK;
}
