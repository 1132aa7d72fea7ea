/* Frangi's filter of dark ridges on whole slices, with the defaults of scikit-image 0.26: sigmas
 * of 1, 3, 5, 7 and 9 pixels, and gamma from the strongest curvature at the first. */
#ifndef PRAD_IMAGE_FRANGI_H
#define PRAD_IMAGE_FRANGI_H

#include "image/convolve.h"

/* The kernels and the planes that the slices of one size share. */
typedef struct prad_frangi prad_frangi;

prad_status prad_frangi_create(prad_arena *arena, prad_isa isa, const int size[2],
                               prad_frangi **frangi);

/* Both planes cover exactly the slice. */
void prad_frangi_apply(const prad_frangi *frangi, const prad_plane *slice,
                       const prad_plane *response);

#endif
