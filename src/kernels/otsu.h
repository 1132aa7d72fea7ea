/* Otsu's threshold, and what is measured of the values above one. */
#ifndef PRAD_KERNELS_OTSU_H
#define PRAD_KERNELS_OTSU_H

#include "kernels/dispatch.h"

typedef struct prad_otsu_kernels {
    /* Of 256 equal bins from the least value to the greatest, the centre of the first after which
     * a cut leaves the most variance between the two classes, as in scikit-image. Equal values give
     * that value, and a range that overflows NaN. There is some value, and a vector may be loaded
     * from each. */
    double (*threshold)(const double *values, size_t count);
    /* The sum of the weights of the values above `threshold`. `count` is padded to whole vectors.
     */
    double (*weigh_above)(const double *values, const double *weights, size_t count,
                          double threshold);
} prad_otsu_kernels;

PRAD_DECLARE_KERNELS(otsu)

#endif
