#include "kernels/grey_levels.h"

#include "kernels/grey_edges.h"
#include "kernels/vector_range.h"

typedef uint16_t lane_levels __attribute__((vector_size(LANES * sizeof(uint16_t))));

VECTOR_INLINE void store_levels(uint16_t *levels, vector position) {
    const lane_levels narrow =
        __builtin_convertvector(__builtin_convertvector(position, vector_integers), lane_levels);
    memcpy(levels, &narrow, sizeof narrow);
}

static void extremes(const double *values, size_t count, double ends[2]) {
    find_range(values, count, &ends[0], &ends[1]);
}

VECTOR_INLINE vector position_of(vector value, const prad_grey_scale *scale) {
    const double levels = scale->levels;
    switch (scale->rule) {
    case PRAD_GREY_BINS:
        return levels * (value - scale->low) / scale->span;
    case PRAD_GREY_LENIENT_BINS: {
        /* A change of unit in single precision must not decide on which side of an edge a whole
         * number falls. */
        const vector slack =
            vector_min(vector_abs(value) * 0x1p-22, vector_of(1e-4 * scale->span / levels));
        return levels * (value + slack - scale->low) / scale->span;
    }
    case PRAD_GREY_NEAREST:
        return (levels - 1) * (value - scale->low) / scale->span + 0.5;
    case PRAD_GREY_WIDTH:
        return (value - scale->low) / scale->span;
    default:
        return edge_below(value, scale);
    }
}

static void quantise(const double *restrict values, size_t count, const prad_grey_scale *scale,
                     uint16_t *restrict levels) {
    const prad_grey_scale fixed = *scale;
    for (size_t index = 0; index < count; index += LANES) {
        const vector position = position_of(vector_load(values + index), &fixed);
        store_levels(levels + index,
                     vector_min(vector_max(position, vector_of(0)), vector_of(fixed.levels - 1)));
    }
}

/* Counting the edges that a vector has passed needs no arc tangent, and is exact on the axes and
 * the diagonals, where images of whole numbers often point. */
static void orient(const double *x, const double *y, size_t count, int bins, const double *edges,
                   uint16_t *levels) {
    const int half = bins / 2;
    for (size_t index = 0; index < count; index += LANES) {
        vector across = vector_load(x + index);
        vector down = vector_load(y + index);
        const vector_mask is_turned = (down < 0) | ((down == 0) & (across < 0));
        across = vector_select(is_turned, -across, across);
        down = vector_abs(down);
        vector passed = vector_of(0);
        for (ptrdiff_t edge = 1; edge < half; edge++) {
            passed += vector_one_where(down * edges[2 * edge] >= across * edges[2 * edge + 1]);
        }
        store_levels(levels + index, passed * vector_one_where(down > 0) +
                                         vector_one_where(is_turned) * (double)half);
    }
}

PRAD_DEFINE_KERNELS(grey_levels) = {.extremes = extremes, .quantise = quantise, .orient = orient};
