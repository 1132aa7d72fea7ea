/* Proximal Newton steps of one L1 fit on the screen's candidates. A step involves those that have a
 * weight and the steepest of those that should have one. */
#ifndef PRAD_LEARN_LOGISTIC_NEWTON_H
#define PRAD_LEARN_LOGISTIC_NEWTON_H

#include "learn/logistic/lasso.h"
#include "learn/logistic/screen.h"

typedef struct prad_logistic_newton {
    const prad_logistic_batch *batch;
    const prad_logistic_screen *screen;
    bool descends; /* Coordinate descent is worth trying. Cleared when it fails. */
    bool moved;    /* Set when a step changes a fit. */
    prad_lasso lasso;
    size_t *chosen;             /* The candidates of this step. */
    double *gradient, *waiting; /* By candidate. */
    double *by_row;
} prad_logistic_newton;

prad_status prad_logistic_newton_new(prad_arena *arena, const prad_logistic_screen *screen,
                                     prad_logistic_newton *newton);

/* Moves a fit, and its weight per candidate, until the violations sum to at most `tolerance`. */
prad_status prad_logistic_newton_converge(prad_logistic_newton *newton, size_t fit, double *weights,
                                          double tolerance);

#endif
