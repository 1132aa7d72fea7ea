#include "kernels/fourier.h"

#include "kernels/row_vector.h"

#include <math.h>

typedef struct point {
    vector real;
    vector imaginary;
} point;

VECTOR_INLINE point plus(point a, point b) {
    return (point){a.real + b.real, a.imaginary + b.imaginary};
}

VECTOR_INLINE point minus(point a, point b) {
    return (point){a.real - b.real, a.imaginary - b.imaginary};
}

VECTOR_INLINE point times(point a, double factor) {
    return (point){factor * a.real, factor * a.imaginary};
}

VECTOR_INLINE point times_i(point a) {
    return (point){-a.imaginary, a.real};
}

/* One butterfly's points, and the root that turns its second result. */
typedef struct wing {
    point *points;
    ptrdiff_t apart;
    const double *restrict roots;
    ptrdiff_t turn;
} wing;

VECTOR_INLINE void put(const wing *at, ptrdiff_t index, point value) {
    const double *root = at->roots + 2 * index * at->turn;
    at->points[index * at->apart] = at->turn == 0
                                        ? value
                                        : (point){root[0] * value.real - root[1] * value.imaginary,
                                                  root[0] * value.imaginary + root[1] * value.real};
}

VECTOR_INLINE void butterfly_of_two(const wing *at) {
    const point first = at->points[0];
    const point second = at->points[at->apart];
    at->points[0] = plus(first, second);
    put(at, 1, minus(first, second));
}

VECTOR_INLINE void butterfly_of_four(const wing *at) {
    const point *points = at->points;
    const point even = plus(points[0], points[2 * at->apart]);
    const point odd = plus(points[at->apart], points[3 * at->apart]);
    const point across = minus(points[0], points[2 * at->apart]);
    const point turned = times_i(minus(points[at->apart], points[3 * at->apart]));
    at->points[0] = plus(even, odd);
    put(at, 1, minus(across, turned));
    put(at, 2, minus(even, odd));
    put(at, 3, plus(across, turned));
}

/* Opposite points meet the same cosine and opposite sines. `unit` is the radix's first root. */
VECTOR_INLINE void odd_butterfly(const wing *at, ptrdiff_t radix, ptrdiff_t unit, point *pairs) {
    const point first = at->points[0];
    point total = first;
    for (ptrdiff_t index = 1; index <= radix / 2; index++) {
        const point one = at->points[index * at->apart];
        const point other = at->points[(radix - index) * at->apart];
        pairs[2 * index - 2] = plus(one, other);
        pairs[2 * index - 1] = minus(one, other);
        total = plus(total, plus(one, other));
    }
    at->points[0] = total;
    for (ptrdiff_t frequency = 1; frequency <= radix / 2; frequency++) {
        const double *root = at->roots + 2 * frequency * unit;
        point even = plus(first, times(pairs[0], root[0]));
        point odd = times(pairs[1], root[1]);
        for (ptrdiff_t index = 1, phase = frequency; index < radix / 2; index++) {
            phase += frequency - (phase + frequency < radix ? 0 : radix);
            root = at->roots + 2 * phase * unit;
            even = plus(even, times(pairs[2 * index], root[0]));
            odd = plus(odd, times(pairs[2 * index + 1], root[1]));
        }
        put(at, frequency, plus(even, times_i(odd)));
        put(at, radix - frequency, minus(even, times_i(odd)));
    }
}

/* A run of points, in blocks that are each yet to be transformed. */
typedef struct stretch {
    point *points;
    ptrdiff_t count;
    ptrdiff_t block;
} stretch;

VECTOR_INLINE void butterfly(const wing *at, ptrdiff_t radix, ptrdiff_t unit, point *pairs) {
    if (radix == 2) {
        butterfly_of_two(at);
    } else if (radix == 4) {
        butterfly_of_four(at);
    } else {
        odd_butterfly(at, radix, unit, pairs);
    }
}

/* Splits each block into `radix` shorter ones, whose transforms interleave to give its own. */
VECTOR_INLINE void split(const prad_fourier *fourier, stretch run, ptrdiff_t radix, point *pairs) {
    const ptrdiff_t blocks = fourier->length / run.block;
    const ptrdiff_t unit = fourier->length / radix;
    const ptrdiff_t apart = run.block / radix;
    const double *restrict roots = fourier->roots;
    point *const end = run.points + run.count;
    /* The first butterfly of a block has nothing to turn. */
    for (point *points = run.points; points < end; points += run.block) {
        butterfly(&(wing){points, apart, roots, 0}, radix, unit, pairs);
    }
    for (ptrdiff_t index = 1; index < apart; index++) {
        for (point *points = run.points; points < end; points += run.block) {
            butterfly(&(wing){points + index, apart, roots, index * blocks}, radix, unit, pairs);
        }
    }
}

static void split_by(const prad_fourier *fourier, stretch run, int radix) {
    point few[4];
    switch (radix) {
    case 2:
        split(fourier, run, 2, NULL);
        break;
    case 3:
        split(fourier, run, 3, few);
        break;
    case 4:
        split(fourier, run, 4, NULL);
        break;
    case 5:
        split(fourier, run, 5, few);
        break;
    default:
        split(fourier, run, radix, (point *)fourier->room + fourier->length);
    }
}

