#include "learn/lasso_path.h"

#include "learn/step.h"
#include "num/symmetric.h"

#include <math.h>
#include <string.h>

/* A column with less of its variance outside those in use is a mixture of them. */
static const double least_novelty = 1e-10;

typedef enum column_state {
    WAITING,
    IN_USE,
    REDUNDANT, /* Until a column leaves. */
} column_state;

struct prad_lasso_path {
    const prad_matrix_kernels *kernels;
    prad_matrix columns; /* Standardised. */
    double *row_weights; /* They add up to 1. */
    double *weighted;    /* Room for a line times them. */
    double *predictions;
    double penalty;
    size_t corners_left; /* Ties could otherwise make it go round for ever. */
    column_state *states;
    double *correlations; /* Of each column with the residuals. None is larger than λ. */

    prad_matrix used;   /* A copy of each column that is in use. */
    prad_matrix factor; /* L, where LLᵀ holds their covariances. It has a line for each it can. */
    size_t *used_columns;
    double *signs;
    double *weights;

    /* How each changes as λ falls, up to the next corner. */
    double *weight_rates;
    double *prediction_rates;
    double *correlation_rates; /* Negated. */
    double corner;             /* Its λ. */
    size_t turning;            /* The column that joins or leaves there. */
};

static double weighted_dot(const prad_lasso_path *lasso, const double *first,
                           const double *second) {
    lasso->kernels->multiply(first, lasso->row_weights, lasso->columns.length, lasso->weighted);
    return lasso->kernels->dot(lasso->weighted, second, lasso->columns.length);
}

static void covariances(const prad_lasso_path *lasso, const double *line, const prad_matrix *others,
                        double *products) {
    const size_t length = lasso->columns.length;
    lasso->kernels->multiply(line, lasso->row_weights, length, lasso->weighted);
    lasso->kernels->dots(&(prad_matrix){lasso->weighted, 1, length, length}, others, products, 0);
}

/* Solves L x = values, into `solved`, which is 0 beyond. */
static void solve_forwards(const prad_lasso_path *lasso, const double *values, double *solved) {
    memset(solved, 0, lasso->factor.length * sizeof *solved);
    for (size_t index = 0; index < lasso->used.count; index++) {
        const double *line = prad_matrix_line(&lasso->factor, index);
        solved[index] =
            (values[index] - lasso->kernels->dot(line, solved, prad_padded_to_lanes(index))) /
            line[index];
    }
}

static void find_rates(const prad_lasso_path *lasso) {
    double *rates = lasso->weight_rates;
    solve_forwards(lasso, lasso->signs, rates);
    for (size_t index = lasso->used.count; index-- > 0;) {
        const double *line = prad_matrix_line(&lasso->factor, index);
        const double rate = rates[index] / line[index];
        lasso->kernels->blend(rates, 1, line, -rate, prad_padded_to_lanes(index));
        rates[index] = rate;
    }
    const size_t length = lasso->columns.length;
    const prad_matrix sum = prad_matrix_of_line(lasso->prediction_rates, length);
    prad_matrix_clear(&sum);
    lasso->kernels->combine(&lasso->used, &(prad_multipliers){rates, 0, 1, 1}, &sum);
    covariances(lasso, lasso->prediction_rates, &lasso->columns, lasso->correlation_rates);
}

static void find_corner(prad_lasso_path *lasso) {
    double fall = lasso->penalty;
    for (size_t column = 0; column < lasso->columns.count; column++) {
        for (int sign = -1; sign <= 1 && lasso->states[column] == WAITING; sign += 2) {
            const double closing = 1 - sign * lasso->correlation_rates[column];
            const double room = lasso->penalty - sign * lasso->correlations[column];
            /* The first of equal columns keeps its turn, however they round. */
            if (closing > least_novelty && room / closing < fall - 1e-12 * lasso->penalty) {
                fall = room / closing;
                lasso->turning = column;
            }
        }
    }
    for (size_t index = 0; index < lasso->used.count; index++) {
        const double closing = -lasso->signs[index] * lasso->weight_rates[index];
        const double room = lasso->signs[index] * lasso->weights[index];
        if (closing > 0 && room < fall * closing) {
            fall = room / closing;
            lasso->turning = lasso->used_columns[index];
        }
    }
    lasso->corner = lasso->penalty - fmax(fall, 0);
}

