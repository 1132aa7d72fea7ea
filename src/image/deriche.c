#include "image/deriche.h"

#include "image/padding.h"
#include "kernels/lines.h"

#include <complex.h>
#include <math.h>

enum {
    ROWS_AT_ONCE = 16
};

/* At a distance of d sigmas, a kernel is the real part of the sum of amplitude * exp(rate * d). */
static const double complex rates[2] = {-1.3932 + 0.6681 * I, -1.3732 + 2.0787 * I};
static const double complex bell[2] = {1.3530 - 1.8151 * I, -0.3531 - 0.0902 * I};
static const double complex curvature[2] = {-1.3563 - 5.2318 * I, 0.3446 + 2.2355 * I};

prad_box prad_deriche_reach(double sigma_mm, int dimensions, const prad_grid *grid,
                            const prad_box *box) {
    int margin[3] = {0};
    for (int axis = 0; axis < dimensions; axis++) {
        /* A kernel has fallen to 1e-11 of its peak by then. */
        margin[axis] =
            (int)fmin(grid->size[axis], 2 + 20 * sigma_mm / prad_grid_spacing_mm(grid, axis));
    }
    return prad_box_widen(box, margin, grid);
}

static double area_of(const double complex amplitudes[2], const double complex poles[2]) {
    return creal(amplitudes[0] * (1 + poles[0]) / (1 - poles[0]) +
                 amplitudes[1] * (1 + poles[1]) / (1 - poles[1]));
}

/* Sampling is made up for: the bell adds up to 1, and the second derivative gives 0 for a constant
 * and 2 for a square, before it is scaled. */
static void design(double sigma_mm, double spacing_mm, bool is_derivative,
                   prad_damped_wave waves[2]) {
    const double sigma = sigma_mm / spacing_mm;
    const double complex poles[] = {cexp(rates[0] / sigma), cexp(rates[1] / sigma)};
    const double excess = area_of(curvature, poles) / area_of(bell, poles);
    double complex amplitudes[2];
    double moment = 0;
    for (int wave = 0; wave < 2; wave++) {
        const double complex rest = 1 - poles[wave];
        amplitudes[wave] = is_derivative ? curvature[wave] - excess * bell[wave] : bell[wave];
        moment += creal(amplitudes[wave] * poles[wave] * (1 + poles[wave]) / (rest * rest * rest));
    }
    const double scale = is_derivative ? sigma_mm * sigma_mm / moment : 1 / area_of(bell, poles);
    for (int wave = 0; wave < 2; wave++) {
        const double complex pole = poles[wave];
        const double complex amplitude = scale * amplitudes[wave];
        const double norm = creal(pole * conj(pole));
        waves[wave] = (prad_damped_wave){{2 * creal(pole), -norm},
                                         {creal(amplitude), -creal(amplitude * conj(pole))},
                                         {creal(amplitude * pole), -norm * creal(amplitude)}};
    }
}

typedef struct pass {
    const prad_lines_kernels *kernels;
    prad_damped_wave waves[2];
    prad_patch source;
    prad_box read;
    prad_patch result; /* Over `read`, but for the axis of the pass. */
    double *room;      /* For the recursion, and for some rows on their side before and after it. */
} pass;

static void filter_rows(const pass *work, int y, int z) {
    const prad_box *box = &work->result.box;
    const int left = box->start[1] + box->size[1] - y;
    const ptrdiff_t count = left < ROWS_AT_ONCE ? left : ROWS_AT_ONCE;
    const ptrdiff_t length = work->read.size[0];
    double *turned = work->room + PRAD_MOST_LANES * length;
    double *filtered = turned + ROWS_AT_ONCE * length;
    work->kernels->transpose(
        &(prad_rows){prad_patch_at(&work->source, (int[]){work->read.start[0], y, z}),
                     work->source.box.size[0], turned, ROWS_AT_ONCE, length, count});
    work->kernels->recurse(
        &(prad_rows){turned, ROWS_AT_ONCE, filtered, ROWS_AT_ONCE, count, length}, work->waves,
        box->start[0] - work->read.start[0], box->size[0], work->room);
    work->kernels->transpose(&(prad_rows){
        filtered, ROWS_AT_ONCE, prad_patch_at(&work->result, (int[]){box->start[0], y, z}),
        box->size[0], count, box->size[0]});
}

