#include "kernels/response.h"

#include "kernels/lane_sum.h"

enum {
    ROWS_AT_ONCE = 8 /* Independent sums, so that no addition waits for the one before. */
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

/* One vector in each of `rows` rows. */
VECTOR_INLINE void fold_rows(const double *from, ptrdiff_t stride, const prad_taps *taps,
                             bool is_odd, ptrdiff_t step, int rows, vector *sums) {
    const double *weights = taps->weights + taps->radius;
    UNROLLED for (int row = 0; row < rows; row++) {
        sums[row] = weights[0] * vector_load(from + row * stride);
    }
    for (int offset = 1; offset <= taps->radius; offset++) {
        UNROLLED for (int row = 0; row < rows; row++) {
            const vector before = vector_load(from + (row * stride - offset * step));
            const vector after = vector_load(from + (row * stride + offset * step));
            sums[row] += weights[offset] * (is_odd ? before - after : before + after);
        }
    }
}

VECTOR_INLINE void fold_band(const prad_plane *source, const prad_taps *taps, bool is_odd,
                             ptrdiff_t step, int y, int rows, const prad_plane *result) {
    const double *from = prad_plane_at(source, result->area.x, y);
    double *to = prad_plane_at(result, result->area.x, y);
    for (int x = 0; x < result->area.width; x += (int)LANES) {
        vector sums[ROWS_AT_ONCE];
        fold_rows(from + x, source->stride, taps, is_odd, step, rows, sums);
        UNROLLED for (int row = 0; row < rows; row++) {
            vector_store(to + row * result->stride + x, sums[row]);
        }
    }
}

static void convolve_folded(const prad_plane *source, const prad_taps *taps, ptrdiff_t step,
                            const prad_plane *result) {
    const bool is_odd = taps->weights[0] != taps->weights[2 * (ptrdiff_t)taps->radius];
    const int end = result->area.y + result->area.height;
    int y = result->area.y;
    for (; y + ROWS_AT_ONCE <= end; y += ROWS_AT_ONCE) {
        if (is_odd) {
            fold_band(source, taps, true, step, y, ROWS_AT_ONCE, result);
        } else {
            fold_band(source, taps, false, step, y, ROWS_AT_ONCE, result);
        }
    }
    for (; y < end; y++) {
        fold_band(source, taps, is_odd, step, y, 1, result);
    }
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
        if (!vector_any(mean > 0)) {
            continue;
        }
        const vector squared_gap = xy * xy + (xx - mean) * (xx - mean);
        const vector gap = vector_sqrt(squared_gap);
        const vector blob = (mean - gap) / (mean + gap);
        const vector measure =
            vector_exp(-2 * blob * blob) * (1 - vector_exp(-(mean * mean + squared_gap)));
        const vector held = vector_load(greatest->values + index);
        vector_store(greatest->values + index,
                     vector_select(mean > 0, vector_max(measure, held), held));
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
    .convolve_folded = convolve_folded,
    .inverse_deviation = inverse_deviation,
    .haar_step = haar_step,
    .raise_to_vesselness = raise_to_vesselness,
    .harris = harris,
    .least_eigenvalue = least_eigenvalue,
    .peaks = peaks,
};
