/* A second derivative is two first ones, each of a Gaussian with half the variance and each with
 * its own mirrored border, as in scikit-image. */
#include "image/frangi.h"

#include "image/border.h"
#include "image/gaussian.h"
#include "kernels/response.h"

#include <math.h>
#include <string.h>

enum {
    SCALES = 5,
    BELL = 0,
    SLOPE = 1
};

/* In sigmas. The weights beyond are under 1e-9 of the greatest. */
static const double CUTOFF = 6.5;

struct prad_frangi {
    const prad_response_kernels *kernels;
    int size[2];
    prad_taps taps[SCALES][2];
    prad_plane image; /* These two have room for a border to the left and right. */
    prad_plane slope;
    prad_plane rows; /* This has it above and below. */
    prad_tensor hessian;
};

prad_status prad_frangi_create(prad_arena *arena, prad_isa isa, const int size[2],
                               prad_frangi **frangi) {
    PRAD_NEW(arena, *frangi, 1);
    prad_frangi *made = *frangi;
    *made = (prad_frangi){.kernels = prad_response_kernels_for(isa), .size = {size[0], size[1]}};
    for (int scale = 0; scale < SCALES; scale++) {
        PRAD_TRY(prad_gaussian_taps(arena, (2 * scale + 1) * M_SQRT1_2, CUTOFF,
                                    &made->taps[scale][BELL], &made->taps[scale][SLOPE]));
    }
    const int reach = (int)prad_padded_to_lanes((size_t)made->taps[SCALES - 1][BELL].radius);
    const prad_rectangle whole = {0, 0, size[0], size[1]};
    const prad_rectangle wide = prad_rectangle_widen(&whole, reach, 0);
    const prad_rectangle tall = prad_rectangle_widen(&whole, 0, reach);
    PRAD_TRY(prad_plane_create(arena, &wide, &made->image));
    PRAD_TRY(prad_plane_create(arena, &wide, &made->slope));
    PRAD_TRY(prad_plane_create(arena, &tall, &made->rows));
    PRAD_TRY(prad_plane_create(arena, &whole, &made->hessian.xx));
    PRAD_TRY(prad_plane_create(arena, &whole, &made->hessian.xy));
    return prad_plane_create(arena, &whole, &made->hessian.yy);
}

static void mirror(const prad_frangi *frangi, const prad_plane *plane, int across, int down) {
    const prad_rectangle area = prad_rectangle_widen(&frangi->hessian.xx.area, across, down);
    const prad_plane part = prad_plane_part(plane, &area);
    prad_plane_set_border(&part, frangi->size, PRAD_BORDER_MIRROR);
}

/* The derivative along x, or along y, of a source whose left and right borders are set. */
static void differentiate(const prad_frangi *frangi, const prad_taps taps[2],
                          const prad_plane *source, bool is_across, const prad_plane *result) {
    const prad_rectangle *whole = &frangi->hessian.xx.area;
    const prad_plane rows = prad_plane_part(&frangi->rows, whole);
    const prad_plane inside = prad_plane_part(result, whole);
    frangi->kernels->convolve_folded(source, &taps[is_across], 1, &rows);
    mirror(frangi, &frangi->rows, 0, taps->radius);
    frangi->kernels->convolve_folded(&rows, &taps[!is_across], rows.stride, &inside);
}

static void find_hessian(const prad_frangi *frangi, const prad_taps taps[2]) {
    differentiate(frangi, taps, &frangi->image, true, &frangi->slope);
    mirror(frangi, &frangi->slope, taps->radius, 0);
    differentiate(frangi, taps, &frangi->slope, true, &frangi->hessian.xx);
    differentiate(frangi, taps, &frangi->image, false, &frangi->slope);
    mirror(frangi, &frangi->slope, taps->radius, 0);
    differentiate(frangi, taps, &frangi->slope, true, &frangi->hessian.xy);
    differentiate(frangi, taps, &frangi->slope, false, &frangi->hessian.yy);
}

static double greatest_norm(const prad_tensor *hessian) {
    double greatest = 0;
    for (int y = 0; y < hessian->xx.area.height; y++) {
        const double *xx = prad_plane_at(&hessian->xx, 0, y);
        const double *xy = prad_plane_at(&hessian->xy, 0, y);
        const double *yy = prad_plane_at(&hessian->yy, 0, y);
        for (int x = 0; x < hessian->xx.area.width; x++) {
            const double squared = xx[x] * xx[x] + 2 * xy[x] * xy[x] + yy[x] * yy[x];
            greatest = squared > greatest ? squared : greatest;
        }
    }
    return sqrt(greatest);
}

void prad_frangi_apply(const prad_frangi *frangi, const prad_plane *slice,
                       const prad_plane *response) {
    for (int y = 0; y < slice->area.height; y++) {
        memcpy(prad_plane_at(&frangi->image, 0, y), prad_plane_at(slice, 0, y),
               (size_t)slice->area.width * sizeof *slice->values);
    }
    prad_plane_set_border(&frangi->image, frangi->size, PRAD_BORDER_MIRROR);
    memset(response->values, 0, prad_plane_length(response) * sizeof *response->values);
    find_hessian(frangi, frangi->taps[0]);
    const double gamma = greatest_norm(&frangi->hessian) / 2;
    for (int scale = 0; scale < SCALES && gamma > 0; scale++) {
        if (scale > 0) {
            find_hessian(frangi, frangi->taps[scale]);
        }
        frangi->kernels->raise_to_vesselness(&frangi->hessian, gamma, response);
    }
}
