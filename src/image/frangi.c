/* In scikit-image a second derivative is two first ones, each of a Gaussian with half the variance
 * and each with its own mirrored border. Here both steps along an axis are one matrix.
 *
 * At the wider scales, half of the first step's variance is spent on blurring the slice onto a
 * coarser grid, and the matrices lead back from there. This costs a few millionths of the
 * curvature, and makes every scale as cheap as the first. */
#include "image/frangi.h"

#include "image/banded.h"
#include "image/slice.h"
#include "kernels/lines.h"

#include <math.h>
#include <string.h>

enum {
    SCALES = 5,
    COMPONENTS = 3, /* xx, xy and yy. */
    RIM = 9         /* The coarse samples beyond each end that the first step reads. */
};

static const double SAMPLES_IN_SIGMA = 2.2;

/* By axis and component, whether each of the two steps takes a derivative. */
static const bool slopes[2][COMPONENTS][2] = {{{true, true}, {false, true}, {false, false}},
                                              {{false, false}, {true, false}, {true, true}}};

typedef struct axis_filters {
    prad_banded coarsen; /* None at the first scale. */
    prad_banded restore[COMPONENTS];
} axis_filters;

/* A matrix mixes whole rows, so planes are transposed for the passes along x. */
struct prad_frangi {
    const prad_response_kernels *kernels;
    const prad_lines_kernels *lines;
    axis_filters filters[SCALES][2];
    prad_plane slice;
    prad_tensor hessian;
    double *buffers[3];
};

static prad_status create_filters(prad_arena *arena, int axis, int size, double sigma,
                                  axis_filters *filters) {
    PRAD_SCRATCH(scratch);
    const prad_banded_shape fine = {size, size, 0, 1};
    prad_banded_shape from_coarse = fine;
    double first_sigma = sigma * M_SQRT1_2;
    if (sigma > SAMPLES_IN_SIGMA) {
        const double step = sigma / SAMPLES_IN_SIGMA;
        const prad_banded_shape coarse = {(int)(size / step) + 2 * RIM, size, -RIM * step, step};
        PRAD_TRY(prad_banded_gaussian(arena, &coarse, sigma / 2, false, &filters->coarsen));
        from_coarse = (prad_banded_shape){size, coarse.results, RIM, 1 / step};
        first_sigma = sigma / 2 / step;
    }
    prad_banded first[2];
    prad_banded second[2];
    for (int is_slope = 0; is_slope < 2; is_slope++) {
        PRAD_TRY(
            prad_banded_gaussian(&scratch, &from_coarse, first_sigma, is_slope, &first[is_slope]));
        PRAD_TRY(
            prad_banded_gaussian(&scratch, &fine, sigma * M_SQRT1_2, is_slope, &second[is_slope]));
    }
    for (int component = 0; component < COMPONENTS; component++) {
        const bool *steps = slopes[axis][component];
        PRAD_TRY(prad_banded_compose(arena, &first[steps[0]], &second[steps[1]],
                                     &filters->restore[component]));
    }
    return PRAD_OK;
}

prad_status prad_frangi_create(prad_arena *arena, prad_isa isa, const int size[2],
                               prad_frangi **frangi) {
    PRAD_NEW(arena, *frangi, 1);
    prad_frangi *made = *frangi;
    made->lines = prad_lines_kernels_for(isa);
    made->kernels = prad_response_kernels_for(isa);
    size_t room = 1;
    for (int axis = 0; axis < 2; axis++) {
        for (int scale = 0; scale < SCALES; scale++) {
            PRAD_TRY(create_filters(arena, axis, size[axis], 2 * scale + 1,
                                    &made->filters[scale][axis]));
        }
        const int coarse = made->filters[1][axis].coarsen.count;
        room *= prad_padded_to_lanes((size_t)(coarse > size[axis] ? coarse : size[axis]));
    }
    for (size_t buffer = 0; buffer < PRAD_COUNT_OF(made->buffers); buffer++) {
        PRAD_NEW(arena, made->buffers[buffer], room);
    }
    const prad_rectangle whole = {0, 0, size[0], size[1]};
    PRAD_TRY(prad_plane_create(arena, &whole, &made->slice));
    PRAD_TRY(prad_plane_create(arena, &whole, &made->hessian.xx));
    PRAD_TRY(prad_plane_create(arena, &whole, &made->hessian.xy));
    return prad_plane_create(arena, &whole, &made->hessian.yy);
}

