/* The kernel depends on the offset alone, so the estimate is a convolution. */
#include "image/density.h"

#include "image/border.h"
#include "kernels/filter.h"

#include <math.h>
#include <string.h>

/* In standard deviations. The kernel beyond is under 1e-12 of its peak. */
static const double CUTOFF = 7.5;

typedef struct covariance {
    double xx;
    double xy;
    double yy;
} covariance;

/* Offsets from one of the points are whole numbers, so a row or column has no width at all. */
static covariance kernel_covariance(const prad_patch *counts) {
    const size_t width = (size_t)counts->box.size[0];
    const size_t pixels = prad_box_count(&counts->box);
    size_t first = 0;
    while (first < pixels && counts->values[first] == 0) {
        first++;
    }
    double total = 0;
    double means[2] = {0};
    covariance sums = {0};
    for (size_t pixel = first; pixel < pixels; pixel++) {
        const size_t rows = pixel / width - first / width;
        const double x = (double)(pixel % width) - (double)(first % width);
        const double y = (double)rows;
        const double count = counts->values[pixel];
        total += count;
        means[0] += count * x;
        means[1] += count * y;
        sums =
            (covariance){sums.xx + count * x * x, sums.xy + count * x * y, sums.yy + count * y * y};
    }
    const double scale = 1 / (cbrt(total) * (total - 1));
    return (covariance){scale * (sums.xx - means[0] * means[0] / total),
                        scale * (sums.xy - means[0] * means[1] / total),
                        scale * (sums.yy - means[1] * means[1] / total)};
}

static double kernel_at(const covariance *spread, double x, double y) {
    const double squared = (spread->yy * x * x - 2 * spread->xy * x * y + spread->xx * y * y) /
                           (spread->xx * spread->yy - spread->xy * spread->xy);
    return squared < CUTOFF * CUTOFF ? exp(-squared / 2) : 0;
}

prad_status prad_density_estimate(prad_isa isa, const prad_patch *counts) {
    const covariance spread = kernel_covariance(counts);
    if (!(spread.xy * spread.xy < (1 - 1e-10) * spread.xx * spread.yy)) {
        memset(counts->values, 0, prad_box_count(&counts->box) * sizeof *counts->values);
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const prad_rectangle area = prad_rectangle_of_box(&counts->box);
    const int across = (int)fmin(CUTOFF * sqrt(spread.xx), area.width - 1);
    const int down = (int)fmin(CUTOFF * sqrt(spread.yy), area.height - 1);
    const prad_rectangle wider = prad_rectangle_widen(&area, across, down);
    prad_plane source;
    prad_plane density;
    double *weights = NULL;
    PRAD_TRY(prad_plane_of_zeros(&scratch, &wider, &source));
    PRAD_TRY(prad_plane_of_zeros(&scratch, &area, &density));
    PRAD_NEW_UNSET(&scratch, weights, 2 * (size_t)across + 1);
    for (int y = 0; y < area.height; y++) {
        memcpy(prad_plane_at(&source, area.x, area.y + y),
               counts->values + (ptrdiff_t)y * area.width, (size_t)area.width * sizeof(double));
    }
    for (int y = -down; y <= down; y++) {
        for (int x = -across; x <= across; x++) {
            weights[across + x] = kernel_at(&spread, x, y);
        }
        source.area.y = wider.y + y;
        prad_filter_kernels_for(isa)->convolve(&source, &(prad_taps){across, weights}, 1, true,
                                               &density);
    }
    prad_patch_paste(counts, counts->box.start[2], &density);
    return PRAD_OK;
}
