/* Tests between groups of values. A NaN is left out, with its partner in a paired test. Where a
 * test is undefined, such as for too few values, its statistic and p are NaN. */
#ifndef PRAD_STATS_HYPOTHESIS_H
#define PRAD_STATS_HYPOTHESIS_H

#include "base/arena.h"
#include "data/lists.h"

typedef struct prad_test {
    double statistic;
    double p; /* Two-sided, unless the test says otherwise. */
} prad_test;

/* Student's, with a pooled variance. The statistic is positive if the first has the larger mean. */
prad_test prad_t_test(const prad_numbers *first, const prad_numbers *second);
prad_test prad_paired_t_test(const double *first, const double *second, size_t count);

typedef enum prad_alternative {
    PRAD_EITHER_IS_GREATER,
    PRAD_FIRST_IS_GREATER,
} prad_alternative;

/* Wilcoxon's rank-sum test by the normal approximation, with the corrections for continuity and
 * ties. The statistic is the first group's U. */
prad_status prad_rank_sum_test(const prad_numbers *first, const prad_numbers *second,
                               prad_alternative alternative, prad_test *test);

/* Its p from U, for callers that keep ranks. `ties` sums t³ − t over the groups of t equal values.
 */
double prad_rank_sum_p(double u, size_t first_count, size_t second_count, double ties,
                       prad_alternative alternative);

/* With the correction for ties. Empty groups are passed over. */
prad_status prad_kruskal_wallis_test(const prad_numbers *groups, size_t count, prad_test *test);

/* Ansari and Bradley's test of spread, after each group's median is taken from it. It is exact for
 * groups below 55 without ties. */
prad_status prad_ansari_bradley_test(const prad_numbers *first, const prad_numbers *second,
                                     prad_test *test);

/* Spearman's coefficient as the statistic, with p from Student's distribution. */
prad_status prad_spearman_test(const double *first, const double *second, size_t count,
                               prad_test *test);

/* Holm's adjusted p-values. A NaN stays one and does not count. The two may be one array. */
prad_status prad_holm(const double *p, size_t count, double *adjusted);

#endif