static prad_plane in_buffer(const prad_frangi *frangi, int buffer, int width, int height) {
    return (prad_plane){{0, 0, width, height},
                        (ptrdiff_t)prad_padded_to_lanes((size_t)width),
                        frangi->buffers[buffer]};
}

static prad_plane mix(const prad_frangi *frangi, const prad_banded *matrix, prad_plane source,
                      int buffer) {
    const prad_plane result = in_buffer(frangi, buffer, source.area.width, matrix->count);
    frangi->kernels->mix_rows(&source, matrix, &result);
    return result;
}

static prad_plane transpose(const prad_frangi *frangi, prad_plane source, int buffer) {
    const prad_plane result = in_buffer(frangi, buffer, source.area.height, source.area.width);
    frangi->lines->transpose(&(prad_rows){source.values, source.stride, result.values,
                                          result.stride, source.area.width, source.area.height});
    return result;
}

static void find_hessian(const prad_frangi *frangi, const axis_filters filters[2]) {
    prad_plane coarse = frangi->slice;
    if (filters->coarsen.count == 0) {
        coarse = transpose(frangi, coarse, 0);
    } else {
        coarse = transpose(frangi, mix(frangi, &filters[1].coarsen, coarse, 0), 1);
        coarse = mix(frangi, &filters[0].coarsen, coarse, 0);
    }
    const prad_plane results[] = {frangi->hessian.xx, frangi->hessian.xy, frangi->hessian.yy};
    for (int component = 0; component < COMPONENTS; component++) {
        const prad_plane rows =
            transpose(frangi, mix(frangi, &filters[0].restore[component], coarse, 1), 2);
        frangi->kernels->mix_rows(&rows, &filters[1].restore[component], &results[component]);
    }
}

static double greatest_norm(const prad_tensor *hessian) {
    double greatest = 0;
    for (int y = 0; y < hessian->xx.area.height; y++) {
        const double *xx = prad_plane_at(&hessian->xx, 0, y);
        const double *xy = prad_plane_at(&hessian->xy, 0, y);
        const double *yy = prad_plane_at(&hessian->yy, 0, y);
        for (int x = 0; x < hessian->xx.area.width; x++) {
            const double squared = xx[x] * xx[x] + 2 * xy[x] * xy[x] + yy[x] * yy[x];
            if (__builtin_expect(squared > greatest, false)) {
                greatest = squared;
            }
        }
    }
    return sqrt(greatest);
}

void prad_frangi_apply(const prad_frangi *frangi, const prad_plane *slice,
                       const prad_plane *response) {
    /* Without its level, a flat slice has no curvature at all. */
    const double level = *prad_plane_at(slice, 0, 0);
    for (int y = 0; y < slice->area.height; y++) {
        const double *from = prad_plane_at(slice, 0, y);
        double *to = prad_plane_at(&frangi->slice, 0, y);
        for (int x = 0; x < slice->area.width; x++) {
            to[x] = from[x] - level;
        }
    }
    memset(response->values, 0, prad_plane_length(response) * sizeof *response->values);
    find_hessian(frangi, frangi->filters[0]);
    const double gamma = greatest_norm(&frangi->hessian) / 2;
    for (int scale = 0; scale < SCALES && gamma > 0; scale++) {
        if (scale > 0) {
            find_hessian(frangi, frangi->filters[scale]);
        }
        frangi->kernels->raise_to_vesselness(&frangi->hessian, gamma, response);
    }
}
