/* The slope of a plane along one axis, as numpy.gradient takes it. */
#ifndef PRAD_IMAGE_GRADIENT_H
#define PRAD_IMAGE_GRADIENT_H

#include "image/convolve.h"

/* Central differences over `area`, and one-sided ones at the borders of the image, which is size[0]
 * by size[1]. The area lies inside the image. The source is mirrored and reaches 1 pixel beyond. */
prad_status prad_gradient(prad_arena *arena, prad_isa isa, const prad_plane *source,
                          const int size[2], int axis, const prad_rectangle *area,
                          prad_plane *slope);

#endif
