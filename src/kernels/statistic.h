/* The first-order statistics and their conventions, for lists and for windows alike. */
#ifndef PRAD_KERNELS_STATISTIC_H
#define PRAD_KERNELS_STATISTIC_H

#include <stdbool.h>
#include <stddef.h>

typedef enum prad_statistic_kind {
    PRAD_STATISTIC_MEAN,
    PRAD_STATISTIC_MEDIAN,
    PRAD_STATISTIC_KURTOSIS,
    PRAD_STATISTIC_SKEWNESS,
    PRAD_STATISTIC_ENTROPY,    /* Of the bins, in bits. */
    PRAD_STATISTIC_UNIFORMITY, /* The sum of the bins' squared shares. */
    PRAD_STATISTIC_IQR,
    PRAD_STATISTIC_VARIATION, /* The standard deviation over the mean. */
    PRAD_STATISTIC_DEVIATION,
    PRAD_STATISTIC_MEDIAN_DEVIATION, /* The median distance from the median. */
    PRAD_STATISTIC_TOP_MEAN,         /* Of the values at or above the 90th percentile. */
    PRAD_STATISTIC_TOP_MEDIAN,
    PRAD_STATISTIC_VARIANCE,
    PRAD_STATISTIC_MINIMUM,
    PRAD_STATISTIC_MAXIMUM,
    PRAD_STATISTIC_RANGE,
    PRAD_STATISTIC_COUNT,
    PRAD_STATISTIC_ENERGY, /* The sum of squares. */
    PRAD_STATISTIC_ROOT_MEAN_SQUARE,
    PRAD_STATISTIC_MEAN_DEVIATION,   /* The mean distance from the mean. */
    PRAD_STATISTIC_ROBUST_DEVIATION, /* The same for the values from P10 to P90. */
    PRAD_STATISTIC_PERCENTILE,
    PRAD_STATISTIC_KINDS,
} prad_statistic_kind;

typedef struct prad_statistic {
    prad_statistic_kind kind;
    int percent; /* Of a percentile. */
} prad_statistic;

static inline bool prad_statistic_has_bins(prad_statistic statistic) {
    return statistic.kind == PRAD_STATISTIC_ENTROPY || statistic.kind == PRAD_STATISTIC_UNIFORMITY;
}

typedef enum prad_divisor {
    PRAD_DIVISOR_N,
    PRAD_DIVISOR_N_MINUS_1,
} prad_divisor;

typedef enum prad_percentile_rule {
    PRAD_PERCENTILE_LINEAR, /* NumPy's default. */
    PRAD_PERCENTILE_HAZEN,  /* MATLAB's. */
} prad_percentile_rule;

typedef enum prad_kurtosis_rule {
    PRAD_KURTOSIS_EXCESS,
    PRAD_KURTOSIS_PEARSON,
} prad_kurtosis_rule;

/* All zeros are NumPy's and SciPy's defaults. */
typedef struct prad_conventions {
    prad_divisor divisor; /* Of the variance. Skewness and kurtosis always use n. */
    prad_percentile_rule percentiles;
    prad_kurtosis_rule kurtosis;
    int bins; /* For entropy and uniformity. */
} prad_conventions;

typedef struct prad_span {
    double low;
    double high;
} prad_span;

/* The position of a percentile among `count` sorted values, from 0 to count - 1. */
static inline double prad_percentile_position(prad_percentile_rule rule, int percent,
                                              size_t count) {
    const double last = (double)(count - 1);
    if (rule == PRAD_PERCENTILE_LINEAR) {
        return percent / 100.0 * last;
    }
    const double position = percent * (double)count / 100 - 0.5;
    return position < 0 ? 0 : position < last ? position : last;
}

#endif
