#include "kernels/response.h"

#include "kernels/lane_sum.h"

enum {
    VECTORS_AT_ONCE = 8 /* Independent sums, so that no addition waits for the one before. */
};

static void convolve_slices(const prad_plane *middle, const prad_taps *taps,
                            const prad_plane *result) {
    const size_t length = prad_plane_length(result);
    for (size_t index = 0; index < length; index += LANES) {
        vector sum = vector_of(0);
        for (int tap = 0; tap <= 2 * taps->radius; tap++) {
            sum += taps->weights[tap] * vector_load(middle[taps->radius - tap].values + index);
        }
        vector_store(result->values + index, sum);
    }
}

VECTOR_INLINE void mix_vectors(const double *from, ptrdiff_t stride, const prad_banded_row *row,
                               size_t vectors, double *to) {
    vector sums[VECTORS_AT_ONCE] = {0};
    for (int index = 0; index < row->count; index++, from += stride) {
        UNROLLED for (size_t part = 0; part < vectors; part++) {
            sums[part] += row->weights[index] * vector_load(from + part * LANES);
        }
    }
    UNROLLED for (size_t part = 0; part < vectors; part++) {
        vector_store(to + part * LANES, sums[part]);
    }
}

/* A strip of columns at a time, so that the rows that neighbours share stay in the cache. */
VECTOR_INLINE int mix_strips(const prad_plane *source, const prad_banded *matrix, int x,
                             size_t vectors, const prad_plane *result) {
    for (; x + (int)((vectors - 1) * LANES) < result->area.width; x += (int)(vectors * LANES)) {
        for (int y = 0; y < matrix->count; y++) {
            const prad_banded_row *row = &matrix->rows[y];
            mix_vectors(prad_plane_at(source, x, row->first), source->stride, row, vectors,
                        prad_plane_at(result, x, y));
        }
    }
    return x;
}

static void mix_rows(const prad_plane *source, const prad_banded *matrix,
                     const prad_plane *result) {
    int x = mix_strips(source, matrix, 0, VECTORS_AT_ONCE, result);
    x = mix_strips(source, matrix, x, VECTORS_AT_ONCE / 2, result);
    x = mix_strips(source, matrix, x, VECTORS_AT_ONCE / 4, result);
    mix_strips(source, matrix, x, 1, result);
}

/* Distances from the middle voxel keep the sums small, so that little cancels. */
VECTOR_INLINE vector window_deviation(const prad_plane *slices, int count, int radius, int x, int y,
                                      vector middle) {
    vector sum = vector_of(0);
    vector squares = vector_of(0);
    for (int slice = 0; slice < count; slice++) {
        for (int down = -radius; down <= radius; down++) {
            const double *row = prad_plane_at(&slices[slice], x, y + down);
            for (int across = -radius; across <= radius; across++) {
                const vector distance = vector_load(row + across) - middle;
                sum += distance;
                squares += distance * distance;
            }
        }
    }
    const double voxels = count * (2 * radius + 1) * (2 * radius + 1);
    return vector_sqrt(vector_abs(squares - sum * sum / voxels) / voxels);
}

static void inverse_deviation(const prad_plane *slices, int count, int radius,
                              const prad_plane *result) {
    const prad_rectangle area = result->area;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x += (int)LANES) {
            const vector middle = vector_load(prad_plane_at(&slices[count / 2], x, y));
            const vector deviation = window_deviation(slices, count, radius, x, y, middle);
            /* The product keeps an overflow visible. */
            vector_store(prad_plane_at(result, x, y),
                         vector_select(deviation <= 1e-10 * vector_abs(middle), vector_of(0),
                                       1 / deviation + 0 * deviation));
        }
    }
}

static void haar_step(const prad_plane *source, int gap, double across, double down,
                      const prad_plane *result) {
    const prad_rectangle area = result->area;
    for (int y = area.y; y < area.y + area.height; y++) {
        const double *upper = prad_plane_at(source, area.x, y);
        const double *lower = prad_plane_at(source, area.x, y + gap);
        double *row = prad_plane_at(result, area.x, y);
        for (int x = 0; x < area.width; x += (int)LANES) {
            const vector left = vector_load(upper + x) + down * vector_load(lower + x);
            const vector right = vector_load(upper + x + gap) + down * vector_load(lower + x + gap);
            vector_store(row + x, (left + across * right) * 0.5);
        }
    }
}

