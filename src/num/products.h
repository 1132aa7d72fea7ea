/* The dot product of lists of any length, added in order. Those of kernels/matrix.h are faster, but
 * need padding and round otherwise. */
#ifndef PRAD_NUM_PRODUCTS_H
#define PRAD_NUM_PRODUCTS_H

#include <stddef.h>

static inline double prad_sum_products(const double *first, const double *second, size_t count) {
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += first[index] * second[index];
    }
    return sum;
}

#endif
