/* DeLong, DeLong and Clarke-Pearson (1988). Rows count as independent, and no score is NaN. With
 * fewer than two rows of a class, the interval and the test are NaN. */
#ifndef PRAD_STATS_DELONG_H
#define PRAD_STATS_DELONG_H

#include "data/result.h"
#include "stats/hypothesis.h"

/* The interval is clipped to [0, 1]. */
prad_status prad_delong_estimate(const double *scores, const bool *positive, size_t rows,
                                 prad_estimate *estimate);

/* Two models' scores of the same rows. The statistic is positive if the first has the larger AUC.
 */
prad_status prad_delong_test(const double *first, const double *second, const bool *positive,
                             size_t rows, prad_test *test);

#endif
