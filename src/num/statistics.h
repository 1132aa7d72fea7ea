/* First-order statistics of a list of finite numbers, under the conventions of any study. */
#ifndef PRAD_NUM_STATISTICS_H
#define PRAD_NUM_STATISTICS_H

#include "kernels/statistic.h"
#include "num/moments.h"
#include "num/order.h"

/* Values, with the work that their statistics share. */
typedef struct prad_observations {
    double *values;
    size_t count;
    prad_conventions conventions;
    prad_moments moments;
    /* What the bins divide equally; at first the values' own range. The end bins take the rest. */
    prad_span binned;
    int selections;
    bool is_sorted;
} prad_observations;

/* The statistics reorder `values`. */
prad_observations prad_observe(double *values, size_t count, const prad_conventions *conventions);

/* NaN for no values. A spread, shape or ratio that flat values or a mean of 0 leave undefined is 0.
 * A result does not depend on which others were asked for. */
double prad_statistic_of(prad_observations *observations, prad_statistic statistic);

/* The mean distance of the values from `centre`. There is at least one. */
double prad_mean_distance(prad_observations *observations, double centre);

#endif
