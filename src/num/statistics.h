/* First-order statistics of a list of finite numbers, under the conventions of any study. */
#ifndef PRAD_NUM_STATISTICS_H
#define PRAD_NUM_STATISTICS_H

#include "num/moments.h"
#include "num/order.h"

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

/* Values, with the work that their statistics share. */
typedef struct prad_observations {
    double *values;
    size_t count;
    prad_conventions conventions;
    prad_moments moments;
    /* What the bins divide equally; at first the values' own range. The end bins take the rest. */
    prad_span binned;
    int selections;
    bool is_sorted;
} prad_observations;

/* The statistics reorder `values`. */
prad_observations prad_observe(double *values, size_t count, const prad_conventions *conventions);

/* NaN for no values. A spread, shape or ratio that flat values or a mean of 0 leave undefined is 0.
 * A result does not depend on which others were asked for. */
double prad_statistic_of(prad_observations *observations, prad_statistic statistic);

/* The position of a percentile among `count` sorted values, from 0 to count - 1. */
double prad_percentile_position(prad_percentile_rule rule, int percent, size_t count);

#endif
