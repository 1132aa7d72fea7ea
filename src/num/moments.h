/* First-order statistics of a list of finite numbers. Percentiles are in num/order.h. */
#ifndef PRAD_NUM_MOMENTS_H
#define PRAD_NUM_MOMENTS_H

#include <stddef.h>

/* Moments have the divisor n. Equal values have a deviation, skewness and excess kurtosis of 0. */
typedef struct prad_moments {
    double minimum;
    double maximum;
    double mean;
    double deviation;
    double skewness;
    double excess_kurtosis; /* 0 for a normal distribution; add 3 for Pearson's. */
} prad_moments;

/* All NaN for no values. */
prad_moments prad_moments_of(const double *values, size_t count);

/* The same mean alone, of at least one value in rising order. */
double prad_mean_of_sorted(const double *sorted, size_t count);

#endif
