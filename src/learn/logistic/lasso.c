#include "learn/logistic/lasso.h"

#include "num/symmetric.h"

#include <string.h>

enum {
    BLOCK = 16,
    MOST_EXCHANGES_PER_COLUMN = 8
};

/* Gives a column without curvature a long step instead of a division by zero. */
static const double least_curvature = 1e-12;

static const double least_damping_for_blocks = 1e-12;

/* Successive over-relaxation, for weights that keep their sign. It saves about 40% of the time. */
static const double overshoot = 1.5;

prad_status prad_lasso_resize(prad_lasso *lasso, size_t count) {
    lasso->columns.count = count;
    if (count <= lasso->capacity) {
        return PRAD_OK;
    }
    const size_t capacity = prad_padded_to_lanes(count + count / 2 + 16);
    PRAD_NEW_UNSET(lasso->arena, lasso->columns.values, capacity * lasso->columns.stride);
    PRAD_NEW_UNSET(lasso->arena, lasso->tableau.values, capacity * capacity);
    PRAD_NEW_UNSET(lasso->arena, lasso->multipliers, capacity * BLOCK);
    PRAD_NEW_UNSET(lasso->arena, lasso->moved, lasso->columns.length);
    double **by_column[] = {&lasso->gradient, &lasso->weights, &lasso->diagonal,
                            &lasso->signs,    &lasso->given,   &lasso->change};
    for (size_t array = 0; array < PRAD_COUNT_OF(by_column); array++) {
        PRAD_NEW(lasso->arena, *by_column[array], capacity);
    }
    lasso->capacity = capacity;
    return PRAD_OK;
}

static double damped(const prad_lasso *lasso, double curvature) {
    return curvature * (1 + lasso->damping) + least_curvature;
}

/* Returns the sum of the violations that it met. */
static double sweep(prad_lasso *lasso) {
    const size_t length = lasso->columns.length;
    double violations = 0;
    for (size_t index = 0; index < lasso->columns.count; index++) {
        const double *column = prad_matrix_line(&lasso->columns, index);
        const double weight = lasso->weights[index];
        const double gradient =
            lasso->gradient[index] + lasso->kernels->dot(column, lasso->moved, length);
        violations += prad_lasso_violation(weight, gradient);
        const double pull = lasso->diagonal[index] * weight - gradient;
        const double best =
            fabs(pull) > 1 ? (pull - copysign(1, pull)) / lasso->diagonal[index] : 0;
        const double beyond = weight + overshoot * (best - weight);
        const double next = beyond * weight > 0 ? beyond : best;
        if (next != weight) {
            lasso->kernels->blend(lasso->moved, 1, column, next - weight, length);
            lasso->weights[index] = next;
        }
    }
    return violations;
}

bool prad_lasso_descend(prad_lasso *lasso, double tolerance, size_t most_sweeps) {
    const prad_matrix *columns = &lasso->columns;
    memset(lasso->moved, 0, columns->length * sizeof *lasso->moved);
    for (size_t index = 0; index < columns->count; index++) {
        const double *column = prad_matrix_line(columns, index);
        lasso->diagonal[index] =
            damped(lasso, lasso->kernels->dot(column, column, columns->length));
    }
    for (size_t count = 0; count < most_sweeps; count++) {
        if (sweep(lasso) <= tolerance) {
            return true;
        }
    }
    for (size_t index = 0; index < columns->count; index++) {
        lasso->gradient[index] +=
            lasso->kernels->dot(prad_matrix_line(columns, index), lasso->moved, columns->length);
    }
    return false;
}

/* Carries the exchanges of a block of lines, which starts at `first`, over to some others. */
static void spread(const prad_lasso *lasso, const prad_matrix *block, size_t first,
                   const prad_matrix *others) {
    for (size_t line = 0; line < others->count; line++) {
        double *values = prad_matrix_line(others, line) + first;
        memcpy(lasso->multipliers + line * BLOCK, values, BLOCK * sizeof *values);
        memset(values, 0, BLOCK * sizeof *values);
    }
    lasso->kernels->combine(block, &(prad_multipliers){lasso->multipliers, BLOCK, 1, 1}, others);
}

/* Whole blocks go through a matrix product, which is several times quicker but rounds worse
 * when the columns are nearly dependent. */