static void join(prad_lasso_path *lasso, size_t column) {
    const size_t index = lasso->used.count;
    const double *values = prad_matrix_line(&lasso->columns, column);
    double *line = prad_matrix_line(&lasso->factor, index);
    covariances(lasso, values, &lasso->used, lasso->weight_rates);
    solve_forwards(lasso, lasso->weight_rates, line);
    const double novelty = 1 - lasso->kernels->dot(line, line, lasso->factor.length);
    lasso->states[column] = novelty > least_novelty ? IN_USE : REDUNDANT;
    if (lasso->states[column] == IN_USE) {
        line[index] = sqrt(novelty);
        memcpy(prad_matrix_line(&lasso->used, index), values, lasso->used.length * sizeof *values);
        lasso->used_columns[index] = column;
        lasso->signs[index] = copysign(1, lasso->correlations[column]);
        lasso->weights[index] = 0;
        lasso->used.count++;
    }
}

static void close_up(void *items, size_t size, size_t index, size_t count) {
    memmove((char *)items + index * size, (char *)items + (index + 1) * size,
            (count - index) * size);
}

static void leave(prad_lasso_path *lasso, size_t column) {
    size_t index = 0;
    while (lasso->used_columns[index] != column) {
        index++;
    }
    const size_t count = --lasso->used.count;
    close_up(lasso->used.values, lasso->used.stride * sizeof(double), index, count);
    close_up(lasso->factor.values, lasso->factor.stride * sizeof(double), index, count);
    close_up(lasso->used_columns, sizeof(size_t), index, count);
    close_up(lasso->signs, sizeof(double), index, count);
    close_up(lasso->weights, sizeof(double), index, count);
    /* Givens's rotations make the factor triangular again. */
    for (; index < count; index++) {
        const double *pivot = prad_matrix_line(&lasso->factor, index) + index;
        const double length = sqrt(pivot[0] * pivot[0] + pivot[1] * pivot[1]);
        const double cosine = pivot[0] / length;
        const double sine = pivot[1] / length;
        for (size_t line = index; line < count; line++) {
            double *pair = prad_matrix_line(&lasso->factor, line) + index;
            const double first = pair[0];
            pair[0] = cosine * first + sine * pair[1];
            pair[1] = line > index ? cosine * pair[1] - sine * first : 0;
        }
    }
    for (size_t other = 0; other < lasso->columns.count; other++) {
        if (other == column || lasso->states[other] == REDUNDANT) {
            lasso->states[other] = WAITING;
        }
    }
}

static void move_to(prad_lasso_path *lasso, double penalty) {
    const prad_matrix_kernels *kernels = lasso->kernels;
    const double fall = lasso->penalty - penalty;
    kernels->blend(lasso->weights, 1, lasso->weight_rates, fall, lasso->factor.length);
    kernels->blend(lasso->predictions, 1, lasso->prediction_rates, fall, lasso->columns.length);
    kernels->blend(lasso->correlations, 1, lasso->correlation_rates, -fall,
                   prad_padded_to_lanes(lasso->columns.count));
    lasso->penalty = penalty;
}

bool prad_lasso_path_descend(prad_lasso_path *lasso, double penalty) {
    while (lasso->corner > penalty) {
        const bool leaves = lasso->states[lasso->turning] == IN_USE;
        if (lasso->corners_left == 0 || (!leaves && lasso->used.count == lasso->factor.count)) {
            return false;
        }
        lasso->corners_left--;
        move_to(lasso, lasso->corner);
        (leaves ? leave : join)(lasso, lasso->turning);
        find_rates(lasso);
        find_corner(lasso);
    }
    move_to(lasso, fmin(penalty, lasso->penalty));
    return true;
}

