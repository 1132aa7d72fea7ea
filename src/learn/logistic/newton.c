#include "learn/logistic/newton.h"

#include <string.h>

enum {
    MOST_STEPS = 1000,
    MOST_STEPS_PER_HESSIAN = 8,
    FEWEST_ENTERING = 2,
    FEWEST_FOR_DESCENT = 128
};

/* Damping rises while steps are cut short, as when rounding has spoilt a singular Hessian. At the
 * most, a step is plain steepest descent, and only rounding can make that fail. */
static const double least_damping = 1e-13;
static const double first_damping = 1e-9;
static const double most_damping = 1e6;

prad_status prad_logistic_newton_new(prad_arena *arena, const prad_logistic_screen *screen,
                                     prad_logistic_newton *newton) {
    const prad_logistic_batch *batch = screen->batch;
    const size_t columns = batch->problem->features + 1;
    const size_t length = batch->scores.length;
    *newton = (prad_logistic_newton){.batch = batch, .screen = screen};
    newton->lasso = (prad_lasso){
        .kernels = batch->matrix, .arena = arena, .columns = {NULL, 0, length, length}};
    PRAD_NEW_UNSET(arena, newton->chosen, columns);
    PRAD_NEW_UNSET(arena, newton->gradient, columns);
    PRAD_NEW_UNSET(arena, newton->waiting, columns);
    PRAD_NEW_UNSET(arena, newton->by_row, length);
    return PRAD_OK;
}

/* Lists the candidates that have a weight or should, and returns their number. */
static size_t list_contenders(prad_logistic_newton *newton, const double *weights) {
    const double *gradient = newton->gradient;
    size_t *chosen = newton->chosen;
    const size_t known = newton->screen->columns.count;
    size_t count = 0;
    for (size_t index = 0; index < known; index++) {
        chosen[count] = index;
        count += (fabs(weights[index]) > 0) | (fabs(gradient[index]) > 1);
    }
    return count;
}

static double violations_of(const prad_logistic_newton *newton, const double *weights,
                            size_t count) {
    double sum = 0;
    for (size_t place = 0; place < count; place++) {
        const size_t index = newton->chosen[place];
        sum += prad_lasso_violation(weights[index], newton->gradient[index]);
    }
    return sum;
}

/* Puts the listed candidates that have a weight first, and after them only the steepest of the
 * others. Returns the new count. */
static size_t shorten_list(prad_logistic_newton *newton, const double *weights, size_t count) {
    size_t used = 0;
    size_t *chosen = newton->chosen;
    for (size_t place = 0; place < count; place++) {
        const size_t index = chosen[place];
        chosen[place] = chosen[used];
        chosen[used] = index;
        used += weights[index] != 0;
    }
    for (size_t place = used; place < count; place++) {
        newton->waiting[place - used] = fabs(newton->gradient[chosen[place]]);
    }
    const size_t room = prad_padded_to_lanes(used + used / 4 + FEWEST_ENTERING) - used;
    const double cutoff = prad_logistic_cutoff(newton->waiting, count - used, room);
    size_t kept = used;
    for (size_t place = used; place < count; place++) {
        chosen[kept] = chosen[place];
        kept += fabs(newton->gradient[chosen[place]]) >= cutoff;
    }
    return kept;
}

static void fill_lasso(prad_logistic_newton *newton, size_t fit, const double *weights) {
    const prad_logistic_batch *batch = newton->batch;
    const prad_lasso *lasso = &newton->lasso;
    const prad_matrix *columns = &lasso->columns;
    batch->matrix->roots(prad_matrix_line(&batch->curvatures, fit), columns->length,
                         newton->by_row);
    for (size_t place = 0; place < columns->count; place++) {
        const size_t index = newton->chosen[place];
        batch->matrix->multiply(prad_matrix_line(&newton->screen->columns, index), newton->by_row,
                                columns->length, prad_matrix_line(columns, place));
        lasso->gradient[place] = newton->gradient[index];
        lasso->weights[place] = weights[index];
    }
}

