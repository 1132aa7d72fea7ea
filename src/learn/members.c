#include "learn/members.h"

#include <math.h>
#include <string.h>

enum {
    COSTS = 6
};

/* For ridge, C times the columns: the variance of the log odds that the penalty expects. */
static const double ridge_variances[COSTS] = {0.1, 0.5, 2.5, 12.5, 60, 300};
/* For the lasso, 1 / C in standard errors of a column's gradient: about the z that gets it in. */
static const double lasso_bars[COSTS] = {3.2, 2.4, 1.8, 1.3, 0.8, 0.4};

void prad_weigh_by_likelihood(const prad_inner_folds *folds, double *logs, size_t count) {
    double most = -INFINITY;
    for (size_t index = 0; index < count; index++) {
        most = fmax(most, logs[index]);
    }
    double total = 0;
    for (size_t index = 0; index < count; index++) {
        logs[index] = exp((logs[index] - most) / folds->rows_per_patient);
        total += logs[index];
    }
    for (size_t index = 0; index < count; index++) {
        logs[index] /= total;
    }
}

static void list_costs(const prad_logistic_problem *problem, double *costs) {
    double positives = 0;
    for (size_t row = 0; row < problem->rows; row++) {
        positives += problem->positive[row];
    }
    const double error = sqrt(fmax(0.5, positives * (1 - positives / (double)problem->rows)));
    for (size_t cost = 0; cost < COSTS; cost++) {
        costs[cost] = problem->penalty == PRAD_PENALTY_L2
                          ? ridge_variances[cost] / (double)problem->features
                          : 1 / (lasso_bars[cost] * error);
    }
}

/* The solver penalises its intercept. A large constant column serves as one that is all but free.
 */
static prad_status free_intercept(prad_arena *arena, prad_logistic_problem *problem) {
    const size_t count = problem->rows * problem->features;
    double *values = NULL;
    PRAD_NEW_UNSET(arena, values, count + problem->rows);
    memcpy(values, problem->values, count * sizeof *values);
    for (size_t row = 0; row < problem->rows; row++) {
        values[count + row] = 5 * sqrt((double)problem->features);
    }
    problem->values = values;
    problem->features++;
    return PRAD_OK;
}

/* Each fold's model has its own intercept, which says nothing of a row. */
static void centre_folds(const prad_inner_folds *folds, double *scores) {
    const size_t rows = folds->training->rows;
    for (size_t fold = 0; fold < folds->count; fold++) {
        double sum = 0;
        double count = 0;
        for (size_t row = 0; row < rows; row++) {
            sum += folds->fold[row] == fold ? scores[row] : 0;
            count += folds->fold[row] == fold;
        }
        for (size_t row = 0; row < rows; row++) {
            scores[row] -= folds->fold[row] == fold ? sum / count : 0;
        }
    }
}

/* The mean position, weighted by likelihood, is steadier than the best one. */
static size_t choose_cost(const prad_inner_folds *folds, double *scores) {
    double weights[COSTS];
    for (size_t cost = 0; cost < COSTS; cost++) {
        double *own = scores + cost * folds->training->rows;
        centre_folds(folds, own);
        weights[cost] = prad_calibrator_fit(folds->calibrator, own).log_likelihood;
    }
    prad_weigh_by_likelihood(folds, weights, COSTS);
    double position = 0;
    for (size_t cost = 0; cost < COSTS; cost++) {
        position += weights[cost] * (double)cost;
    }
    return (size_t)lrint(position);
}

static double mean_score(const prad_training *training, const double *weights) {
    double sum = 0;
    for (size_t column = 0; column < training->columns; column++) {
        for (size_t row = 0; weights[column] != 0 && row < training->rows; row++) {
            sum += weights[column] * training->stored[column * training->rows + row];
        }
    }
    return sum / (double)training->rows;
}

prad_status prad_linear_member(prad_arena *arena, const prad_inner_folds *folds,
                               prad_penalty penalty, prad_member *member) {
    const prad_training *training = folds->training;
    double *scores = NULL;
    PRAD_NEW(arena, scores, COSTS * training->rows);
    *member =
        (prad_member){.held_out = scores, .least_spread = penalty == PRAD_PENALTY_L1 ? 0.3 : 0.01};
    PRAD_NEW(arena, member->weights, training->columns + 1);
    if (training->columns == 0) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    double costs[COSTS];
    prad_logistic_problem problem = {.rows = training->rows,
                                     .features = training->columns,
                                     .values = training->stored,
                                     .positive = training->positive,
                                     .penalty = penalty,
                                     .costs = {COSTS, costs},
                                     .folds = folds->count,
                                     .fold = folds->fold};
    list_costs(&problem, costs);
    if (penalty == PRAD_PENALTY_L2) {
        PRAD_TRY(free_intercept(&scratch, &problem));
    }
    prad_logistic_solver *solver = NULL;
    PRAD_TRY(prad_logistic_start(&scratch, folds->isa, &problem, &solver));
    PRAD_TRY(prad_logistic_cross_validate(solver, scores));
    const size_t cost = choose_cost(folds, scores);
    double intercept = 0;
    PRAD_TRY(prad_logistic_fit(solver, cost, member->weights, &intercept));
    member->held_out = scores + cost * training->rows;
    member->offset = mean_score(training, member->weights);
    return PRAD_OK;
}
