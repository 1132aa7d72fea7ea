#include "kernels/lines.h"

#include "kernels/row_vector.h"

#include <math.h>

enum {
    AT_ONCE = 4 /* Independent sums, so that no addition waits for the one before. */
};

typedef float singles __attribute__((vector_size(LANES * sizeof(float))));

VECTOR_INLINE vector to_single(vector x) {
    return __builtin_convertvector(__builtin_convertvector(x, singles), vector);
}

/* `fresh` marks the lanes that no earlier vector has covered. */
VECTOR_INLINE vector merge(const prad_stencil *stencil, vector sum, vector before,
                           vector_mask fresh) {
    const vector value = vector_max(stencil->factors[0] * sum, stencil->factors[1] * sum);
    return stencil->merging == PRAD_MERGE_ADD ? vector_select(fresh, before + value, before)
                                              : vector_max(before, value);
}

VECTOR_INLINE void finish(const prad_stencil *stencil, vector sum, ptrdiff_t repeated,
                          ptrdiff_t width, double *result) {
    if (stencil->factors != NULL) {
        const vector before =
            stencil->merging == PRAD_MERGE_SET ? vector_of(-INFINITY) : row_load(result, width);
        sum = merge(stencil, sum, before, vector_lane_numbers() >= (double)repeated);
    }
    row_store(result, width, sum);
}

/* Each of `count` vectors lies `apart` values after the one before, in the source and the result.
 */
VECTOR_INLINE void weigh_vectors(const double *source, const prad_stencil *stencil, bool is_single,
                                 int count, const ptrdiff_t apart[2], ptrdiff_t repeated,
                                 double *result) {
    vector sums[AT_ONCE] = {0};
    for (int tap = 0; tap < stencil->count; tap++) {
        const double *from = source + stencil->offsets[tap];
        for (int index = 0; index < count; index++) {
            const vector term = stencil->weights[tap] * vector_load(from + index * apart[0]);
            sums[index] = is_single ? to_single(sums[index] + to_single(term)) : sums[index] + term;
        }
    }
#pragma GCC unroll 4
    for (int index = 0; index < count; index++) {
        finish(stencil, sums[index], repeated, STEP, result + index * apart[1]);
    }
}

static void weigh_narrow(const prad_rows *rows, const prad_stencil *stencil) {
    for (ptrdiff_t y = 0; y < rows->count; y++) {
        for (ptrdiff_t x = 0; x < rows->width; x++) {
            const double *from = rows->source + y * rows->source_stride + x;
            double sum = 0;
            for (int tap = 0; tap < stencil->count; tap++) {
                const double term = stencil->weights[tap] * from[stencil->offsets[tap]];
                sum = stencil->is_single ? (float)sum + (float)term : sum + term;
            }
            finish(stencil, vector_of(sum), 0, 1, rows->result + y * rows->result_stride + x);
        }
    }
}

/* Along the rows as far as whole groups of vectors fit, and then down what is left of them. */
VECTOR_INLINE void weigh_wide(prad_rows rows, prad_stencil stencil, bool is_single) {
    const ptrdiff_t grouped = rows.width - rows.width % (AT_ONCE * STEP);
    const ptrdiff_t down[] = {rows.source_stride, rows.result_stride};
    for (ptrdiff_t y = 0; y < rows.count; y += AT_ONCE) {
        const ptrdiff_t height = rows.count - y < AT_ONCE ? rows.count - y : AT_ONCE;
        const double *from = rows.source + y * down[0];
        double *to = rows.result + y * down[1];
        for (ptrdiff_t row = 0; row < height; row++) {
            for (ptrdiff_t x = 0; x < grouped; x += AT_ONCE * STEP) {
                weigh_vectors(from + row * down[0] + x, &stencil, is_single, AT_ONCE,
                              (ptrdiff_t[]){STEP, STEP}, 0, to + row * down[1] + x);
            }
        }
        for (ptrdiff_t next = grouped; next < rows.width; next += STEP) {
            const ptrdiff_t x = row_place(next, rows.width);
            if (height == AT_ONCE) {
                weigh_vectors(from + x, &stencil, is_single, AT_ONCE, down, next - x, to + x);
            }
            for (ptrdiff_t row = 0; row < height % AT_ONCE; row++) {
                weigh_vectors(from + row * down[0] + x, &stencil, is_single, 1, down, next - x,
                              to + row * down[1] + x);
            }
        }
    }
}

static void weigh(const prad_rows *rows, const prad_stencil *stencil) {
    if (rows->width < STEP) {
        weigh_narrow(rows, stencil);
    } else if (stencil->is_single) {
        weigh_wide(*rows, *stencil, true);
    } else {
        weigh_wide(*rows, *stencil, false);
    }
}

/* By wave: the last state, and the one before. */
typedef struct wave_states {
    vector last[2];
    vector older[2];
} wave_states;

