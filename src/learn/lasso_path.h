/* The LASSO for least squares. It minimises the weighted mean of (y - b - w·x)²/2 plus λ|w|₁, for
 * labels y of 0 or 1 and columns that are standardised with the same weights. The solution is
 * piecewise linear in λ, so it is followed exactly from corner to corner (Efron et al. 2004). */
#ifndef PRAD_LEARN_LASSO_PATH_H
#define PRAD_LEARN_LASSO_PATH_H

#include "base/cpu.h"
#include "learn/training.h"

enum {
    /* The path ends before it would use more columns. */
    PRAD_LASSO_MOST_COLUMNS = 200
};

typedef struct prad_lasso_path prad_lasso_path;

/* Starts where every weight is 0. A row of weight 0 plays no part in the fit, but is predicted. */
prad_status prad_lasso_path_start(prad_arena *arena, prad_isa isa, const prad_training *training,
                                  const double *row_weights, prad_lasso_path **lasso);

/* The present λ. */
double prad_lasso_path_penalty(const prad_lasso_path *lasso);

/* Lowers λ to `penalty`, if it is above that. False if the path ends first. */
bool prad_lasso_path_descend(prad_lasso_path *lasso, double penalty);

/* Lists the columns whose weight is not 0, in the order that they joined, and returns their number.
 */
size_t prad_lasso_path_columns(const prad_lasso_path *lasso, size_t *columns);

/* For each row. */
const double *prad_lasso_path_predictions(const prad_lasso_path *lasso);

#endif
