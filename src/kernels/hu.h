/* Hu's moment invariants. */
#ifndef PRAD_KERNELS_HU_H
#define PRAD_KERNELS_HU_H

#include "kernels/dispatch.h"
#include "kernels/plane.h"

enum {
    PRAD_HU_COUNT = 7,
    PRAD_HU_WITH_FLUSSER = 8, /* Flusser's is the one of third order that Hu's lack. */
    PRAD_HU_POWERS = 4
};

typedef struct prad_hu_kernels {
    /* ln|h| for each invariant whose array is not NULL. It is 0 where h is 0 to within rounding, or
     * the window's sum is not positive. */
    void (*logarithms)(const prad_plane *plane, const prad_windows *windows,
                       double *const values[PRAD_HU_COUNT]);
    /* The invariants themselves, and 0 within rounding. raw[q][p] is the moment of x^p y^q, with
     * coordinates from -half to half and a positive sum. */
    void (*of_moments)(double raw[PRAD_HU_POWERS][PRAD_HU_POWERS], int half,
                       double values[PRAD_HU_WITH_FLUSSER]);
} prad_hu_kernels;

PRAD_DECLARE_KERNELS(hu)

#endif
