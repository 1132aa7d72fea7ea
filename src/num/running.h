/* Welford's mean and variance, for values that come one at a time. */
#ifndef PRAD_NUM_RUNNING_H
#define PRAD_NUM_RUNNING_H

#include <math.h>
#include <stddef.h>

typedef struct prad_running {
    double count;
    double mean;
    double squares; /* About the mean. */
} prad_running;

/* A NaN is left out. */
static inline void prad_running_add(prad_running *sums, double value) {
    if (!isnan(value)) {
        const double step = value - sums->mean;
        sums->mean += step / ++sums->count;
        sums->squares += step * (value - sums->mean);
    }
}

static inline prad_running prad_running_of(const double *values, size_t count) {
    prad_running sums = {0};
    for (size_t index = 0; index < count; index++) {
        prad_running_add(&sums, values[index]);
    }
    return sums;
}

/* Over n - 1, and 0 for fewer than two values. */
static inline double prad_running_variance(const prad_running *sums) {
    return sums->count > 1 ? sums->squares / (sums->count - 1) : 0;
}

#endif
