/* Where a local binary pattern takes its samples. */
#ifndef PRAD_IMAGE_RING_H
#define PRAD_IMAGE_RING_H

#include "kernels/filter.h"

#include <math.h>

enum {
    PRAD_MOST_RING_POINTS = 32
};

/* Five decimals, as in scikit-image, put the samples on the axes exactly on pixels. */
static inline void prad_ring_place(double radius, int count, prad_ring_point *ring) {
    for (int point = 0; point < count; point++) {
        const double angle = 2 * M_PI * point / count;
        ring[point] = (prad_ring_point){rint(radius * cos(angle) * 1e5) / 1e5,
                                        rint(-radius * sin(angle) * 1e5) / 1e5};
    }
}

#endif