/* The eigenvalue of greater size is positive on a dark ridge, and so then is the trace. Where the
 * two are equal in size, scikit-image takes the negative one as the greater. */
static void raise_to_vesselness(const prad_tensor *hessian, double gamma,
                                const prad_plane *greatest) {
    const size_t length = prad_plane_length(greatest);
    const double unit = 1 / gamma;
    for (size_t index = 0; index < length; index += LANES) {
        const vector xx = unit * vector_load(hessian->xx.values + index);
        const vector xy = unit * vector_load(hessian->xy.values + index);
        const vector yy = unit * vector_load(hessian->yy.values + index);
        const vector mean = (xx + yy) * 0.5;
        const vector squared_gap = xy * xy + (xx - mean) * (xx - mean);
        const vector strength = mean * mean + squared_gap;
        const vector held = vector_load(greatest->values + index);
        /* The measure is below the strength, which fades at the wider scales. */
        const vector_mask may_rise = (mean > 0) & (strength > held);
        if (!vector_any(may_rise)) {
            continue;
        }
        const vector gap = vector_sqrt(squared_gap);
        const vector blob = (mean - gap) / (mean + gap);
        const vector measure = vector_exp(-2 * blob * blob) * (1 - vector_exp(-strength));
        vector_store(greatest->values + index,
                     vector_select(may_rise, vector_max(measure, held), held));
    }
}

static void harris(const prad_tensor *tensor, double k, const prad_plane *result) {
    const size_t length = prad_plane_length(result);
    for (size_t index = 0; index < length; index += LANES) {
        const vector xx = vector_load(tensor->xx.values + index);
        const vector xy = vector_load(tensor->xy.values + index);
        const vector yy = vector_load(tensor->yy.values + index);
        vector_store(result->values + index,
                     vector_abs((xx * yy - xy * xy) - k * ((xx + yy) * (xx + yy))));
    }
}

static void least_eigenvalue(const prad_tensor *tensor, const prad_plane *result) {
    const size_t length = prad_plane_length(result);
    for (size_t index = 0; index < length; index += LANES) {
        const vector xx = vector_load(tensor->xx.values + index);
        const vector xy = vector_load(tensor->xy.values + index);
        const vector yy = vector_load(tensor->yy.values + index);
        vector_store(result->values + index,
                     (xx + yy - vector_sqrt((xx - yy) * (xx - yy) + 4 * xy * xy)) * 0.5);
    }
}

static void peaks(const prad_plane *response, const prad_plane *labels, bool is_masked,
                  const prad_plane *result) {
    const prad_rectangle area = result->area;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x += (int)LANES) {
            const vector own = vector_load(prad_plane_at(response, x, y));
            const vector label = vector_load(prad_plane_at(labels, x, y));
            vector greatest = own;
            _Pragma("GCC unroll 9") for (int near = 0; near < 9; near++) {
                const int column = x + near % 3 - 1;
                const int row = y + near / 3 - 1;
                const vector other = vector_load(prad_plane_at(response, column, row));
                const vector its_label =
                    is_masked ? vector_load(prad_plane_at(labels, column, row)) : label;
                greatest = vector_max(greatest, vector_select(its_label == label, other, own));
            }
            vector_store(prad_plane_at(result, x, y),
                         vector_select((own > 0) & (own == greatest), label, vector_of(0)));
        }
    }
}

PRAD_DEFINE_KERNELS(response) = {
    .convolve_slices = convolve_slices,
    .mix_rows = mix_rows,
    .inverse_deviation = inverse_deviation,
    .haar_step = haar_step,
    .raise_to_vesselness = raise_to_vesselness,
    .harris = harris,
    .least_eigenvalue = least_eigenvalue,
    .peaks = peaks,
};
