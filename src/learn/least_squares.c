#include "learn/least_squares.h"

#include <string.h>

/* Keeps a pivot above 0 where the penalty is lost in the rounding of large products. */
static const double damping = 1e-15;

prad_status prad_least_squares_new(prad_arena *arena, prad_isa isa, size_t rows, size_t features,
                                   bool is_nested, prad_least_squares *model) {
    const bool is_dual = !is_nested && features >= rows;
    const size_t equations = is_dual ? rows : features + 1;
    *model = (prad_least_squares){.kernels = prad_matrix_kernels_for(isa),
                                  .rows = rows,
                                  .design = prad_matrix_new(arena, features + 1, rows),
                                  .labels = prad_matrix_new(arena, 1, rows).values,
                                  .is_dual = is_dual,
                                  .products = prad_matrix_new(arena, equations, equations),
                                  .right_side = prad_matrix_new(arena, 1, equations).values,
                                  .cholesky = prad_cholesky_new(arena, equations),
                                  .half_solved = prad_matrix_new(arena, 1, equations).values};
    return prad_arena_status(arena);
}

/* A row of zeros adds nothing to the sum of squares, so it is as good as left out. */
void prad_least_squares_load(const prad_least_squares *model, const prad_training *training,
                             const size_t *columns, const size_t *held, size_t held_count) {
    const prad_matrix *design = &model->design;
    for (size_t row = 0; row < model->rows; row++) {
        design->values[row] = 1;
        model->labels[row] = training->positive[row] ? 1 : -1;
    }
    for (size_t line = 0; line < design->count; line++) {
        double *values = prad_matrix_line(design, line);
        if (line > 0) {
            prad_training_copy_column(training, columns != NULL ? columns[line - 1] : line - 1,
                                      values);
        }
        for (size_t index = 0; index < held_count; index++) {
            values[held[index]] = 0;
        }
    }
    if (model->is_dual) {
        prad_matrix_clear(&model->products);
        prad_symmetric_add_outer(model->kernels, design, &model->products);
        memcpy(model->right_side, model->labels, model->rows * sizeof(double));
    } else {
        const prad_matrix labels = prad_matrix_of_line(model->labels, design->length);
        prad_symmetric_dots(model->kernels, design, &model->products);
        model->kernels->dots(&labels, design, model->right_side, 0);
    }
}

void prad_least_squares_solve(prad_least_squares *model, double penalty) {
    const prad_matrix *products = &model->products;
    for (size_t line = 0; line < products->count; line++) {
        double *values = prad_matrix_line(&model->cholesky.upper, line);
        memcpy(values, prad_matrix_line(products, line), products->length * sizeof *values);
        values[line] += penalty;
    }
    model->penalty = penalty;
    prad_cholesky_factor(model->kernels, &model->cholesky, damping);
    const prad_matrix right_side = prad_matrix_of_line(model->right_side, products->length);
    model->kernels->dots(&right_side, &model->cholesky.inverse, model->half_solved, 0);
}

/* The factor is triangular, so its first lines are the factor of the first equations. */
static void finish_solution(const prad_least_squares *model, size_t equations, double *solution) {
    const prad_matrix lines = prad_matrix_lines(&model->cholesky.inverse, 0, equations);
    const prad_matrix sum = prad_matrix_of_line(solution, lines.length);
    prad_matrix_clear(&sum);
    model->kernels->combine(&lines, &(prad_multipliers){model->half_solved, 0, 1, 1}, &sum);
}

void prad_least_squares_weights(const prad_least_squares *model, size_t features, double *weights) {
    if (!model->is_dual) {
        finish_solution(model, features + 1, weights);
        return;
    }
    /* The factor's own room is free once its inverse is known. */
    const prad_matrix per_row =
        prad_matrix_of_line(model->cholesky.upper.values, model->design.length);
    finish_solution(model, model->rows, per_row.values);
    model->kernels->dots(&per_row, &model->design, weights, 0);
}

prad_status prad_least_squares_allow_held(prad_arena *arena, size_t most_held,
                                          prad_least_squares *model) {
    model->roots = prad_matrix_new(arena, model->rows, model->products.count);
    PRAD_NEW(arena, model->residuals, model->design.length);
    PRAD_NEW(arena, model->block, most_held * most_held);
    return prad_arena_status(arena);
}

/* With the hat matrix H, I − H is δ − (root · root) in the primal and λ (root · root) in the dual.
 */
void prad_least_squares_solve_for_held(prad_least_squares *model, double penalty) {
    prad_least_squares_solve(model, penalty);
    const prad_matrix *inverse = &model->cholesky.inverse;
    prad_matrix_clear(&model->roots);
    for (size_t row = 0; row < model->rows; row++) {
        double *root = prad_matrix_line(&model->roots, row);
        for (size_t line = 0; line < inverse->count; line++) {
            const double *factors = prad_matrix_line(inverse, line);
            root[line] = model->is_dual ? factors[row] : 0;
            for (size_t weight = 0; !model->is_dual && weight <= line; weight++) {
                root[line] += factors[weight] * prad_matrix_line(&model->design, weight)[row];
            }
        }
        const double along = model->kernels->dot(root, model->half_solved, model->roots.length);
        model->residuals[row] = model->is_dual ? penalty * along : model->labels[row] - along;
    }
}

/* Gaussian elimination on the lower half of a small positive definite matrix. */
static void solve_block(double *block, size_t size, double *values) {
    for (size_t pivot = 0; pivot < size; pivot++) {
        for (size_t line = pivot + 1; line < size; line++) {
            const double factor = block[line * size + pivot] / block[pivot * size + pivot];
            for (size_t place = pivot + 1; place <= line; place++) {
                block[line * size + place] -= factor * block[place * size + pivot];
            }
            values[line] -= factor * values[pivot];
        }
    }
    for (size_t pivot = size; pivot-- > 0;) {
        for (size_t line = pivot + 1; line < size; line++) {
            values[pivot] -= block[line * size + pivot] * values[line];
        }
        values[pivot] /= block[pivot * size + pivot];
    }
}

/* The held-out residuals are the fitted ones, divided by the held rows' block of I − H. */
void prad_least_squares_held_out(const prad_least_squares *model, const size_t *held, size_t count,
                                 double *predictions) {
    const prad_matrix *roots = &model->roots;
    for (size_t one = 0; one < count; one++) {
        for (size_t other = 0; other <= one; other++) {
            const double product =
                model->kernels->dot(prad_matrix_line(roots, held[one]),
                                    prad_matrix_line(roots, held[other]), roots->length);
            model->block[one * count + other] =
                model->is_dual ? model->penalty * product : (one == other) - product;
        }
        predictions[one] = model->residuals[held[one]];
    }
    solve_block(model->block, count, predictions);
    for (size_t one = 0; one < count; one++) {
        predictions[one] = model->labels[held[one]] - predictions[one];
    }
}
