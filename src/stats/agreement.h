/* How well rankings and grades agree. */
#ifndef PRAD_STATS_AGREEMENT_H
#define PRAD_STATS_AGREEMENT_H

#include "stats/hypothesis.h"

/* Kendall's W, corrected for ties, as the statistic, with p from χ². `scores` is at
 * [judge * items + item] and holds no NaN. */
prad_status prad_kendall_concordance(const double *scores, size_t judges, size_t items,
                                     prad_test *test);

/* Cohen's kappa with quadratic weights, from counts at [truth * grades + predicted]. NaN if chance
 * alone would give no disagreement. */
double prad_quadratic_kappa(const double *counts, size_t grades);

#endif
