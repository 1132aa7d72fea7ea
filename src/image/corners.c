#include "image/corners.h"

#include "image/border.h"
#include "image/convolve.h"

/* By half the aperture. */
static const prad_taps smoothings[] = {{0, (const double[]){1}},
                                       {1, (const double[]){1, 2, 1}},
                                       {2, (const double[]){1, 4, 6, 4, 1}},
                                       {3, (const double[]){1, 6, 15, 20, 15, 6, 1}}};
static const prad_taps slopes[] = {{1, (const double[]){1, 0, -1}},
                                   {1, (const double[]){1, 0, -1}},
                                   {2, (const double[]){1, 2, 0, -2, -1}},
                                   {3, (const double[]){1, 4, 5, 0, -5, -4, -1}}};

prad_status prad_gradient_products(prad_arena *arena, prad_isa isa, const prad_plane *source,
                                   const int size[2], int aperture, const prad_rectangle *area,
                                   prad_tensor *products) {
    const prad_taps *smoothing = &smoothings[aperture / 2];
    const prad_taps *slope = &slopes[aperture / 2];
    *products = (prad_tensor){0};
    PRAD_TRY(prad_convolve(arena, isa, source, slope, smoothing, area, &products->xx));
    PRAD_TRY(prad_convolve(arena, isa, source, smoothing, slope, area, &products->yy));
    PRAD_TRY(prad_plane_create(arena, area, &products->xy));
    prad_plane_set_border(&products->xx, size, PRAD_BORDER_REFLECT);
    prad_plane_set_border(&products->yy, size, PRAD_BORDER_REFLECT);
    const size_t length = prad_plane_length(&products->xy);
    double *restrict xx = products->xx.values;
    double *restrict xy = products->xy.values;
    double *restrict yy = products->yy.values;
    for (size_t index = 0; index < length; index++) {
        xy[index] = xx[index] * yy[index];
        xx[index] *= xx[index];
        yy[index] *= yy[index];
    }
    return PRAD_OK;
}

prad_status prad_structure_tensor(prad_arena *arena, prad_isa isa, const prad_tensor *products,
                                  int block, const prad_rectangle *area, prad_tensor *tensor) {
    PRAD_SCRATCH(scratch);
    /* An even block has one more pixel before its centre than after it. */
    const int radius = block / 2;
    double *weights = NULL;
    PRAD_NEW(&scratch, weights, 2 * (size_t)radius + 1);
    for (int tap = 0; tap < block; tap++) {
        weights[2 * radius - tap] = 1;
    }
    const prad_taps box = {radius, weights};
    *tensor = (prad_tensor){0};
    PRAD_TRY(prad_convolve(arena, isa, &products->xx, &box, &box, area, &tensor->xx));
    PRAD_TRY(prad_convolve(arena, isa, &products->xy, &box, &box, area, &tensor->xy));
    return prad_convolve(arena, isa, &products->yy, &box, &box, area, &tensor->yy);
}
