#include "kernels/hu.h"

#include "kernels/vector.h"
#include "kernels/window.h"

enum {
    POWERS = PRAD_HU_POWERS
};

/* Normalising divides each invariant by this power of the sum. */
static const int sum_powers[PRAD_HU_WITH_FLUSSER] = {1, 2, 3, 3, 6, 4, 6, 4};

/* Sums of value * offset^power along a line through `middle`. */
VECTOR_INLINE void line_moments(const double *middle, ptrdiff_t step, int half,
                                vector sums[POWERS]) {
    sums[0] = vector_load(middle);
    sums[1] = sums[2] = sums[3] = vector_of(0);
    for (int offset = 1; offset <= half; offset++) {
        const vector after = vector_load(middle + offset * step);
        const vector before = vector_load(middle - offset * step);
        const double distance = offset;
        sums[0] += after + before;
        sums[1] += distance * (after - before);
        sums[2] += distance * distance * (after + before);
        sums[3] += distance * distance * distance * (after - before);
    }
}

/* Central moments, per unit of the window's sum; xxy is that of x²y. */
typedef struct central_moments {
    vector xx, xy, yy, xxx, xxy, xyy, yyy;
    vector extent; /* Bounds the coordinates that went into them. */
} central_moments;

/* raw[q][p] is the moment of x^p y^q about the window's centre. */
VECTOR_INLINE central_moments centre(vector raw[POWERS][POWERS], int half) {
    const vector unit = 1 / raw[0][0];
    const vector x = raw[0][1] * unit;
    const vector y = raw[1][0] * unit;
    central_moments about = {
        .xx = raw[0][2] * unit - x * x,
        .xy = raw[1][1] * unit - x * y,
        .yy = raw[2][0] * unit - y * y,
        .extent = (double)half + vector_abs(x) + vector_abs(y),
    };
    about.xxx = raw[0][3] * unit - x * (3 * about.xx + x * x);
    about.xxy = raw[1][2] * unit - 2 * x * about.xy - y * (about.xx + x * x);
    about.xyy = raw[2][1] * unit - 2 * y * about.xy - x * (about.yy + y * y);
    about.yyy = raw[3][0] * unit - y * (3 * about.yy + y * y);
    return about;
}

/* A symmetric window has invariants of 0, which rounding turns into noise with a huge logarithm.
 * `noise` carries the rounding of the moments through each formula, to tell the two apart. */
VECTOR_INLINE void invariants(const central_moments *moments, vector values[PRAD_HU_WITH_FLUSSER],
                              vector noise[PRAD_HU_WITH_FLUSSER]) {
    const vector a = moments->xx - moments->yy;
    const vector b = 2 * moments->xy;
    const vector p = moments->xxx + moments->xyy;
    const vector q = moments->xxy + moments->yyy;
    const vector r = moments->xxx - 3 * moments->xyy;
    const vector s = 3 * moments->xxy - moments->yyy;
    const vector cube_real = p * (p * p - 3 * q * q);
    const vector cube_imaginary = q * (3 * p * p - q * q);
    values[0] = moments->xx + moments->yy;
    values[1] = a * a + b * b;
    values[2] = r * r + s * s;
    values[3] = p * p + q * q;
    values[4] = r * cube_real + s * cube_imaginary;
    values[5] = a * (p * p - q * q) + 2 * b * p * q;
    values[6] = s * cube_real - r * cube_imaginary;
    values[7] = moments->xy * (p * p - q * q) - a * p * q;

    const vector second = 0x1p-46 * moments->extent * moments->extent;
    const vector third = second * moments->extent;
    const vector ab = vector_abs(a) + vector_abs(b);
    const vector pq = vector_abs(p) + vector_abs(q);
    const vector rs = vector_abs(r) + vector_abs(s);
    noise[0] = second;
    noise[1] = second * second;
    noise[2] = noise[3] = third * third;
    noise[4] = noise[6] = third * pq * pq * (pq + 3 * rs);
    noise[5] = noise[7] = pq * (second * pq + 2 * third * ab);
}

VECTOR_INLINE void store_logarithms(vector raw[POWERS][POWERS], int half,
                                    double *const values[PRAD_HU_COUNT], size_t position) {
    /* As logarithms, the powers of the sum cannot underflow. */
    const double least = 1e-307;
    const vector sum = raw[0][0];
    const vector log_sum = vector_log(sum) + 0 * sum; /* The product keeps an overflow visible. */
    const central_moments moments = centre(raw, half);
    vector unscaled[PRAD_HU_WITH_FLUSSER];
    vector noise[PRAD_HU_WITH_FLUSSER];
    invariants(&moments, unscaled, noise);
    for (int index = 0; index < PRAD_HU_COUNT; index++) {
        if (values[index] != NULL) {
            const vector size = vector_abs(unscaled[index]);
            const vector overflow = 0 * size + 0 * log_sum;
            const vector logarithm =
                vector_select(size <= noise[index] + least, vector_of(0),
                              vector_log(size) - (double)sum_powers[index] * log_sum);
            vector_store(values[index] + position,
                         vector_select(sum < least, vector_of(0), logarithm + overflow));
        }
    }
}

static void logarithms(const prad_plane *plane, const prad_windows *windows,
                       double *const values[PRAD_HU_COUNT]) {
    _Alignas(vector) double columns[POWERS][PRAD_RUN_COLUMNS];
    const int half = windows->side / 2;
    size_t done = 0;
    for (size_t index = 0; index < windows->run_count; index++) {
        const prad_pixel_run run = windows->runs[index];
        const double *row = prad_plane_at(plane, run.x - half, run.y);
        for (int x = 0; x < run.length + 2 * half; x += (int)LANES) {
            vector sums[POWERS];
            line_moments(row + x, plane->stride, half, sums);
            for (int power = 0; power < POWERS; power++) {
                vector_store(columns[power] + x, sums[power]);
                vector_store(columns[power] + x + LANES, vector_of(0));
            }
        }
        for (int x = 0; x < run.length; x += (int)LANES) {
            vector raw[POWERS][POWERS];
            for (int power = 0; power < POWERS; power++) {
                line_moments(columns[power] + x + half, 1, half, raw[power]);
            }
            store_logarithms(raw, half, values, done + (size_t)x);
        }
        done += (size_t)run.length;
    }
}

static void of_moments(double raw[POWERS][POWERS], int half, double values[PRAD_HU_WITH_FLUSSER]) {
    vector lanes[POWERS][POWERS];
    for (int index = 0; index < POWERS * POWERS; index++) {
        lanes[index / POWERS][index % POWERS] = vector_of(raw[index / POWERS][index % POWERS]);
    }
    const central_moments moments = centre(lanes, half);
    vector unscaled[PRAD_HU_WITH_FLUSSER];
    vector noise[PRAD_HU_WITH_FLUSSER];
    invariants(&moments, unscaled, noise);
    for (int index = 0; index < PRAD_HU_WITH_FLUSSER; index++) {
        const bool is_zero = vector_any(vector_abs(unscaled[index]) <= noise[index]);
        values[index] =
            is_zero ? 0 : unscaled[index][0] / __builtin_powi(raw[0][0], sum_powers[index]);
    }
}

PRAD_DEFINE_KERNELS(hu) = {.logarithms = logarithms, .of_moments = of_moments};
