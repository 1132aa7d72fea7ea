/* First-order statistics of sliding windows, with a window in each lane. They are those of
 * num/statistics.h, over the pixels that are not NaN. A window whose centre is NaN gives NaN. */
#ifndef PRAD_KERNELS_WINDOW_STATISTICS_H
#define PRAD_KERNELS_WINDOW_STATISTICS_H

#include "kernels/dispatch.h"
#include "kernels/grey_levels.h"
#include "kernels/plane.h"
#include "kernels/statistic.h"

#include <stdint.h>

/* A step of a sorting network: afterwards the lesser of the two values is at `low`. */
typedef struct prad_exchange {
    uint16_t low;
    uint16_t high;
} prad_exchange;

typedef struct prad_window_survey {
    prad_conventions conventions;
    prad_span binned;
    prad_grey_scale edges; /* If it has levels, these take the place of equal bins. */
    double shift;          /* Added to the values for their energy and root mean square. */
    int width;             /* A window is rows of this length, */
    int row_count;
    const ptrdiff_t *rows; /* which start so far from its centre. */
    size_t count;
    const prad_statistic *statistics;
    double *const *values; /* By statistic; NULL where it is not wanted. */
    size_t exchange_count;
    const prad_exchange *exchanges; /* They sort a window. */
    double *room;                   /* Two aligned vectors for each pixel of a window. */
} prad_window_survey;

typedef struct prad_window_statistics_kernels {
    void (*measure)(const prad_plane *plane, const prad_windows *windows,
                    const prad_window_survey *survey);
} prad_window_statistics_kernels;

PRAD_DECLARE_KERNELS(window_statistics)

#endif
