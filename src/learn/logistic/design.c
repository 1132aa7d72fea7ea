#include "learn/logistic/design.h"

#include "num/symmetric.h"

#include <math.h>
#include <string.h>

enum {
    FEATURES_AT_ONCE = 48
};

/* Just above the rounding of the products, so that repeated rows can be factored. */
static const double damping = 1e-14;

/* Adds the outer product of every column with itself to the upper half of `sum`. */
static prad_status add_products(const prad_logistic_batch *batch, const prad_matrix *sum) {
    const size_t columns = batch->problem->features + 1;
    PRAD_SCRATCH(scratch);
    prad_matrix some = prad_matrix_new(&scratch, FEATURES_AT_ONCE, batch->problem->rows);
    PRAD_TRY(prad_arena_status(&scratch));
    for (size_t first = 0; first < columns; first += some.count) {
        some.count = columns - first < some.count ? columns - first : some.count;
        for (size_t line = 0; line < some.count; line++) {
            prad_logistic_copy_column(batch, first + line, prad_matrix_line(&some, line));
        }
        prad_symmetric_add_outer(batch->matrix, &some, sum);
    }
    return PRAD_OK;
}

static prad_status rotate(prad_arena *arena, prad_logistic_design *design) {
    const prad_logistic_batch *batch = design->batch;
    const size_t rows = batch->problem->rows;
    const prad_cholesky cholesky = prad_cholesky_new(arena, rows);
    design->products = prad_matrix_new(arena, rows, rows);
    design->multiples = prad_matrix_new(arena, batch->scores.count, rows);
    PRAD_TRY(prad_arena_status(arena));
    PRAD_TRY(add_products(batch, &design->products));
    prad_symmetric_mirror(&design->products);
    for (size_t row = 0; row < rows; row++) {
        memcpy(prad_matrix_line(&cholesky.upper, row), prad_matrix_line(&design->products, row),
               rows * sizeof(double));
    }
    prad_cholesky_factor(batch->matrix, &cholesky, damping);
    design->columns = cholesky.upper;
    design->to_rows = cholesky.inverse;
    return PRAD_OK;
}

prad_status prad_logistic_design_new(prad_arena *arena, const prad_logistic_batch *batch,
                                     prad_logistic_design *design) {
    const prad_logistic_problem *problem = batch->problem;
    *design = (prad_logistic_design){.batch = batch, .rotated = problem->features > problem->rows};
    if (design->rotated) {
        PRAD_TRY(rotate(arena, design));
    } else {
        design->columns = prad_matrix_new(arena, problem->features + 1, problem->rows);
        PRAD_TRY(prad_arena_status(arena));
        for (size_t line = 0; line < design->columns.count; line++) {
            prad_logistic_copy_column(batch, line, prad_matrix_line(&design->columns, line));
        }
    }
    double squares = 0;
    for (size_t line = 0; line < design->columns.count; line++) {
        const double *column = prad_matrix_line(&design->columns, line);
        squares += batch->matrix->dot(column, column, design->columns.length);
    }
    design->norm = sqrt(squares);
    return PRAD_OK;
}

void prad_logistic_weigh(const prad_logistic_batch *batch, const prad_matrix *sources,
                         const prad_matrix *weights, const prad_matrix *sums) {
    const prad_matrix used = prad_matrix_lines(sums, 0, weights->count);
    prad_matrix_clear(&used);
    batch->matrix->combine(sources, &(prad_multipliers){weights->values, weights->stride, 1, 1},
                           &used);
}

void prad_logistic_design_score(const prad_logistic_design *design, const prad_matrix *weights) {
    const prad_logistic_batch *batch = design->batch;
    if (!design->rotated) {
        prad_logistic_weigh(batch, &design->columns, weights, &batch->scores);
        return;
    }
    /* Equal rows differ by rounding in the factor, but not in the products. */
    const prad_matrix multiples = prad_matrix_lines(&design->multiples, 0, weights->count);
    prad_logistic_weigh(batch, &design->to_rows, weights, &multiples);
    prad_logistic_weigh(batch, &design->products, &multiples, &batch->scores);
}

void prad_logistic_design_weights(const prad_logistic_design *design, const prad_matrix *weights,
                                  double *by_feature, double *intercept) {
    const prad_logistic_batch *batch = design->batch;
    const size_t features = batch->problem->features;
    if (!design->rotated) {
        for (size_t feature = 0; feature < features; feature++) {
            by_feature[feature] = weights->values[feature];
        }
        *intercept = weights->values[features];
        return;
    }
    const prad_matrix first = prad_matrix_lines(weights, 0, 1);
    const prad_matrix multiples = prad_matrix_lines(&design->multiples, 0, 1);
    prad_logistic_weigh(batch, &design->to_rows, &first, &multiples);
    prad_logistic_dot_features(batch, &multiples, 0, features, by_feature);
    *intercept = 0;
    for (size_t row = 0; row < batch->problem->rows; row++) {
        *intercept += multiples.values[row];
    }
}
