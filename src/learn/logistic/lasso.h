/* One Newton step of an L1 fit: the minimum, over a few chosen columns, of the penalty plus the
 * loss's quadratic approximation. */
#ifndef PRAD_LEARN_LOGISTIC_LASSO_H
#define PRAD_LEARN_LOGISTIC_LASSO_H

#include "base/arena.h"
#include "kernels/matrix.h"

#include <math.h>

typedef struct prad_lasso {
    const prad_matrix_kernels *kernels;
    prad_arena *arena;
    size_t capacity;
    /* The share added to the Hessian's diagonal, so that columns may depend on each other. */
    double damping;
    /* The caller fills these three. Solving changes the gradient, and moves the weights to the
     * minimum, where those not in use are exactly 0. */
    prad_matrix columns; /* Each times the root of the rows' curvature. */
    double *gradient;
    double *weights;
    double *diagonal, *signs, *given, *change; /* Scratch, by column. */
    double *multipliers;                       /* Scratch, a block per column. */
    double *moved;                             /* Scratch, by row. */
    prad_matrix tableau;
} prad_lasso;

/* By how much a weight and the loss's gradient there miss the condition for a minimum. */
static inline double prad_lasso_violation(double weight, double gradient) {
    const double excess = fabs(gradient) - 1;
    return weight != 0 ? fabs(gradient + copysign(1, weight)) : (excess + fabs(excess)) / 2;
}

/* Makes room for `count` columns. Set `kernels`, `arena` and the columns' length first. */
prad_status prad_lasso_resize(prad_lasso *lasso, size_t count);

/* Coordinate descent, which is cheap for many columns unless they are nearly dependent. Returns
 * whether a sweep met violations that sum to at most `tolerance`. */
bool prad_lasso_descend(prad_lasso *lasso, double tolerance, size_t most_sweeps);

/* Prepares for pivoting, from the columns and the weights. Those in use must come first. */
void prad_lasso_factor(prad_lasso *lasso);

/* An active-set method, which is exact however the columns are related. It can be called again,
 * and cheaply, with a new gradient at the weights that it found. */
void prad_lasso_pivot(prad_lasso *lasso, double tolerance);

#endif
