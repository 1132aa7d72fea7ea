/* Walking a row of any width in vectors, with nothing touched beyond it. */
#ifndef PRAD_KERNELS_ROW_VECTOR_H
#define PRAD_KERNELS_ROW_VECTOR_H

#include "kernels/vector.h"

#define STEP ((ptrdiff_t)LANES)

/* The last vector of a row steps back, and so overlaps the one before it. */
VECTOR_INLINE ptrdiff_t row_place(ptrdiff_t x, ptrdiff_t width) {
    return x + STEP <= width || width < STEP ? x : width - STEP;
}

VECTOR_INLINE vector row_load(const double *values, ptrdiff_t width) {
    if (__builtin_expect(width >= STEP, 1)) {
        return vector_load(values);
    }
    double lanes[LANES] = {0};
    memcpy(lanes, values, (size_t)width * sizeof *values);
    return vector_load(lanes);
}

VECTOR_INLINE void row_store(double *values, ptrdiff_t width, vector stored) {
    if (__builtin_expect(width >= STEP, 1)) {
        vector_store(values, stored);
        return;
    }
    double lanes[LANES];
    vector_store(lanes, stored);
    memcpy(values, lanes, (size_t)width * sizeof *values);
}

#endif
