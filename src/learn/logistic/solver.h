/* Penalised logistic regression: minimises R + C Σ ln(1 + exp(-y (w·x + b))), where R is the L1
 * norm of (w, b) or half its squared L2 norm. This is liblinear's problem, penalised intercept
 * included. learn/logistic/l1.c, learn/logistic/newton.h and learn/logistic/l2.c describe the
 * methods.
 *
 * For L2, |gradient| / |(w, b)| bounds the relative error of the weights. The final fit ends when
 * it is under 1e-8, and a tuning fit under 3e-4. For L1, the sizes of the least subgradient must
 * sum to under 1e-8 and 1e-4. A tuning fit must also pass liblinear's own test at scikit-learn's
 * default tolerance. Any fit ends sooner where rounding hides the gradient, as it can for dependent
 * columns at costs in the thousands and above.
 *
 * L1 weights that are not in use are exactly 0, and equal rows get equal scores. Every instruction
 * set gives the same bits. Memory is a few times that of the values, plus 100 numbers per row. */
#ifndef PRAD_LEARN_LOGISTIC_SOLVER_H
#define PRAD_LEARN_LOGISTIC_SOLVER_H

#include "base/arena.h"
#include "base/cpu.h"
#include "data/lists.h"

typedef enum prad_penalty {
    PRAD_PENALTY_L1,
    PRAD_PENALTY_L2,
} prad_penalty;

typedef struct prad_logistic_problem {
    size_t rows;
    size_t features;
    const double *values; /* Finite, at [feature * rows + row]. */
    const bool *positive;
    prad_penalty penalty;
    prad_numbers costs; /* The values of C to try, rising. */
    size_t folds;       /* 0 when there is nothing to tune. */
    const size_t *fold; /* The fold that holds each row out. */
} prad_logistic_problem;

/* Keeps the work that the tuning fits and the final fit share. */
typedef struct prad_logistic_solver prad_logistic_solver;

/* The problem and its arrays must outlive the solver. */
prad_status prad_logistic_start(prad_arena *arena, prad_isa isa,
                                const prad_logistic_problem *problem,
                                prad_logistic_solver **solver);

/* Fits every cost without every fold. Sets scores[cost * rows + row] to w·x + b under the fit that
 * held the row out. */
prad_status prad_logistic_cross_validate(prad_logistic_solver *solver, double *scores);

/* Fits one of the costs on all rows. */
prad_status prad_logistic_fit(prad_logistic_solver *solver, size_t cost, double *weights,
                              double *intercept);

#endif
