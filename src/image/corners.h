/* The structure tensor that corner detectors read, with OpenCV's kernels and borders but without
 * its scaling. Whole numbers give whole numbers, so that equal corners tie exactly. */
#ifndef PRAD_IMAGE_CORNERS_H
#define PRAD_IMAGE_CORNERS_H

#include "image/slice.h"
#include "kernels/response.h"

enum {
    PRAD_WIDEST_APERTURE = 7
};

/* The products of Sobel's derivatives, of aperture 1, 3, 5 or 7, over `area`. The source reaches 3
 * pixels further, and has the border PRAD_BORDER_REFLECT in an image of this size. */
prad_status prad_gradient_products(prad_arena *arena, prad_isa isa, const prad_plane *source,
                                   const int size[2], int aperture, const prad_rectangle *area,
                                   prad_tensor *products);

/* Their sums over squares of side `block`, which read block / 2 pixels beyond `area`. */
prad_status prad_structure_tensor(prad_arena *arena, prad_isa isa, const prad_tensor *products,
                                  int block, const prad_rectangle *area, prad_tensor *tensor);

#endif
