#include "kernels/pair_measures.h"

#include "kernels/vector.h"

/* A vector's worth of matrices. */
typedef struct matrices {
    const prad_pair_sums *sums;
    size_t index;
    vector pairs; /* 1 in place of 0. */
} matrices;

VECTOR_INLINE vector sum_of(const matrices *these, prad_pair_sum sum) {
    const double *values = these->sums->of[sum];
    return values != NULL ? vector_load(values + these->index) : vector_of(0);
}

VECTOR_INLINE vector mean_of(const matrices *these, prad_pair_sum sum) {
    return sum_of(these, sum) / these->pairs;
}

/* A variance times the squared count, which keeps it a whole number. */
VECTOR_INLINE vector spread_of(vector count, vector total, vector squares) {
    return vector_max(count * squares - total * total, vector_of(0));
}

/* Of i for a side of 1, and of j for -1, with twice the pairs as the count. */
VECTOR_INLINE vector level_spread(const matrices *these, double side) {
    return spread_of(
        2 * these->pairs,
        sum_of(these, PRAD_SUM_LEVEL) + side * sum_of(these, PRAD_SUM_SIGNED_DIFFERENCE),
        sum_of(these, PRAD_SUM_SQUARED_LEVEL) + side * sum_of(these, PRAD_SUM_SIGNED_SQUARES));
}

/* The sum of (i + j)². */
VECTOR_INLINE vector squared_sum(const matrices *these) {
    return 2 * sum_of(these, PRAD_SUM_SQUARED_LEVEL) - sum_of(these, PRAD_SUM_SQUARED_DIFFERENCE);
}

/* The sum of 2 i j. */
VECTOR_INLINE vector twice_product(const matrices *these) {
    return sum_of(these, PRAD_SUM_SQUARED_LEVEL) - sum_of(these, PRAD_SUM_SQUARED_DIFFERENCE);
}

VECTOR_INLINE vector correlation(const matrices *these) {
    const vector level = sum_of(these, PRAD_SUM_LEVEL);
    const vector lean = sum_of(these, PRAD_SUM_SIGNED_DIFFERENCE);
    const vector covariance =
        2 * these->pairs * twice_product(these) - (level + lean) * (level - lean);
    const vector variance = these->sums->of[PRAD_SUM_SIGNED_DIFFERENCE] == NULL
                                ? level_spread(these, 1)
                                : vector_sqrt(level_spread(these, 1) * level_spread(these, -1));
    return vector_select(variance > 0, covariance / variance, vector_of(1));
}

VECTOR_INLINE vector second_moment(const matrices *these) {
    return sum_of(these, PRAD_SUM_SQUARED_COUNT) / (2 * these->pairs * these->pairs);
}

VECTOR_INLINE vector autocorrelation(const matrices *these) {
    const vector origin = sum_of(these, PRAD_SUM_ORIGIN);
    return twice_product(these) / (2 * these->pairs) +
           origin * (mean_of(these, PRAD_SUM_LEVEL) + origin);
}

/* The central moments of i + j. They keep their digits if the origin is near the mean level. */
VECTOR_INLINE vector cluster_shade(const matrices *these) {
    const vector mean = mean_of(these, PRAD_SUM_LEVEL);
    return mean_of(these, PRAD_SUM_CUBED_SUM) -
           mean * (3 * squared_sum(these) / these->pairs - 2 * mean * mean);
}

VECTOR_INLINE vector cluster_prominence(const matrices *these) {
    const vector mean = mean_of(these, PRAD_SUM_LEVEL);
    return mean_of(these, PRAD_SUM_FOURTH_SUM) - 4 * mean * mean_of(these, PRAD_SUM_CUBED_SUM) +
           mean * mean * (6 * squared_sum(these) / these->pairs - 3 * mean * mean);
}

/* The mutual information of i and j, times the pairs. Haralick's HXY1 and HXY2 are both the sum of
 * the entropies of i and of j. */
VECTOR_INLINE vector information(const matrices *these) {
    const vector apart =
        2 * sum_of(these, PRAD_SUM_FIRST_ENTROPY) + sum_of(these, PRAD_SUM_ENTROPY_EXCESS);
    return vector_max(apart - sum_of(these, PRAD_SUM_JOINT_ENTROPY), vector_of(0));
}

VECTOR_INLINE vector information_1(const matrices *these) {
    const vector larger = sum_of(these, PRAD_SUM_FIRST_ENTROPY) +
                          vector_max(sum_of(these, PRAD_SUM_ENTROPY_EXCESS), vector_of(0));
    return vector_select(larger > 0, (0 - information(these)) / larger, vector_of(0));
}

