#include "kernels/interpolate.h"

#include "kernels/vector.h"

#include <math.h>

/* Adding 1.5 * 2^52 rounds to an integer and leaves that integer in the low bits. */
static const double rounder = 0x1.8p52;

VECTOR_INLINE vector gather(const double *values, vector offsets) {
    const vector_bits at = (vector_bits)(offsets + rounder) - (vector_bits)vector_of(rounder);
#ifdef __AVX512F__
    /* On a finer grid, all lanes draw on a few voxels in a row, which one load can fetch. */
    const vector_bits within = at - at[0];
    const uint64_t span = within[LANES - 1];
    if (span < LANES && !vector_any((vector_mask)(within > span))) {
        const __mmask8 wanted = (__mmask8)((2U << span) - 1);
        return _mm512_permutexvar_pd((__m512i)within,
                                     _mm512_maskz_loadu_pd(wanted, values + at[0]));
    }
#endif
    vector gathered = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        gathered[lane] = values[at[lane]];
    }
    return gathered;
}

VECTOR_INLINE vector blend(vector first, vector second, vector share) {
    return first + share * (second - first);
}

/* A neighbour with no weight is never read, so a missing one does no harm. */
VECTOR_INLINE vector within_slice(const double *values, vector corner, const vector *next,
                                  const vector *share) {
    const vector below = corner + next[1];
    return blend(blend(gather(values, corner), gather(values, corner + next[0]), share[0]),
                 blend(gather(values, below), gather(values, below + next[0]), share[0]), share[1]);
}

static bool linear(const prad_lattice *lattice, const prad_line *line, double *restrict values) {
    const vector zero = {0};
    vector lanes = zero;
    for (size_t lane = 0; lane < LANES; lane++) {
        lanes[lane] = (double)lane;
    }
    vector missing = zero;
    for (size_t point = 0; point < line->count; point += LANES) {
        /* Spare lanes repeat the last point, since the patch may end there. */
        const vector number =
            line->first + vector_min(lanes + (double)point, vector_of((double)line->count - 1));
        vector corner = vector_of(lattice->origin);
        vector next[3];
        vector share[3];
        vector_mask is_outside = (vector_mask)zero;
        for (int axis = 0; axis < 3; axis++) {
            const vector at = line->start[axis] + number * line->step[axis];
            const vector held = vector_min(vector_max(at, zero), vector_of(lattice->last[axis]));
            const vector nearest = (held + rounder) - rounder;
            const vector below = nearest - vector_select(nearest > held, vector_of(1), zero);
            is_outside |= vector_abs(at - held) > lattice->slack[axis];
            share[axis] = held - below;
            next[axis] = vector_select(held > below, vector_of(lattice->strides[axis]), zero);
            corner += below * lattice->strides[axis];
        }
        vector value = within_slice(lattice->values, corner, next, share);
        const vector_mask is_between = share[2] > zero;
        if (vector_any(is_between)) {
            const vector beyond = within_slice(lattice->values, corner + next[2], next, share);
            value = vector_select(is_between, blend(value, beyond, share[2]), value);
        }
        vector_store(values + point, vector_select(is_outside, vector_of(NAN), value));
        missing += vector_select(is_outside, zero, value * 0);
    }
    return vector_any(missing != zero);
}

PRAD_DEFINE_KERNELS(interpolate) = {.linear = linear};
