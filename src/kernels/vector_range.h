/* The least and greatest of some values, of which there is at least one. */
#ifndef PRAD_KERNELS_VECTOR_RANGE_H
#define PRAD_KERNELS_VECTOR_RANGE_H

#include "kernels/vector.h"

VECTOR_INLINE void find_range(const double *values, size_t count, double *low, double *high) {
    vector least = vector_of(values[0]);
    vector most = least;
    const size_t whole = count / LANES * LANES;
    for (size_t index = 0; index < whole; index += LANES) {
        least = vector_min(vector_load(values + index), least);
        most = vector_max(vector_load(values + index), most);
    }
    for (size_t index = whole; index < count; index++) {
        least = vector_min(vector_of(values[index]), least);
        most = vector_max(vector_of(values[index]), most);
    }
    *low = *high = values[0];
    for (size_t lane = 0; lane < LANES; lane++) {
        *low = least[lane] < *low ? least[lane] : *low;
        *high = most[lane] > *high ? most[lane] : *high;
    }
}

#endif