static void exchange_first(const prad_lasso *lasso, size_t count) {
    const prad_matrix *tableau = &lasso->tableau;
    size_t first = 0;
    for (; first + BLOCK <= count && lasso->damping >= least_damping_for_blocks; first += BLOCK) {
        const prad_matrix block = prad_matrix_lines(tableau, first, BLOCK);
        for (size_t line = 0; line < BLOCK; line++) {
            lasso->kernels->exchange(&block, line, first + line);
        }
        const prad_matrix before = prad_matrix_lines(tableau, 0, first);
        const prad_matrix after =
            prad_matrix_lines(tableau, first + BLOCK, tableau->count - first - BLOCK);
        spread(lasso, &block, first, &before);
        spread(lasso, &block, first, &after);
    }
    for (; first < count; first++) {
        lasso->kernels->exchange(tableau, first, first);
    }
}

/* The Hessian maps changes of the weights to changes of the gradient. The tableau is that map with
 * the two exchanged for every column in use, which is one with a sign. */
void prad_lasso_factor(prad_lasso *lasso) {
    const size_t count = lasso->columns.count;
    const size_t length = prad_padded_to_lanes(count);
    const prad_matrix tableau = {lasso->tableau.values, count, length, length};
    lasso->tableau = tableau;
    memset(tableau.values, 0, count * length * sizeof(double));
    prad_symmetric_dots(lasso->kernels, &lasso->columns, &tableau);
    prad_symmetric_mirror(&tableau);
    for (size_t index = 0; index < count; index++) {
        double *diagonal = prad_matrix_line(&tableau, index) + index;
        *diagonal = damped(lasso, *diagonal);
    }
    size_t used = 0;
    for (size_t index = 0; index < count; index++) {
        lasso->signs[index] = (lasso->weights[index] > 0) - (lasso->weights[index] < 0);
        used += lasso->weights[index] != 0;
    }
    exchange_first(lasso, used);
}

/* Goes toward the minimum under the present signs. Returns the column whose weight reaches zero
 * on the way and ends the move, or else the count of columns. */
static size_t move_weights(prad_lasso *lasso, const prad_matrix *tableau) {
    const size_t count = tableau->count;
    for (size_t index = 0; index < count; index++) {
        const double sign = lasso->signs[index];
        lasso->given[index] = -(lasso->gradient[index] + sign) * fabs(sign);
    }
    const prad_matrix given = {lasso->given, 1, tableau->length, tableau->length};
    lasso->kernels->dots(&given, tableau, lasso->change, 0);
    size_t blocking = count;
    double share = 1;
    for (size_t index = 0; index < count; index++) {
        if ((lasso->weights[index] + share * lasso->change[index]) * lasso->signs[index] < 0) {
            share = -lasso->weights[index] / lasso->change[index];
            blocking = index;
        }
    }
    for (size_t index = 0; index < count; index++) {
        const double in_use = fabs(lasso->signs[index]);
        const double change = lasso->change[index];
        lasso->weights[index] += share * in_use * change;
        lasso->gradient[index] += share * (lasso->given[index] + (1 - in_use) * change);
    }
    return blocking;
}

/* The column not in use with the steepest gradient above `least`, or else the count of columns. */
static size_t steepest(const prad_lasso *lasso, double least) {
    size_t found = lasso->columns.count;
    for (size_t index = 0; index < lasso->columns.count; index++) {
        if (fabs(lasso->gradient[index]) > least && lasso->signs[index] == 0) {
            least = fabs(lasso->gradient[index]);
            found = index;
        }
    }
    return found;
}

void prad_lasso_pivot(prad_lasso *lasso, double tolerance) {
    const prad_matrix tableau = lasso->tableau;
    for (size_t turn = 0; turn < MOST_EXCHANGES_PER_COLUMN * tableau.count; turn++) {
        size_t column = move_weights(lasso, &tableau);
        if (column < tableau.count) {
            lasso->weights[column] = 0;
            lasso->signs[column] = 0;
        } else {
            column = steepest(lasso, 1 + tolerance / (double)tableau.count);
            if (column == tableau.count) {
                return;
            }
            lasso->signs[column] = -copysign(1, lasso->gradient[column]);
        }
        lasso->kernels->exchange(&tableau, column, column);
    }
}