VECTOR_INLINE vector value_of(prad_pair_measure measure, const prad_pair_sums *sums, size_t index) {
    const vector counted = vector_load(sums->of[PRAD_SUM_PAIRS] + index);
    const vector pairs = vector_select(counted > 0, counted, vector_of(1));
    const matrices *these = &(matrices){sums, index, pairs};
    switch (measure) {
    case PRAD_PAIR_CONTRAST:
        return mean_of(these, PRAD_SUM_SQUARED_DIFFERENCE);
    case PRAD_PAIR_DISSIMILARITY:
        return mean_of(these, PRAD_SUM_DIFFERENCE);
    case PRAD_PAIR_HOMOGENEITY:
        return sum_of(these, PRAD_SUM_CLOSENESS) / (pairs * PRAD_CLOSENESS_UNIT);
    case PRAD_PAIR_ENERGY:
        return vector_sqrt(second_moment(these));
    case PRAD_PAIR_CORRELATION:
        return correlation(these);
    case PRAD_PAIR_SECOND_MOMENT:
        return second_moment(these);
    case PRAD_PAIR_MAXIMUM:
        return mean_of(these, PRAD_SUM_LARGEST);
    case PRAD_PAIR_AVERAGE:
        return (sum_of(these, PRAD_SUM_LEVEL) + sum_of(these, PRAD_SUM_SIGNED_DIFFERENCE)) /
                   (2 * pairs) +
               sum_of(these, PRAD_SUM_ORIGIN);
    case PRAD_PAIR_VARIANCE:
        return level_spread(these, 1) / (4 * pairs * pairs);
    case PRAD_PAIR_ENTROPY:
        return mean_of(these, PRAD_SUM_JOINT_ENTROPY);
    case PRAD_PAIR_DIFFERENCE_VARIANCE:
        return spread_of(pairs, sum_of(these, PRAD_SUM_DIFFERENCE),
                         sum_of(these, PRAD_SUM_SQUARED_DIFFERENCE)) /
               (pairs * pairs);
    case PRAD_PAIR_DIFFERENCE_ENTROPY:
        return mean_of(these, PRAD_SUM_DIFFERENCE_ENTROPY);
    case PRAD_PAIR_SUM_AVERAGE:
        return mean_of(these, PRAD_SUM_LEVEL) + 2 * sum_of(these, PRAD_SUM_ORIGIN);
    case PRAD_PAIR_SUM_VARIANCE:
        return spread_of(pairs, sum_of(these, PRAD_SUM_LEVEL), squared_sum(these)) /
               (pairs * pairs);
    case PRAD_PAIR_SUM_ENTROPY:
        return mean_of(these, PRAD_SUM_SUM_ENTROPY);
    case PRAD_PAIR_NEARNESS:
        return mean_of(these, PRAD_SUM_NEARNESS);
    case PRAD_PAIR_RELATIVE_NEARNESS:
        return mean_of(these, PRAD_SUM_RELATIVE_NEARNESS);
    case PRAD_PAIR_RELATIVE_HOMOGENEITY:
        return mean_of(these, PRAD_SUM_RELATIVE_CLOSENESS);
    case PRAD_PAIR_INVERSE_VARIANCE:
        return mean_of(these, PRAD_SUM_INVERSE_SQUARE);
    case PRAD_PAIR_AUTOCORRELATION:
        return autocorrelation(these);
    case PRAD_PAIR_CLUSTER_SHADE:
        return cluster_shade(these);
    case PRAD_PAIR_CLUSTER_PROMINENCE:
        return cluster_prominence(these);
    case PRAD_PAIR_INFORMATION_1:
        return information_1(these);
    default:
        return vector_sqrt(1 - vector_exp(-2 * information(these) / pairs));
    }
}

static void measure_directions(prad_pair_measure measure, const prad_pair_sums *directions,
                               size_t direction_count, size_t count, double *means,
                               double *ranges) {
    for (size_t index = 0; index < count; index += LANES) {
        vector total = vector_of(0);
        vector least = vector_of(__builtin_inf());
        vector most = -least;
        for (size_t direction = 0; direction < direction_count; direction++) {
            const vector value = value_of(measure, &directions[direction], index);
            total += value;
            least = vector_min(least, value);
            most = vector_max(most, value);
        }
        if (means != NULL) {
            vector_store(means + index,
                         direction_count > 1 ? total / (double)direction_count : total);
        }
        if (ranges != NULL) {
            vector_store(ranges + index, most - least);
        }
    }
}

PRAD_DEFINE_KERNELS(pair_measures) = {.measure = measure_directions};