/* A constant column becomes 0, and so never joins. */
static void standardise(const prad_lasso_path *lasso, size_t rows, double *line) {
    const size_t length = lasso->columns.length;
    const double largest = lasso->kernels->largest(line, length);
    lasso->kernels->blend(line, largest > 1e-300 ? 1 / largest : 0, line, 0, length);
    const double mean = lasso->kernels->dot(line, lasso->row_weights, length);
    for (size_t row = 0; row < rows; row++) {
        line[row] -= mean;
    }
    const double deviation = sqrt(weighted_dot(lasso, line, line));
    lasso->kernels->blend(line, deviation > PRAD_ROUNDING_SHARE ? 1 / deviation : 0, line, 0,
                          length);
}

static void load(prad_lasso_path *lasso, const prad_training *training, const double *row_weights) {
    double total = 0;
    double positive = 0;
    for (size_t row = 0; row < training->rows; row++) {
        total += row_weights[row];
        positive += row_weights[row] * training->positive[row];
    }
    double *residuals = lasso->prediction_rates;
    for (size_t row = 0; row < training->rows; row++) {
        lasso->row_weights[row] = row_weights[row] / total;
        lasso->predictions[row] = positive / total;
        residuals[row] = training->positive[row] - positive / total;
    }
    for (size_t column = 0; column < training->columns; column++) {
        prad_training_copy_column(training, column, prad_matrix_line(&lasso->columns, column));
        standardise(lasso, training->rows, prad_matrix_line(&lasso->columns, column));
    }
    covariances(lasso, residuals, &lasso->columns, lasso->correlations);
    lasso->penalty =
        lasso->kernels->largest(lasso->correlations, prad_padded_to_lanes(training->columns));
}

prad_status prad_lasso_path_start(prad_arena *arena, prad_isa isa, const prad_training *training,
                                  const double *row_weights, prad_lasso_path **lasso) {
    const size_t rows = training->rows;
    const size_t columns = training->columns;
    const size_t most = columns < PRAD_LASSO_MOST_COLUMNS ? columns : PRAD_LASSO_MOST_COLUMNS;
    prad_lasso_path *made = NULL;
    PRAD_NEW(arena, made, 1);
    *made = (prad_lasso_path){.kernels = prad_matrix_kernels_for(isa),
                              .columns = prad_matrix_new(arena, columns, rows),
                              .row_weights = prad_matrix_new(arena, 1, rows).values,
                              .weighted = prad_matrix_new(arena, 1, rows).values,
                              .predictions = prad_matrix_new(arena, 1, rows).values,
                              .corners_left = 50 * most,
                              .correlations = prad_matrix_new(arena, 1, columns).values,
                              .used = prad_matrix_new(arena, most, rows),
                              .factor = prad_matrix_new(arena, most, most),
                              .signs = prad_matrix_new(arena, 1, most).values,
                              .weights = prad_matrix_new(arena, 1, most).values,
                              .weight_rates = prad_matrix_new(arena, 1, most).values,
                              .prediction_rates = prad_matrix_new(arena, 1, rows).values,
                              .correlation_rates = prad_matrix_new(arena, 1, columns).values};
    PRAD_NEW(arena, made->states, columns);
    PRAD_NEW(arena, made->used_columns, most);
    PRAD_TRY(prad_arena_status(arena));
    made->used.count = 0;
    load(made, training, row_weights);
    find_rates(made);
    find_corner(made);
    *lasso = made;
    return PRAD_OK;
}

double prad_lasso_path_penalty(const prad_lasso_path *lasso) {
    return lasso->penalty;
}

size_t prad_lasso_path_columns(const prad_lasso_path *lasso, size_t *columns) {
    memcpy(columns, lasso->used_columns, lasso->used.count * sizeof *columns);
    return lasso->used.count;
}

const double *prad_lasso_path_predictions(const prad_lasso_path *lasso) {
    return lasso->predictions;
}
