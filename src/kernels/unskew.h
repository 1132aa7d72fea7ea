/* A smooth, rising map that makes a column about symmetric and draws in its tails. */
#ifndef PRAD_KERNELS_UNSKEW_H
#define PRAD_KERNELS_UNSKEW_H

#include "kernels/dispatch.h"

/* With u = (x - centre) / spread, it first takes v = asinh(4 + 4 bend u) less asinh(4), scaled to a
 * slope of 1 at u = 0, or v = u if bend is 0. That is like a logarithm on the side of the long
 * tail. The result is v / sqrt(1 + (v / 4)²). */
typedef struct prad_unskewing {
    double centre;
    double spread; /* Above 0. */
    double bend;
} prad_unskewing;

typedef struct prad_unskew_kernels {
    /* NaN stays. */
    void (*apply)(const prad_unskewing *map, double *values, size_t count);
} prad_unskew_kernels;

PRAD_DECLARE_KERNELS(unskew)

#endif
