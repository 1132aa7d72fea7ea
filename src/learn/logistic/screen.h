/* The candidates of L1 fits: the few features that any fit of the batch may use. The others are
 * only checked, in one pass over the table for all fits, and admitted when a fit calls for them. */
#ifndef PRAD_LEARN_LOGISTIC_SCREEN_H
#define PRAD_LEARN_LOGISTIC_SCREEN_H

#include "learn/logistic/batch.h"

typedef struct prad_logistic_screen {
    const prad_logistic_batch *batch;
    prad_matrix columns; /* A line per candidate. The first is the intercept's. */
    size_t *feature;     /* Of each candidate. */
    double squares;      /* The sum over all the columns. */
    bool *admitted;      /* By feature. */
    double *steepness;   /* By feature: its largest gradient per unit of cost when last measured. */
    double *scratch;
} prad_logistic_screen;

prad_status prad_logistic_screen_new(prad_arena *arena, const prad_logistic_batch *batch,
                                     prad_logistic_screen *screen);

/* Measures the features' steepness where the batch's fits are now. */
void prad_logistic_screen_measure(prad_logistic_screen *screen);

/* If some other feature should have a weight at this cost, admits the steepest of those that should
 * or nearly should, and returns true. */
bool prad_logistic_screen_admit(prad_logistic_screen *screen, double cost);

/* What about `wanted` of the values reach, or 0 if there are no more than that. Reorders them. */
double prad_logistic_cutoff(double *values, size_t count, size_t wanted);

#endif