/* Renews the lasso's gradient, and returns the sum of its violations. */
static double renew_lasso(prad_logistic_newton *newton, size_t fit) {
    const prad_logistic_batch *batch = newton->batch;
    const prad_lasso *lasso = &newton->lasso;
    double sum = 0;
    for (size_t place = 0; place < lasso->columns.count; place++) {
        lasso->gradient[place] =
            batch->matrix->dot(prad_matrix_line(&newton->screen->columns, newton->chosen[place]),
                               prad_matrix_line(&batch->slopes, fit), batch->slopes.length);
        sum += prad_lasso_violation(lasso->weights[place], lasso->gradient[place]);
    }
    return sum;
}

/* Moves a fit toward the lasso's weights, and returns the share of the way that it went. */
static double advance(prad_logistic_newton *newton, size_t fit, double *weights) {
    const prad_logistic_batch *batch = newton->batch;
    const prad_lasso *lasso = &newton->lasso;
    double *move = memset(newton->by_row, 0, batch->scores.length * sizeof *move);
    /* The penalty is convex, so along the way it stays under this chord. */
    prad_bend chord = {0};
    for (size_t place = 0; place < lasso->columns.count; place++) {
        const size_t index = newton->chosen[place];
        if (lasso->weights[place] != weights[index]) {
            batch->matrix->blend(move, 1, prad_matrix_line(&newton->screen->columns, index),
                                 lasso->weights[place] - weights[index], batch->scores.length);
            chord.slope += fabs(lasso->weights[place]) - fabs(weights[index]);
        }
    }
    const double distance = prad_logistic_search(batch, fit, move, chord, 1);
    for (size_t place = 0; place < lasso->columns.count; place++) {
        double *weight = &weights[newton->chosen[place]];
        *weight += distance * (lasso->weights[place] - *weight);
    }
    newton->moved |= distance > 0;
    return distance;
}

/* Takes a step on the listed candidates, and more with the same Hessian while they pay. Returns
 * the share of the first step that was taken. */
static double improve(prad_logistic_newton *newton, size_t fit, double *weights, double tolerance) {
    prad_lasso *lasso = &newton->lasso;
    const size_t count = lasso->columns.count;
    double violations = violations_of(newton, weights, count);
    fill_lasso(newton, fit, weights);
    if (newton->descends && count >= FEWEST_FOR_DESCENT) {
        /* Descent may use as many sweeps as would pay for pivoting. */
        newton->descends = prad_lasso_descend(lasso, violations / 5, count / 2);
        if (newton->descends) {
            return advance(newton, fit, weights);
        }
    }
    prad_lasso_factor(lasso);
    for (int step = 0; step < MOST_STEPS_PER_HESSIAN; step++) {
        prad_lasso_pivot(lasso, violations / 100);
        const double distance = advance(newton, fit, weights);
        if (distance < 1) {
            return step > 0 ? 1 : distance;
        }
        const double before = violations;
        violations = renew_lasso(newton, fit);
        if (!(violations < before / 3 && violations > tolerance)) {
            break;
        }
    }
    return 1;
}

prad_status prad_logistic_newton_converge(prad_logistic_newton *newton, size_t fit, double *weights,
                                          double tolerance) {
    const prad_matrix_kernels *kernels = newton->batch->matrix;
    const prad_matrix slopes = prad_matrix_lines(&newton->batch->slopes, fit, 1);
    double *damping = &newton->lasso.damping;
    *damping = first_damping;
    for (int step = 0; step < MOST_STEPS && *damping < most_damping; step++) {
        kernels->dots(&slopes, &newton->screen->columns, newton->gradient, 0);
        const size_t count = list_contenders(newton, weights);
        const double squares = kernels->dot(slopes.values, slopes.values, slopes.length);
        const double allowed =
            fmax(tolerance, PRAD_LOGISTIC_ROUNDING * sqrt(newton->screen->squares * squares));
        if (!(violations_of(newton, weights, count) > allowed)) {
            break;
        }
        PRAD_TRY(prad_lasso_resize(&newton->lasso, shorten_list(newton, weights, count)));
        const double share = improve(newton, fit, weights, allowed);
        *damping = share < 0.01 ? *damping * 30 : fmax(*damping / 4, least_damping);
    }
    return PRAD_OK;
}