VECTOR_INLINE wave_states settle(const prad_damped_wave waves[2], vector input) {
    wave_states states;
    for (int wave = 0; wave < 2; wave++) {
        states.last[wave] = states.older[wave] =
            input * (1 / (1 - waves[wave].feedback[0] - waves[wave].feedback[1]));
    }
    return states;
}

VECTOR_INLINE void advance(const prad_damped_wave waves[2], vector input, wave_states *states) {
    for (int wave = 0; wave < 2; wave++) {
        const vector next = (input + waves[wave].feedback[1] * states->older[wave]) +
                            waves[wave].feedback[0] * states->last[wave];
        states->older[wave] = states->last[wave];
        states->last[wave] = next;
    }
}

VECTOR_INLINE vector mix(const double first[2], const double second[2], const wave_states *states) {
    return (first[0] * states->last[0] + first[1] * states->older[0]) +
           (second[0] * states->last[1] + second[1] * states->older[1]);
}

VECTOR_INLINE void recurse_column(const prad_rows *rows, const prad_damped_wave waves[2],
                                  ptrdiff_t x, ptrdiff_t first, ptrdiff_t count, double *room) {
    const double *from = rows->source + x;
    const ptrdiff_t stride = rows->source_stride;
    wave_states states = settle(waves, row_load(from + (rows->count - 1) * stride, rows->width));
    for (ptrdiff_t y = rows->count - 1; y >= first; y--) {
        if (y < first + count) {
            vector_store(room + (y - first) * STEP, mix(waves[0].up, waves[1].up, &states));
        }
        __builtin_prefetch(from + y * stride + 2 * STEP);
        advance(waves, row_load(from + y * stride, rows->width), &states);
    }
    states = settle(waves, row_load(from, rows->width));
    for (ptrdiff_t y = 0; y < first + count; y++) {
        advance(waves, row_load(from + y * stride, rows->width), &states);
        if (y >= first) {
            const vector sum =
                vector_load(room + (y - first) * STEP) + mix(waves[0].down, waves[1].down, &states);
            row_store(rows->result + (y - first) * rows->result_stride + x, rows->width,
                      to_single(sum));
        }
    }
}

static void recurse(const prad_rows *rows, const prad_damped_wave waves[2], ptrdiff_t first,
                    ptrdiff_t count, double *room) {
    /* Copies, which no store can change, stay in registers. */
    const prad_rows own = *rows;
    const prad_damped_wave held[] = {waves[0], waves[1]};
    if (own.width < STEP) {
        recurse_column(&own, held, 0, first, count, room);
        return;
    }
    for (ptrdiff_t x = 0; x < own.width; x += STEP) {
        recurse_column(&own, held, row_place(x, own.width), first, count, room);
    }
}

/* Alternate lanes of the two, from lane `at` on. */
#if defined(__AVX512F__)
#define ZIP(a, b, at)                                                                              \
    _mm512_permutex2var_pd(a, _mm512_set_epi64(11, 3, 10, 2, 9, 1, 8, 0) + (at), b)
#elif defined(__AVX2__)
#define ZIP(a, b, at) ((vector){(a)[at], (b)[at], (a)[(at) + 1], (b)[(at) + 1]})
#else
#define ZIP(a, b, at) ((vector){(a)[at], (b)[at]})
#endif

VECTOR_INLINE void transpose_square(const prad_rows *rows, ptrdiff_t x, ptrdiff_t y) {
    vector square[LANES];
    for (ptrdiff_t row = 0; row < STEP; row++) {
        square[row] = vector_load(rows->source + (y + row) * rows->source_stride + x);
    }
#pragma GCC unroll 3
    for (size_t round = 1; round < LANES; round *= 2) {
        vector zipped[LANES];
        for (size_t row = 0; row < LANES / 2; row++) {
            zipped[2 * row] = ZIP(square[row], square[row + LANES / 2], 0);
            zipped[2 * row + 1] = ZIP(square[row], square[row + LANES / 2], (int)LANES / 2);
        }
        for (size_t row = 0; row < LANES; row++) {
            square[row] = zipped[row];
        }
    }
    for (ptrdiff_t row = 0; row < STEP; row++) {
        vector_store(rows->result + (x + row) * rows->result_stride + y, square[row]);
    }
}

static void transpose(const prad_rows *rows) {
    const prad_rows own = *rows;
    const bool is_small = own.width < STEP || own.count < STEP;
    for (ptrdiff_t y = 0; y < own.count && is_small; y++) {
        for (ptrdiff_t x = 0; x < own.width; x++) {
            own.result[x * own.result_stride + y] = own.source[y * own.source_stride + x];
        }
    }
    for (ptrdiff_t x = 0; x < own.width && !is_small; x += STEP) {
        for (ptrdiff_t y = 0; y < own.count; y += STEP) {
            transpose_square(&own, row_place(x, own.width), row_place(y, own.count));
        }
    }
}

PRAD_DEFINE_KERNELS(lines) = {
    .weigh = weigh,
    .recurse = recurse,
    .transpose = transpose,
};
