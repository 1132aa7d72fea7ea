#include "learn/svm.h"

#include "kernels/svm.h"
#include "num/order.h"
#include "num/symmetric.h"

#include <math.h>
#include <string.h>

enum {
    MOST_COLUMNS = 256,
    BOLD_STEPS = 25,
    MOST_STEPS = 200
};

static const double largest_value = 1000;
/* Of the gap between the primal and dual objectives, as a share of either. */
static const double tolerance = 1e-10;

struct prad_svm {
    const prad_matrix_kernels *matrices;
    const prad_svm_kernels *kernels;
    size_t count; /* The true rows. Those that pad them are all 0, and pull on nothing. */
    size_t columns;
    /* Each centred column times the labels of -1 or 1, and then the labels. */
    prad_matrix lines;
    prad_matrix stiff_lines;
    prad_svm_rows rows;
    double *is_real; /* 1 or 0, by row. */
    prad_cholesky cholesky;
    double *means;
    double *model; /* The weights, and then the intercept. */
    double *step;
    double *force;
    double *half_solved;
};

prad_status prad_svm_check(const prad_training *training, const char *place, prad_error *error) {
    if (training->columns > MOST_COLUMNS) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: a support vector machine takes up to %d features, and meets %zu. "
                         "Select fewer first, with a step such as 'lasso' or 'auc_filter'",
                         place, MOST_COLUMNS, training->columns);
    }
    if (training->largest > largest_value) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: a feature reaches %g, which is too large for a support vector "
                         "machine. Put the step 'scale' ahead of it",
                         place, training->largest);
    }
    return PRAD_OK;
}

static void load_lines(prad_svm *svm, const prad_training *training) {
    double *labels = prad_matrix_line(&svm->lines, svm->columns);
    for (size_t row = 0; row < svm->count; row++) {
        labels[row] = 2.0 * training->positive[row] - 1;
        svm->is_real[row] = 1;
    }
    const size_t length = svm->lines.length;
    for (size_t column = 0; column < svm->columns; column++) {
        double *line = prad_matrix_line(&svm->lines, column);
        prad_training_copy_column(training, column, line);
        svm->means[column] = svm->matrices->dot(line, svm->is_real, length) / (double)svm->count;
        svm->matrices->blend(line, 1, svm->is_real, -svm->means[column], length);
        svm->matrices->multiply(line, labels, length, line);
    }
}

/* Points each list at a line of one new block. */
static prad_status share_out(prad_arena *arena, double **const *lists, size_t count,
                             size_t length) {
    const prad_matrix block = prad_matrix_new(arena, count, length);
    PRAD_TRY(prad_arena_status(arena));
    for (size_t index = 0; index < count; index++) {
        *lists[index] = prad_matrix_line(&block, index);
    }
    return PRAD_OK;
}

prad_status prad_svm_start(prad_arena *arena, prad_isa isa, const prad_training *training,
                           prad_svm **svm) {
    prad_svm *made = NULL;
    PRAD_NEW_UNSET(arena, made, 1);
    const size_t size = training->columns + 1;
    *made = (prad_svm){.matrices = prad_matrix_kernels_for(isa),
                       .kernels = prad_svm_kernels_for(isa),
                       .count = training->rows,
                       .columns = training->columns,
                       .lines = prad_matrix_new(arena, size, training->rows),
                       .stiff_lines = prad_matrix_new(arena, size, training->rows),
                       .is_real = prad_matrix_new(arena, 1, training->rows).values,
                       .means = prad_matrix_new(arena, 1, size).values,
                       .cholesky = prad_cholesky_new(arena, size)};
    prad_svm_rows *rows = &made->rows;
    double **const by_row[] = {&rows->surplus,     &rows->loss,         &rows->pull,
                               &rows->slack,       &rows->inverse_pull, &rows->inverse_slack,
                               &rows->surplus_aim, &rows->loss_aim,     &rows->surplus_step,
                               &rows->loss_step,   &rows->pull_step,    &rows->stiffness,
                               &rows->drive,       &rows->move};
    double **const by_column[] = {&made->model, &made->step, &made->force, &made->half_solved};
    PRAD_TRY(share_out(arena, by_row, PRAD_COUNT_OF(by_row), training->rows));
    PRAD_TRY(share_out(arena, by_column, PRAD_COUNT_OF(by_column), size));
    rows->length = made->lines.length;
    load_lines(made, training);
    *svm = made;
    return PRAD_OK;
}

