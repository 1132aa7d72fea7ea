#include "stats/hypothesis.h"

#include "num/clamp.h"
#include "num/order.h"
#include "num/running.h"
#include "stats/correlation.h"
#include "stats/distribution.h"
#include "stats/pooled_ranks.h"

#include <math.h>

static const prad_test undefined = {NAN, NAN};

static prad_test student(double t, double freedom) {
    return freedom < 1 ? undefined : (prad_test){t, 2 * prad_student_tail(fabs(t), freedom)};
}

prad_test prad_t_test(const prad_numbers *first, const prad_numbers *second) {
    const prad_running one = prad_running_of(first->items, first->count);
    const prad_running other = prad_running_of(second->items, second->count);
    if (one.count == 0 || other.count == 0) {
        return undefined;
    }
    const double freedom = one.count + other.count - 2;
    const double variance = (one.squares + other.squares) / freedom;
    return student((one.mean - other.mean) / sqrt(variance * (1 / one.count + 1 / other.count)),
                   freedom);
}

prad_test prad_paired_t_test(const double *first, const double *second, size_t count) {
    prad_running gaps = {0};
    for (size_t index = 0; index < count; index++) {
        prad_running_add(&gaps, first[index] - second[index]);
    }
    const double freedom = gaps.count - 1;
    return student(gaps.mean / sqrt(gaps.squares / freedom / gaps.count), freedom);
}

double prad_rank_sum_p(double u, size_t first_count, size_t second_count, double ties,
                       prad_alternative alternative) {
    const double pairs = (double)first_count * (double)second_count;
    const double total = (double)(first_count + second_count);
    if (pairs == 0) {
        return NAN;
    }
    const double spread = sqrt(fmax(pairs / 12 * (total + 1 - ties / (total * (total - 1))), 0));
    const double lead = u - pairs / 2;
    return alternative == PRAD_FIRST_IS_GREATER
               ? prad_normal_tail((lead - 0.5) / spread)
               : fmin(2 * prad_normal_tail((fabs(lead) - 0.5) / spread), 1);
}

prad_status prad_rank_sum_test(const prad_numbers *first, const prad_numbers *second,
                               prad_alternative alternative, prad_test *test) {
    PRAD_SCRATCH(scratch);
    prad_pooled_ranks pooled;
    PRAD_TRY(prad_pool_ranks(&scratch, (prad_numbers[]){*first, *second}, 2, &pooled));
    const size_t counts[] = {pooled.groups[0].count, pooled.groups[1].count};
    const double u = prad_rank_excess(&pooled, 0) + (double)counts[0] * (double)counts[1] / 2;
    const double p = prad_rank_sum_p(u, counts[0], counts[1], pooled.ties, alternative);
    *test = isnan(p) ? undefined : (prad_test){u, p};
    return PRAD_OK;
}

prad_status prad_kruskal_wallis_test(const prad_numbers *groups, size_t count, prad_test *test) {
    PRAD_SCRATCH(scratch);
    prad_pooled_ranks pooled;
    PRAD_TRY(prad_pool_ranks(&scratch, groups, count, &pooled));
    double between = 0;
    double freedom = -1;
    for (size_t group = 0; group < count; group++) {
        if (pooled.groups[group].count > 0) {
            const double excess = prad_rank_excess(&pooled, group);
            between += excess * excess / (double)pooled.groups[group].count;
            freedom++;
        }
    }
    const double h = ((double)pooled.total - 1) * between / pooled.squares;
    *test = freedom < 1 ? undefined : (prad_test){h, prad_chi_squared_tail(h, freedom)};
    return PRAD_OK;
}

prad_status prad_spearman_test(const double *first, const double *second, size_t count,
                               prad_test *test) {
    double rho = 0;
    double freedom = -2;
    PRAD_TRY(prad_spearman(first, second, count, &rho));
    for (size_t index = 0; index < count; index++) {
        freedom += !isnan(first[index]) && !isnan(second[index]);
    }
    *test = (prad_test){rho, student(rho * sqrt(freedom / fmax(1 - rho * rho, 0)), freedom).p};
    return PRAD_OK;
}

prad_status prad_holm(const double *p, size_t count, double *adjusted) {
    PRAD_SCRATCH(scratch);
    double *keys = NULL;
    size_t *order = NULL;
    PRAD_NEW_UNSET(&scratch, keys, count);
    PRAD_NEW_UNSET(&scratch, order, count);
    size_t tests = 0;
    for (size_t index = 0; index < count; index++) {
        keys[index] = isnan(p[index]) ? INFINITY : p[index];
        tests += !isnan(p[index]);
    }
    PRAD_TRY(prad_sort_order(keys, count, order));
    double largest = 0;
    for (size_t rank = 0; rank < count; rank++) {
        largest =
            rank < tests ? prad_clamp((double)(tests - rank) * keys[order[rank]], largest, 1) : NAN;
        adjusted[order[rank]] = largest;
    }
    return PRAD_OK;
}
