/* Missing values, which are NaN. */
#ifndef PRAD_NUM_PRESENT_H
#define PRAD_NUM_PRESENT_H

#include <math.h>
#include <stddef.h>

static inline void prad_fill_missing(double *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        values[index] = NAN;
    }
}

/* Copies the values that are not NaN, and returns their number. */
static inline size_t prad_keep_present(const double *values, size_t count, double *present) {
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        present[kept] = values[index];
        kept += !isnan(values[index]);
    }
    return kept;
}

#endif
