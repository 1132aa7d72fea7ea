/* Walks batches of folds up the costs. A tuning fit starts from its own fold's fit at the cost
 * before, never from one that has seen the rows it holds out. */
#include "learn/logistic/solver.h"

#include "learn/logistic/batch.h"
#include "num/symmetric.h"

/* scikit-learn's default for liblinear, which scales it by the share of the smaller class. */
static const double liblinear_tolerance = 1e-4;

struct prad_logistic_solver {
    prad_logistic_batch batch;
    const prad_logistic_method *method;
    void *state;
};

static size_t fits_in_batch(size_t folds) {
    return folds < PRAD_LOGISTIC_MOST_FITS ? folds : PRAD_LOGISTIC_MOST_FITS;
}

prad_status prad_logistic_start(prad_arena *arena, prad_isa isa,
                                const prad_logistic_problem *problem,
                                prad_logistic_solver **solver) {
    prad_logistic_solver *made = NULL;
    PRAD_NEW(arena, made, 1);
    const size_t fits = problem->folds > 0 ? fits_in_batch(problem->folds) : 1;
    made->batch = (prad_logistic_batch){
        .problem = problem,
        .matrix = prad_matrix_kernels_for(isa),
        .loss = prad_logistic_kernels_for(isa),
        .costs = prad_matrix_new(arena, fits, problem->rows),
        .scores = prad_matrix_new(arena, fits, problem->rows),
        .slopes = prad_matrix_new(arena, fits, problem->rows),
        .curvatures = prad_matrix_new(arena, fits, problem->rows),
    };
    PRAD_TRY(prad_arena_status(arena));
    made->method = problem->penalty == PRAD_PENALTY_L1 ? &prad_logistic_l1 : &prad_logistic_l2;
    *solver = made;
    return made->method->start(arena, &made->batch, &made->state);
}

/* Gives the rows of the fits that leave out `first_fold` and those after it their costs. */
static void set_cost(prad_logistic_batch *batch, size_t first_fold, double cost) {
    const prad_logistic_problem *problem = batch->problem;
    batch->cost = cost;
    for (size_t fit = 0; fit < batch->count; fit++) {
        double *costs = prad_matrix_line(&batch->costs, fit);
        size_t kept = 0;
        size_t positives = 0;
        for (size_t row = 0; row < problem->rows; row++) {
            const bool trains = batch->final || problem->fold[row] != first_fold + fit;
            costs[row] = cost * (trains * (2 * problem->positive[row] - 1));
            kept += trains;
            positives += trains & problem->positive[row];
        }
        const size_t fewer = 2 * positives < kept ? positives : kept - positives;
        batch->reduction[fit] =
            liblinear_tolerance * (double)(fewer > 0 ? fewer : 1) / (double)(kept > 0 ? kept : 1);
        prad_logistic_differentiate(batch, fit);
    }
}

static void begin(prad_logistic_solver *solver, size_t first_fold, size_t count, bool final) {
    solver->batch.count = count;
    solver->batch.final = final;
    prad_matrix_clear(&solver->batch.scores);
    set_cost(&solver->batch, first_fold, 1);
    solver->method->reset(solver->state);
}

static void collect(const prad_logistic_batch *batch, size_t first_fold, double *scores) {
    for (size_t row = 0; row < batch->problem->rows; row++) {
        const size_t fold = batch->problem->fold[row];
        if (fold >= first_fold && fold < first_fold + batch->count) {
            scores[row] = prad_matrix_line(&batch->scores, fold - first_fold)[row];
        }
    }
}

prad_status prad_logistic_cross_validate(prad_logistic_solver *solver, double *scores) {
    const prad_logistic_problem *problem = solver->batch.problem;
    for (size_t first = 0; first < problem->folds; first += PRAD_LOGISTIC_MOST_FITS) {
        begin(solver, first, fits_in_batch(problem->folds - first), false);
        for (size_t cost = 0; cost < problem->costs.count; cost++) {
            set_cost(&solver->batch, first, problem->costs.items[cost]);
            PRAD_TRY(solver->method->solve(solver->state));
            collect(&solver->batch, first, scores + cost * problem->rows);
            if (first == 0) {
                PRAD_TRY(solver->method->remember(solver->state, cost));
            }
        }
    }
    return PRAD_OK;
}

prad_status prad_logistic_fit(prad_logistic_solver *solver, size_t cost, double *weights,
                              double *intercept) {
    begin(solver, 0, 1, true);
    solver->method->recall(solver->state, cost);
    set_cost(&solver->batch, 0, solver->batch.problem->costs.items[cost]);
    PRAD_TRY(solver->method->solve(solver->state));
    solver->method->weights(solver->state, weights, intercept);
    return PRAD_OK;
}
