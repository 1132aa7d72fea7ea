/* The rule PRAD_GREY_EDGES, for the kernels that follow it. */
#ifndef PRAD_KERNELS_GREY_EDGES_H
#define PRAD_KERNELS_GREY_EDGES_H

#include "kernels/grey_levels.h"
#include "kernels/vector.h"

/* The nearest edge is only a guess, so it needs no exact division. */
VECTOR_INLINE vector edge_below(vector value, const prad_grey_scale *scale) {
    const vector edge = ((value - scale->low) * (1 / scale->span) + 0x1.8p52) - 0x1.8p52;
    return vector_select(value < edge * scale->span + scale->low, edge - 1, edge);
}

#endif
