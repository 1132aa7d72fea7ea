/* Leaving out missing values. */
#ifndef PRAD_NUM_PRESENT_H
#define PRAD_NUM_PRESENT_H

#include <math.h>
#include <stddef.h>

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
