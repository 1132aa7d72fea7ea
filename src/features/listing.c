#include "features/listing.h"

#include "num/quotient.h"

#include <math.h>

/* In the order of the bits. */
static const struct {
    const char *name;
    prad_statistic_kind kind;
    bool is_relative;
} statistics[] = {
    {"mean", PRAD_STATISTIC_MEAN, false},           {"median", PRAD_STATISTIC_MEDIAN, false},
    {"sd", PRAD_STATISTIC_DEVIATION, false},        {"iqr", PRAD_STATISTIC_IQR, false},
    {"count", PRAD_STATISTIC_COUNT, false},         {"relative_mean", PRAD_STATISTIC_MEAN, true},
    {"relative_count", PRAD_STATISTIC_COUNT, true},
};

size_t prad_listing_outputs(const prad_listing *table) {
    size_t count = 0;
    for (; table->name != NULL; table++) {
        count += (size_t)__builtin_popcount(table->statistics);
    }
    return count;
}

prad_status prad_listing_lay_out(prad_layout *layout, size_t part, size_t first, const char *stem,
                                 const char *variant, const prad_listing *table) {
    for (; table->name != NULL; table++) {
        for (size_t bit = 0; bit < PRAD_COUNT_OF(statistics); bit++) {
            if (table->statistics >> bit & 1) {
                PRAD_TRY(PRAD_REGION_FEATURE(layout, part, first++, "%s(%s,%s)-%s", stem, variant,
                                             table->name, statistics[bit].name));
            }
        }
    }
    return PRAD_OK;
}

static prad_observations observe(const prad_numbers *list) {
    return prad_observe(list->items, list->count, &(prad_conventions){0});
}

static double statistic_or_zero(prad_observations *seen, prad_statistic_kind kind) {
    return seen->count > 0 ? prad_statistic_of(seen, (prad_statistic){.kind = kind}) : 0;
}

double prad_listing_mean(const prad_numbers *list) {
    prad_observations seen = observe(list);
    return statistic_or_zero(&seen, PRAD_STATISTIC_MEAN);
}

/* Signed values can cancel, and what rounding leaves of their sum is no denominator. */
static double relative(prad_observations *own, prad_observations *rest, prad_statistic_kind kind) {
    const double value = statistic_or_zero(own, kind);
    const double sum = value + statistic_or_zero(rest, kind);
    const double noise = 1e-12 * (statistic_or_zero(own, PRAD_STATISTIC_ROOT_MEAN_SQUARE) +
                                  statistic_or_zero(rest, PRAD_STATISTIC_ROOT_MEAN_SQUARE));
    return kind == PRAD_STATISTIC_MEAN && fabs(sum) <= noise ? 0
                                                             : prad_quotient_or_zero(value, sum);
}

void prad_listing_measure(const prad_region_job *job, size_t first, const prad_listing *table,
                          const prad_numbers *own, const prad_numbers *rest) {
    for (size_t row = 0; table[row].name != NULL; row++) {
        prad_observations seen = observe(&own[row]);
        prad_observations other = observe(rest != NULL ? &rest[row] : &(prad_numbers){0});
        for (size_t bit = 0; bit < PRAD_COUNT_OF(statistics); bit++) {
            if (table[row].statistics >> bit & 1) {
                const bool is_relative = statistics[bit].is_relative;
                job->reasons[first] = is_relative && rest == NULL ? prad_no_gland : NULL;
                job->values[first++] = is_relative ? relative(&seen, &other, statistics[bit].kind)
                                                   : statistic_or_zero(&seen, statistics[bit].kind);
            }
        }
    }
}

prad_status prad_listing_add(prad_arena *arena, prad_numbers *list, double value) {
    PRAD_GROW(arena, list->items, list->count);
    list->items[list->count++] = value;
    return PRAD_OK;
}

void prad_scatter_add(prad_scatter *scatter, double x, double y) {
    prad_running_add(&scatter->along[0], x);
    prad_running_add(&scatter->along[1], y);
}

bool prad_scatter_spreads(const prad_scatter *scatter, double spreads[2]) {
    const double count = scatter->along[0].count;
    if (count < 4) {
        return false;
    }
    for (int axis = 0; axis < 2; axis++) {
        spreads[axis] = prad_running_variance(&scatter->along[axis]) / sqrt(count);
    }
    return true;
}
