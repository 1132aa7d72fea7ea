/* The peak of contrast curves and the trough after it, with a voxel in each lane. */
#ifndef PRAD_KERNELS_KINETICS_H
#define PRAD_KERNELS_KINETICS_H

#include "kernels/dispatch.h"

/* Each array has an item per voxel, and is padded to whole vectors. */
typedef struct prad_curve_extremes {
    double *peak; /* Start it at minus infinity. */
    double *peak_time;
    double *trough; /* The peak itself, until a lower value follows. */
    double *trough_time;
    double *missing; /* Start it at 0. It becomes NaN if a value is. */
} prad_curve_extremes;

typedef struct prad_kinetics_kernels {
    /* Takes in the next frame. Of equal values, the earliest counts. */
    void (*follow)(const double *frame, double time, size_t count,
                   const prad_curve_extremes *curves);
} prad_kinetics_kernels;

PRAD_DECLARE_KERNELS(kinetics)

#endif
