/* Keeping a number within limits. */
#ifndef PRAD_NUM_CLAMP_H
#define PRAD_NUM_CLAMP_H

#include <math.h>

/* NaN gives `least`, so the result can be cast to an index. If the limits cross, `most` wins. */
static inline double prad_clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

#endif