/* Once a block fits the first cache, it is finished before the next is begun. */
static void butterflies(const prad_fourier *fourier) {
    const ptrdiff_t cached = 32768 / sizeof(point);
    const int *radices = fourier->radices;
    stretch whole = {(point *)fourier->room, fourier->length, fourier->length};
    for (; whole.block > cached; whole.block /= *radices++) {
        split_by(fourier, whole, *radices);
    }
    for (ptrdiff_t start = 0; start < whole.count; start += whole.block) {
        stretch run = {whole.points + start, whole.block, whole.block};
        for (const int *radix = radices; *radix != 0; run.block /= *radix++) {
            split_by(fourier, run, *radix);
        }
    }
}

VECTOR_INLINE vector fetch(const double *part, ptrdiff_t place, ptrdiff_t width) {
    if (part == NULL) {
        return vector_of(0);
    }
    __builtin_prefetch(part + place + 2 * STEP, 0, 2);
    return row_load(part + place, width);
}

VECTOR_INLINE void deposit(double *part, ptrdiff_t place, ptrdiff_t width, vector value) {
    if (part != NULL) {
        __builtin_prefetch(part + place + 2 * STEP, 1, 2);
        row_store(part + place, width, value);
    }
}

/* Leaves the transform of one vector of columns in the room. */
static void transform_at(const prad_fourier *fourier, const prad_columns *source,
                         const double *gains, ptrdiff_t x, ptrdiff_t width) {
    const prad_columns from = *source;
    const ptrdiff_t length = fourier->length;
    point *points = (point *)fourier->room;
    ptrdiff_t row = from.first;
    for (ptrdiff_t index = 0; index < from.count; index++, row = row + 1 < length ? row + 1 : 0) {
        const ptrdiff_t place = row * from.stride + x;
        const vector gain = gains != NULL ? fetch(gains, place, width) : vector_of(1);
        points[row] = (point){gain * fetch(from.parts[0], place, width),
                              gain * fetch(from.parts[1], place, width)};
    }
    for (ptrdiff_t index = from.count; index < length;
         index++, row = row + 1 < length ? row + 1 : 0) {
        points[row] = (point){vector_of(0), vector_of(0)};
    }
    butterflies(fourier);
}

static void transform(const prad_fourier *fourier, const prad_columns *source, const double *gains,
                      ptrdiff_t width, const prad_columns *result) {
    const prad_columns to = *result;
    const int *places = fourier->places + to.first;
    const point *points = (const point *)fourier->room;
    for (ptrdiff_t next = 0; next < width; next += STEP) {
        const ptrdiff_t x = row_place(next, width);
        transform_at(fourier, source, gains, x, width);
        for (ptrdiff_t row = 0; row < to.count; row++) {
            const point value = points[places[row]];
            deposit(to.parts[0], row * to.stride + x, width, value.real);
            deposit(to.parts[1], row * to.stride + x, width, value.imaginary);
        }
    }
}

static void add_moduli(const prad_fourier *fourier, const prad_columns *source, ptrdiff_t width,
                       const prad_columns *sums) {
    const prad_columns to = *sums;
    const int *places = fourier->places + to.first;
    const point *points = (const point *)fourier->room;
    for (ptrdiff_t x = 0; x < width; x += STEP) {
        transform_at(fourier, source, NULL, x, STEP);
        for (ptrdiff_t row = 0; row < to.count; row++) {
            const point value = points[places[row]];
            const vector square = value.real * value.real + value.imaginary * value.imaginary;
            const ptrdiff_t place = row * to.stride + x;
            vector_store(to.parts[0] + place,
                         fetch(to.parts[0], place, STEP) + vector_sqrt(square));
        }
    }
}

/* Taylor's series, to an error under 1e-12 within a right angle of 0. */
VECTOR_INLINE vector near_cosine(vector angle) {
    const vector square = angle * angle;
    vector sum = vector_of(1);
#pragma GCC unroll 8
    for (int power = 16; power > 0; power -= 2) {
        sum = 1 - square * (1.0 / (power * (power - 1))) * sum;
    }
    return sum;
}

static void add_simoncelli(double base, const double *squares, double scale, size_t count,
                           double *gains) {
    for (size_t index = 0; index < count; index += LANES) {
        const vector square = base + vector_load(squares + index);
        const vector_mask is_inside = (square > 1.0 / 16) & (square < 1);
        if (vector_any(is_inside)) {
            const vector gain = scale * near_cosine(M_PI / 4 / M_LN2 * vector_log(4 * square));
            vector_store(gains + index,
                         vector_load(gains + index) + vector_select(is_inside, gain, vector_of(0)));
        }
    }
}

PRAD_DEFINE_KERNELS(fourier) = {
    .transform = transform,
    .add_moduli = add_moduli,
    .add_simoncelli = add_simoncelli,
};
