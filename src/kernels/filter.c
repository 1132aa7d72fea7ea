#include "kernels/filter.h"

#include "kernels/vector.h"

enum {
    ROWS_AT_ONCE = 4 /* Independent sums, so that no addition waits for the one before. */
};

static void convolve(const prad_plane *source, const prad_taps *taps, ptrdiff_t step, bool add,
                     const prad_plane *result) {
    const prad_rectangle area = result->area;
    const int last = area.y + area.height - 1;
    for (int y = area.y; y <= last; y += ROWS_AT_ONCE) {
        const double *from[ROWS_AT_ONCE];
        double *to[ROWS_AT_ONCE];
        for (int row = 0; row < ROWS_AT_ONCE; row++) {
            const int held = y + row < last ? y + row : last;
            from[row] = prad_plane_at(source, area.x, held) + taps->radius * step;
            to[row] = prad_plane_at(result, area.x, held);
        }
        for (int x = 0; x < area.width; x += (int)LANES) {
            vector sums[ROWS_AT_ONCE];
            for (int row = 0; row < ROWS_AT_ONCE; row++) {
                sums[row] = add ? vector_load(to[row] + x) : vector_of(0);
            }
            for (int tap = 0; tap <= 2 * taps->radius; tap++) {
                for (int row = 0; row < ROWS_AT_ONCE; row++) {
                    sums[row] += taps->weights[tap] * vector_load(from[row] + (x - tap * step));
                }
            }
            for (int row = 0; row < ROWS_AT_ONCE; row++) {
                vector_store(to[row] + x, sums[row]);
            }
        }
    }
}

static void contrast(const prad_plane *source, const double weights[9], const prad_plane *result) {
    const prad_rectangle area = result->area;
    for (int y = area.y; y < area.y + area.height; y++) {
        const double *from = prad_plane_at(source, area.x, y);
        double *to = prad_plane_at(result, area.x, y);
        for (int x = 0; x < area.width; x += (int)LANES) {
            const vector centre = vector_load(from + x);
            vector sum = vector_of(0);
            for (int tap = 0; tap < 9; tap++) {
                const ptrdiff_t offset = (1 - tap / 3) * source->stride + (1 - tap % 3);
                sum += weights[tap] * (vector_load(from + x + offset) - centre);
            }
            vector_store(to + x, sum);
        }
    }
}

static void add_absolute(const prad_plane *source, double factor, const prad_plane *result) {
    const size_t length = prad_plane_length(result);
    for (size_t index = 0; index < length; index += LANES) {
        vector_store(result->values + index,
                     vector_load(result->values + index) +
                         factor * vector_abs(vector_load(source->values + index)));
    }
}

static void modulus(const prad_plane *first, const prad_plane *second, double scale,
                    const prad_plane *result) {
    const size_t length = prad_plane_length(result);
    for (size_t index = 0; index < length; index += LANES) {
        const vector one = vector_load(first->values + index);
        const vector other = vector_load(second->values + index);
        vector_store(result->values + index, scale * vector_sqrt(one * one + other * other));
    }
}

static void indicate(const prad_plane *source, double value, const prad_plane *result) {
    const size_t length = prad_plane_length(result);
    for (size_t index = 0; index < length; index += LANES) {
        vector_store(result->values + index,
                     vector_one_where(vector_load(source->values + index) == value));
    }
}

/* Rounding decides a tie between a sample and its centre. So the shares come from the position in
 * the whole image and are applied along rows first, which decides ties as scikit-image does. */
VECTOR_INLINE vector sample(const double *centre, ptrdiff_t stride, vector x, double y,
                            prad_ring_point point) {
    const int left = (int)point.x - (point.x < (int)point.x);
    const int top = (int)point.y - (point.y < (int)point.y);
    const double *upper = centre + top * stride + left;
    if (point.x == left && point.y == top) {
        return vector_load(upper);
    }
    const double *lower = upper + (point.y > top ? stride : 0);
    const int right = point.x > left;
    const vector across = (x + point.x) - (x + (double)left);
    const double down = (y + point.y) - (y + top);
    const vector above = (1 - across) * vector_load(upper) + across * vector_load(upper + right);
    const vector below = (1 - across) * vector_load(lower) + across * vector_load(lower + right);
    return (1 - down) * above + down * below;
}

VECTOR_INLINE void walk_ring(const prad_plane *source, const prad_ring_point *ring, int count,
                             bool is_uniform, const prad_plane *codes) {
    const prad_rectangle area = codes->area;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x += (int)LANES) {
            const double *centre = prad_plane_at(source, x, y);
            const vector columns = (double)x + vector_lane_numbers();
            vector ones = vector_of(0);
            vector changes = vector_of(0);
            vector previous = vector_of(0);
            for (int point = 0; point < count; point++) {
                const vector bit = vector_one_where(
                    sample(centre, source->stride, columns, y, ring[point]) >= vector_load(centre));
                ones += is_uniform ? bit : bit * (double)((uint64_t)1 << point);
                changes += is_uniform && point > 0 ? vector_abs(bit - previous) : vector_of(0);
                previous = bit;
            }
            /* Changes around a ring are even, so closing it cannot take two of them to more. */
            vector_store(prad_plane_at(codes, x, y),
                         vector_select(changes <= 2, ones, vector_of(count + 1)));
        }
    }
}

static void ring_codes(const prad_plane *source, const prad_ring_point *ring, int count,
                       const prad_plane *codes) {
    walk_ring(source, ring, count, true, codes);
}

static void ring_patterns(const prad_plane *source, const prad_ring_point *ring, int count,
                          const prad_plane *patterns) {
    walk_ring(source, ring, count, false, patterns);
}

PRAD_DEFINE_KERNELS(filter) = {
    .convolve = convolve,
    .contrast = contrast,
    .add_absolute = add_absolute,
    .modulus = modulus,
    .indicate = indicate,
    .ring_codes = ring_codes,
    .ring_patterns = ring_patterns,
};
