#include "num/statistics.h"

#include "num/quotient.h"

#include <math.h>

enum {
    /* Selecting is cheaper than sorting for this many percentiles. */
    MOST_SELECTIONS = 3
};

prad_observations prad_observe(double *values, size_t count, const prad_conventions *conventions) {
    const prad_moments moments = prad_moments_of(values, count);
    return (prad_observations){.values = values,
                               .count = count,
                               .conventions = *conventions,
                               .moments = moments,
                               .binned = {moments.minimum, moments.maximum}};
}

static const double *sorted(prad_observations *seen) {
    if (!seen->is_sorted) {
        prad_sort(seen->values, seen->count);
        seen->is_sorted = true;
    }
    return seen->values;
}

static double percentile(prad_observations *seen, int percent) {
    const double position =
        prad_percentile_position(seen->conventions.percentiles, percent, seen->count);
    const bool selects = !seen->is_sorted && seen->selections++ < MOST_SELECTIONS;
    /* Adding 0 gives a zero one sign, however the values came to be ordered. */
    return 0.0 + (selects ? prad_select(seen->values, seen->count, position)
                          : prad_interpolate_sorted(sorted(seen), position));
}

static double deviation(const prad_observations *seen) {
    const double count = (double)seen->count;
    return seen->conventions.divisor == PRAD_DIVISOR_N || seen->count == 1
               ? seen->moments.deviation
               : seen->moments.deviation * sqrt(count / (count - 1));
}

static double kurtosis(const prad_observations *seen) {
    const bool adds_three = seen->conventions.kurtosis == PRAD_KURTOSIS_PEARSON &&
                            seen->moments.minimum < seen->moments.maximum;
    return seen->moments.excess_kurtosis + (adds_three ? 3 : 0);
}

static double bin_of(const prad_observations *seen, double value) {
    const double bins = seen->conventions.bins;
    const double width = seen->binned.high - seen->binned.low;
    const double bin = width > 0 ? floor(bins * (value - seen->binned.low) / width) : 0;
    return bin < 0 ? 0 : bin < bins ? bin : bins - 1;
}

static double histogram_sum(prad_observations *seen, bool is_entropy) {
    const double *values = sorted(seen);
    double sum = 0;
    for (size_t first = 0, end = 0; first < seen->count; first = end) {
        const double bin = bin_of(seen, values[first]);
        do {
            end++;
        } while (end < seen->count && bin_of(seen, values[end]) == bin);
        const double share = (double)(end - first) / (double)seen->count;
        sum += is_entropy ? -share * log2(share) : share * share;
    }
    return sum;
}

/* The distances on each side of the median are in order already, so they are merged. */
static double median_deviation(prad_observations *seen) {
    const double *values = sorted(seen);
    const double median = percentile(seen, 50);
    size_t below = seen->count / 2;
    size_t above = below;
    double previous = 0;
    double distance = 0;
    while (above - below <= seen->count / 2) {
        const bool goes_down = above == seen->count ||
                               (below > 0 && median - values[below - 1] < values[above] - median);
        previous = distance;
        distance = goes_down ? median - values[--below] : values[above++] - median;
    }
    return seen->count % 2 == 1 ? distance : (previous + distance) / 2;
}

/* The values from one percentile to another, both included. Of their moments, only the mean is
 * found. */
static prad_observations between(prad_observations *seen, int lowest, int highest) {
    const double *values = sorted(seen);
    const prad_span kept = {percentile(seen, lowest), percentile(seen, highest)};
    size_t first = 0;
    size_t end = seen->count;
    while (first < end && values[first] < kept.low) {
        first++;
    }
    while (first < end && values[end - 1] > kept.high) {
        end--;
    }
    return (prad_observations){
        .values = seen->values + first,
        .count = end - first,
        .conventions = seen->conventions,
        .is_sorted = true,
        .moments.mean = first < end ? prad_mean_of_sorted(values + first, end - first) : NAN};
}

double prad_mean_distance(prad_observations *observations, double centre) {
    const double *values = sorted(observations);
    double sum = 0;
    for (size_t index = 0; index < observations->count; index++) {
        sum += fabs(values[index] - centre);
    }
    return sum / (double)observations->count;
}

static double statistic_between(prad_observations *seen, int lowest, int highest,
                                prad_statistic_kind kind) {
    prad_observations part = between(seen, lowest, highest);
    return part.count > 0 ? prad_statistic_of(&part, (prad_statistic){.kind = kind}) : 0;
}

static double statistic_of_moments(const prad_observations *seen, prad_statistic_kind kind) {
    const prad_moments *moments = &seen->moments;
    const double root_mean_square = hypot(moments->mean, moments->deviation);
    const double values[PRAD_STATISTIC_KINDS] = {
        [PRAD_STATISTIC_MEAN] = moments->mean,
        [PRAD_STATISTIC_KURTOSIS] = kurtosis(seen),
        [PRAD_STATISTIC_SKEWNESS] = moments->skewness,
        [PRAD_STATISTIC_VARIATION] = prad_quotient_or_zero(deviation(seen), moments->mean),
        [PRAD_STATISTIC_DEVIATION] = deviation(seen),
        [PRAD_STATISTIC_VARIANCE] = deviation(seen) * deviation(seen),
        [PRAD_STATISTIC_MINIMUM] = moments->minimum,
        [PRAD_STATISTIC_MAXIMUM] = moments->maximum,
        [PRAD_STATISTIC_RANGE] = moments->maximum - moments->minimum,
        [PRAD_STATISTIC_COUNT] = (double)seen->count,
        [PRAD_STATISTIC_ENERGY] = root_mean_square * root_mean_square * (double)seen->count,
        [PRAD_STATISTIC_ROOT_MEAN_SQUARE] = root_mean_square,
    };
    return values[kind];
}

double prad_statistic_of(prad_observations *observations, prad_statistic statistic) {
    if (observations->count == 0) {
        return NAN;
    }
    switch (statistic.kind) {
    case PRAD_STATISTIC_MEDIAN:
        return percentile(observations, 50);
    case PRAD_STATISTIC_PERCENTILE:
        return percentile(observations, statistic.percent);
    case PRAD_STATISTIC_IQR:
        return percentile(observations, 75) - percentile(observations, 25);
    case PRAD_STATISTIC_ENTROPY:
    case PRAD_STATISTIC_UNIFORMITY:
        return histogram_sum(observations, statistic.kind == PRAD_STATISTIC_ENTROPY);
    case PRAD_STATISTIC_MEDIAN_DEVIATION:
        return median_deviation(observations);
    case PRAD_STATISTIC_MEAN_DEVIATION:
        return prad_mean_distance(observations, observations->moments.mean);
    case PRAD_STATISTIC_TOP_MEAN:
        return statistic_between(observations, 90, 100, PRAD_STATISTIC_MEAN);
    case PRAD_STATISTIC_TOP_MEDIAN:
        return statistic_between(observations, 90, 100, PRAD_STATISTIC_MEDIAN);
    case PRAD_STATISTIC_ROBUST_DEVIATION:
        return statistic_between(observations, 10, 90, PRAD_STATISTIC_MEAN_DEVIATION);
    default:
        return statistic_of_moments(observations, statistic.kind);
    }
}
