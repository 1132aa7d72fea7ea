/* The error of an AUC from the influence of each row, after DeLong, DeLong and Clarke-Pearson
 * (1988). Rows count as independent, and intervals are clipped to [0, 1]. */
#ifndef PRAD_STATS_DELONG_H
#define PRAD_STATS_DELONG_H

#include "stats/hypothesis.h"
#include "stats/ranking.h"

/* With `is_unbiased`, each class's variance is over n - 1, as DeLong has it, in place of n. */
prad_status prad_influence_interval(const prad_ranking *ranking, const bool *positive, size_t rows,
                                    bool is_unbiased, prad_estimate *estimate);

/* As published, for scores that are not NaN. With fewer than two rows of a class, this interval and
 * the test below are NaN. */
prad_status prad_delong_estimate(const double *scores, const bool *positive, size_t rows,
                                 prad_estimate *estimate);

/* Two models' scores of the same rows. The statistic is positive if the first has the larger AUC.
 */
prad_status prad_delong_test(const double *first, const double *second, const bool *positive,
                             size_t rows, prad_test *test);

#endif
