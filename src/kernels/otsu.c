#include "kernels/otsu.h"

#include "kernels/grey_edges.h"
#include "kernels/lane_sum.h"
#include "kernels/vector_range.h"

enum {
    BINS = 256
};

/* A value is set against the nearest edge as NumPy computes it, which decides those on an edge. */
VECTOR_INLINE vector_integers bins_of(vector values, double low, double width) {
    const vector bins = edge_below(values, &(prad_grey_scale){.low = low, .span = width});
    return __builtin_convertvector(vector_min(vector_max(bins, vector_of(0)), vector_of(BINS - 1)),
                                   vector_integers);
}

VECTOR_INLINE void count_bins(const double *values, size_t count, double low, double width,
                              int64_t counts[BINS]) {
    for (size_t index = 0; index < count; index += LANES) {
        const vector_integers bins = bins_of(vector_load(values + index), low, width);
        UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
            counts[bins[lane]] += index + lane < count;
        }
    }
}

/* Bin numbers stand for the centres, so that the sums are exact and equal cuts tie. */
VECTOR_INLINE int best_cut(const int64_t counts[BINS]) {
    double below[BINS];
    double moments[BINS];
    double variances[BINS];
    int64_t total = 0;
    int64_t moment = 0;
    for (int bin = 0; bin < BINS; bin++) {
        total += counts[bin];
        moment += counts[bin] * bin;
        below[bin] = (double)total;
        moments[bin] = (double)moment;
    }
    for (size_t bin = 0; bin < BINS; bin += LANES) {
        const vector lower = vector_load(below + bin);
        const vector gap = vector_load(moments + bin) * (double)total - (double)moment * lower;
        vector_store(variances + bin,
                     gap * gap / vector_max(lower * ((double)total - lower), vector_of(1)));
    }
    double least = 0;
    double most = 0;
    find_range(variances, BINS, &least, &most);
    size_t first = 0;
    while (!vector_any(vector_load(variances + first) == most)) {
        first += LANES;
    }
    return (int)first + __builtin_ctz(vector_lanes_set(vector_load(variances + first) == most));
}

static double threshold(const double *values, size_t count) {
    double low = 0;
    double high = 0;
    find_range(values, count, &low, &high);
    const double width = (high - low) / BINS;
    if (width == 0 || !__builtin_isfinite(width)) {
        return high + 0 * width;
    }
    int64_t counts[BINS] = {0};
    count_bins(values, count, low, width, counts);
    const int cut = best_cut(counts);
    return ((cut * width + low) + ((cut + 1) * width + low)) / 2;
}

static double weigh_above(const double *values, const double *weights, size_t count,
                          double threshold_value) {
    vector sums[PARTS] = {0};
    for (size_t index = 0; index < count; index += PRAD_MOST_LANES) {
        UNROLLED for (size_t part = 0; part < PARTS; part++) {
            const size_t at = index + part * LANES;
            sums[part] += vector_select(vector_load(values + at) > threshold_value,
                                        vector_load(weights + at), vector_of(0));
        }
    }
    return vector_total(sums);
}

PRAD_DEFINE_KERNELS(otsu) = {.threshold = threshold, .weigh_above = weigh_above};