/* Sets `sum` to the lines, each times its multiplier. */
static void mix(const prad_svm *svm, const prad_matrix *lines, const double *multipliers,
                double *sum) {
    const prad_matrix target = prad_matrix_of_line(sum, lines->length);
    prad_matrix_clear(&target);
    svm->matrices->combine(lines, &(prad_multipliers){multipliers, 0, 1, 1}, &target);
}

static void factor(const prad_svm *svm) {
    const prad_matrix *upper = &svm->cholesky.upper;
    for (size_t line = 0; line < svm->lines.count; line++) {
        svm->matrices->multiply(prad_matrix_line(&svm->lines, line), svm->rows.stiffness,
                                svm->lines.length, prad_matrix_line(&svm->stiff_lines, line));
    }
    svm->matrices->dots(&svm->stiff_lines, &svm->lines, upper->values, upper->stride);
    for (size_t column = 0; column < svm->columns; column++) {
        prad_matrix_line(upper, column)[column] += 1;
    }
    prad_cholesky_factor(svm->matrices, &svm->cholesky, 1e-15);
}

/* Solves Newton's equations for the present drive. Returns the largest fall. */
static double find_step(const prad_svm *svm) {
    const prad_matrix *inverse = &svm->cholesky.inverse;
    const prad_matrix drive = prad_matrix_of_line(svm->rows.drive, svm->lines.length);
    const prad_matrix force = prad_matrix_of_line(svm->force, inverse->length);
    svm->matrices->dots(&drive, &svm->lines, svm->force, 0);
    for (size_t column = 0; column < svm->columns; column++) {
        svm->force[column] -= svm->model[column];
    }
    svm->matrices->dots(&force, inverse, svm->half_solved, 0);
    mix(svm, inverse, svm->half_solved, svm->step);
    mix(svm, &svm->lines, svm->step, svm->rows.move);
    return svm->kernels->find_steps(&svm->rows);
}

/* Returns the gap that is left. */
static double descend(const prad_svm *svm) {
    const prad_svm_rows *rows = &svm->rows;
    double gap = svm->kernels->aim_at_optimum(rows);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        /* At the optimum the pulls add up to between one and two times the objective. */
        if (gap <= tolerance * svm->matrices->dot(rows->pull, svm->is_real, rows->length)) {
            break;
        }
        factor(svm);
        const double left = svm->kernels->gap_after(rows, 1 / fmax(1, find_step(svm))) / gap;
        svm->kernels->aim_at_centre(rows, left * left * left * gap / (double)(2 * rows->length));
        /* Steps that go nearly to the boundary are fastest, but once in a while they cycle. */
        const double share = 1 / fmax(1, find_step(svm) / (steps < BOLD_STEPS ? 0.995 : 0.8));
        if (!isfinite(svm->step[svm->columns])) {
            break;
        }
        svm->kernels->advance(rows, share);
        svm->matrices->blend(svm->model, 1, svm->step, share, svm->cholesky.upper.length);
        gap = svm->kernels->aim_at_optimum(rows);
    }
    return gap;
}

/* The loss falls with the intercept until it has passed as many of the rows' hinges as there are
 * positive rows. `move` holds each row's label times its score. */
static double best_intercept(const prad_svm *svm) {
    const double *labels = prad_matrix_line(&svm->lines, svm->columns);
    double *hinges = svm->rows.move;
    double positives = 0;
    for (size_t row = 0; row < svm->count; row++) {
        hinges[row] = labels[row] * (1 - hinges[row]);
        positives += labels[row] > 0;
    }
    return prad_select(hinges, svm->count, positives - 0.5);
}

double prad_svm_solve(prad_svm *svm, double cost, double *weights) {
    const prad_svm_rows *rows = &svm->rows;
    for (size_t row = 0; row < rows->length; row++) {
        rows->surplus[row] = 1;
        rows->loss[row] = 2;
        rows->pull[row] = rows->slack[row] = cost / 2;
    }
    const size_t length = svm->cholesky.upper.length;
    memset(svm->model, 0, length * sizeof *svm->model);
    const double gap = descend(svm);
    svm->model[svm->columns] = 0;
    mix(svm, &svm->lines, svm->model, rows->move);
    /* Where the best that can be done is to call every row alike, the true weights are 0. What is
     * left of them would still rank the rows. */
    if (svm->matrices->dot(svm->model, svm->model, length) <= 2 * gap &&
        svm->matrices->largest(rows->move, rows->length) < 1e-3) {
        memset(rows->move, 0, rows->length * sizeof *rows->move);
        memset(svm->model, 0, length * sizeof *svm->model);
    }
    memcpy(weights, svm->model, svm->columns * sizeof *weights);
    return best_intercept(svm) - svm->matrices->dot(svm->model, svm->means, length);
}
