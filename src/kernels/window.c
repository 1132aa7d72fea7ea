#include "kernels/window.h"

#include "kernels/vector.h"

VECTOR_INLINE vector absolute_sum(const double *first, ptrdiff_t step, int count) {
    vector even = vector_abs(vector_load(first));
    vector odd = vector_of(0);
    int index = 1;
    for (; index + 1 < count; index += 2) {
        odd += vector_abs(vector_load(first + index * step));
        even += vector_abs(vector_load(first + (index + 1) * step));
    }
    return index < count ? even + odd + vector_abs(vector_load(first + index * step)) : even + odd;
}

static void absolute_mean(const prad_plane *plane, const prad_windows *windows,
                          const prad_rectangle *part, double *means) {
    _Alignas(vector) double columns[PRAD_RUN_COLUMNS];
    const double pixels = windows->side * windows->side;
    const prad_rectangle shape = *part;
    for (size_t index = 0; index < windows->run_count; index++) {
        const prad_pixel_run run = windows->runs[index];
        const double *corner = prad_plane_at(plane, run.x + shape.x, run.y + shape.y);
        int x = 0;
        for (; x < run.length + shape.width - 1; x += (int)LANES) {
            vector_store(columns + x, absolute_sum(corner + x, plane->stride, shape.height));
        }
        vector_store(columns + x, vector_of(0));
        for (x = 0; x < run.length; x += (int)LANES) {
            vector_store(means + x, absolute_sum(columns + x, 1, shape.width) / pixels);
        }
        means += run.length;
    }
}

/* Sums are of differences from a pixel of the window, so that no large mean has to cancel. */
typedef struct column_sums {
    _Alignas(vector) double middle[PRAD_RUN_COLUMNS];
    _Alignas(vector) double first[PRAD_RUN_COLUMNS];
    _Alignas(vector) double second[PRAD_RUN_COLUMNS];
} column_sums;

VECTOR_INLINE void sum_columns(const double *row, ptrdiff_t stride, int half, int count,
                               column_sums *columns) {
    int x = 0;
    for (; x < count; x += (int)LANES) {
        const vector middle = vector_load(row + x);
        vector first = vector_of(0);
        vector second = vector_of(0);
        for (int step = 1; step <= half; step++) {
            const vector above = vector_load(row + x - step * stride) - middle;
            const vector below = vector_load(row + x + step * stride) - middle;
            first += above + below;
            second += above * above + below * below;
        }
        vector_store(columns->middle + x, middle);
        vector_store(columns->first + x, first);
        vector_store(columns->second + x, second);
    }
    vector_store(columns->middle + x, vector_of(0));
    vector_store(columns->first + x, vector_of(0));
    vector_store(columns->second + x, vector_of(0));
}

static void spread(const prad_plane *plane, const prad_windows *windows, double *means,
                   double *variances, double *deviations) {
    column_sums columns;
    const int side = windows->side;
    const double per_pixel = 1.0 / (side * side);
    size_t done = 0;
    for (size_t index = 0; index < windows->run_count; index++) {
        const prad_pixel_run run = windows->runs[index];
        sum_columns(prad_plane_at(plane, run.x - side / 2, run.y), plane->stride, side / 2,
                    run.length + side - 1, &columns);
        for (int x = 0; x < run.length; x += (int)LANES) {
            const vector centre = vector_load(columns.middle + x + side / 2);
            vector first = vector_of(0);
            vector second = vector_of(0);
            for (int column = x; column < x + side; column++) {
                const vector shift = vector_load(columns.middle + column) - centre;
                const vector own = vector_load(columns.first + column);
                const vector shifted = own + (double)side * shift;
                first += shifted;
                second += vector_load(columns.second + column) + shift * (own + shifted);
            }
            first *= per_pixel;
            const vector variance = vector_max(vector_of(0), second * per_pixel - first * first);
            if (means != NULL) {
                vector_store(means + done + x, centre + first);
            }
            if (variances != NULL) {
                vector_store(variances + done + x, variance);
            }
            if (deviations != NULL) {
                vector_store(deviations + done + x, vector_sqrt(variance));
            }
        }
        done += (size_t)run.length;
    }
}

PRAD_DEFINE_KERNELS(window) = {
    .absolute_mean = absolute_mean,
    .spread = spread,
};