static void filter_along_x(const pass *work) {
    const prad_box *box = &work->result.box;
    const int end = box->start[1] + box->size[1];
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < end; y += ROWS_AT_ONCE) {
            /* The last few rows are done with some that come before, to fill a vector. */
            const bool steps_back = end - y < PRAD_MOST_LANES && y > box->start[1];
            filter_rows(work, steps_back ? end - PRAD_MOST_LANES : y, z);
        }
    }
}

static void filter_across_rows(const pass *work, int axis) {
    const prad_box *box = &work->result.box;
    const int other = 3 - axis;
    for (int index = 0; index < box->size[other]; index++) {
        const prad_rows rows = {prad_patch_at(&work->source, work->read.start) +
                                    index * prad_patch_stride(&work->source, other),
                                prad_patch_stride(&work->source, axis),
                                work->result.values +
                                    index * prad_patch_stride(&work->result, other),
                                prad_patch_stride(&work->result, axis),
                                box->size[0],
                                work->read.size[axis]};
        work->kernels->recurse(&rows, work->waves, box->start[axis] - work->read.start[axis],
                               box->size[axis], work->room);
    }
}

/* The second derivative along one axis, then smoothed along the others in rising order. */
static void filter_term(pass *work, double sigma_mm, int dimensions, int derived,
                        const prad_box *box, double *buffers[2]) {
    for (int step = 0; step < dimensions; step++) {
        const int axis = step == 0 ? derived : step - (step <= derived);
        const prad_grid *grid = &work->source.grid;
        design(sigma_mm, prad_grid_spacing_mm(grid, axis), step == 0, work->waves);
        work->result =
            (prad_patch){*grid, prad_box_along(work->read, axis, box), buffers[step % 2]};
        if (axis == 0) {
            filter_along_x(work);
        } else {
            filter_across_rows(work, axis);
        }
        work->source = work->result;
        work->read = work->result.box;
    }
}

prad_status prad_deriche_laplacian(prad_arena *arena, prad_isa isa, double sigma_mm, int dimensions,
                                   const prad_patch *source, const prad_box *box,
                                   prad_patch *result) {
    PRAD_SCRATCH(scratch);
    const prad_box reach = prad_deriche_reach(sigma_mm, dimensions, &source->grid, box);
    const size_t count = prad_box_count(box);
    double *room = NULL;
    double *buffers[2];
    PRAD_NEW_UNSET(&scratch, room,
                   (size_t)(reach.size[0] + reach.size[1] + reach.size[2]) *
                       (PRAD_MOST_LANES + 2 * ROWS_AT_ONCE));
    PRAD_NEW_UNSET(&scratch, buffers[0], prad_box_count(&reach));
    PRAD_NEW_UNSET(&scratch, buffers[1], prad_box_count(&reach));
    *result = (prad_patch){.grid = source->grid, .box = *box};
    PRAD_NEW(arena, result->values, count);
    for (int axis = 0; axis < dimensions; axis++) {
        pass work = {prad_lines_kernels_for(isa), .source = *source, .read = reach, .room = room};
        filter_term(&work, sigma_mm, dimensions, axis, box, buffers);
        const double spacing_mm = prad_grid_spacing_mm(&source->grid, axis);
        const double scale = 1 / (spacing_mm * spacing_mm);
        for (size_t voxel = 0; voxel < count; voxel++) {
            result->values[voxel] =
                (float)(result->values[voxel] + scale * work.result.values[voxel]);
        }
    }
    return PRAD_OK;
}
