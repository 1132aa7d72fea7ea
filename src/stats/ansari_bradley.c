/* The test scores each value by its rank from the nearer end, so the wider group scores less. */
#include "num/order.h"
#include "num/present.h"
#include "stats/distribution.h"
#include "stats/hypothesis.h"
#include "stats/pooled_ranks.h"

#include <math.h>

enum {
    EXACT_BELOW = 55
};

static prad_status centre(prad_arena *arena, const prad_numbers *values, prad_numbers *centred) {
    PRAD_NEW_UNSET(arena, centred->items, values->count);
    centred->count = prad_keep_present(values->items, values->count, centred->items);
    const double median = prad_quantile(centred->items, centred->count, 0.5);
    for (size_t index = 0; index < centred->count; index++) {
        centred->items[index] -= median;
    }
    return PRAD_OK;
}

/* Counts the ways for `chosen` of the ranks from 1 to `total` to reach each sum of scores. */
static prad_status exact_p(size_t chosen, size_t total, double statistic, double *p) {
    PRAD_SCRATCH(scratch);
    const size_t sums = chosen * ((total + 1) / 2) + 1;
    double *ways = NULL;
    PRAD_NEW(&scratch, ways, (chosen + 1) * sums);
    ways[0] = 1;
    for (size_t rank = 0; rank < total; rank++) {
        const size_t score = rank / 2 + 1;
        for (size_t taken = chosen; taken > 0; taken--) {
            for (size_t sum = score; sum < sums; sum++) {
                ways[taken * sums + sum] += ways[(taken - 1) * sums + sum - score];
            }
        }
    }
    double all = 0;
    double tails[2] = {0};
    for (size_t sum = 0; sum < sums; sum++) {
        const double count = ways[chosen * sums + sum];
        all += count;
        tails[0] += (double)sum <= statistic ? count : 0;
        tails[1] += (double)sum >= statistic ? count : 0;
    }
    *p = fmin(2 * fmin(tails[0], tails[1]) / all, 1);
    return PRAD_OK;
}

prad_status prad_ansari_bradley_test(const prad_numbers *first, const prad_numbers *second,
                                     prad_test *test) {
    PRAD_SCRATCH(scratch);
    prad_numbers groups[2];
    prad_pooled_ranks pooled;
    PRAD_TRY(centre(&scratch, first, &groups[0]));
    PRAD_TRY(centre(&scratch, second, &groups[1]));
    PRAD_TRY(prad_pool_ranks(&scratch, groups, 2, &pooled));
    *test = (prad_test){NAN, NAN};
    if (groups[0].count < 2 || groups[1].count < 2 || pooled.squares == 0) {
        return PRAD_OK;
    }
    const double total = (double)pooled.total;
    double sums[2] = {0};
    double squares = 0;
    for (size_t group = 0; group < 2; group++) {
        for (size_t index = 0; index < groups[group].count; index++) {
            const double rank = pooled.groups[group].items[index];
            const double score = fmin(rank, total + 1 - rank);
            sums[group] += score;
            squares += score * score;
        }
    }
    test->statistic = sums[0];
    if (pooled.ties == 0 && groups[0].count < EXACT_BELOW && groups[1].count < EXACT_BELOW) {
        return exact_p(groups[0].count, pooled.total, sums[0], &test->p);
    }
    /* The moments of a sum of scores that are drawn without replacement. As in Hollander and Wolfe,
     * the mean score is the one that distinct values would have. */
    const double mean = floor((total + 1) * (total + 1) / 4) / total;
    const double variance = (double)groups[0].count * (double)groups[1].count / (total - 1) *
                            (squares / total - mean * mean);
    test->p = 2 * prad_normal_tail(fabs(sums[0] - (double)groups[0].count * mean) / sqrt(variance));
    return PRAD_OK;
}
