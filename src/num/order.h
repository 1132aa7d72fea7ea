/* Sorting, quantiles and ranks. No value may be NaN. */
#ifndef PRAD_NUM_ORDER_H
#define PRAD_NUM_ORDER_H

#include "base/arena.h"

void prad_sort(double *values, size_t count);

/* The same for values from `least` to `greatest`. With room to work, it takes about linear time if
 * they are spread over that range. */
prad_status prad_sort_spread(double *values, size_t count, double least, double greatest);

/* The value at a position from 0 to the last, which may lie between two values. */
double prad_interpolate_sorted(const double *sorted, double position);

/* The same in linear time for unsorted values, which it reorders. */
double prad_select(double *values, size_t count, double position);

/* The quantile at `share` in [0, 1] by linear interpolation, NumPy's default. NaN for no values. */
double prad_quantile_of_sorted(const double *sorted, size_t count, double share);

/* The same in linear time for unsorted values, which it reorders. */
double prad_quantile(double *values, size_t count, double share);

/* The positions of the values from least to greatest. Equal values keep their order. */
prad_status prad_sort_order(const double *values, size_t count, size_t *order);

/* Ranks from 1. Equal values share the mean of their ranks. */
prad_status prad_ranks(const double *values, size_t count, double *ranks);

#endif
