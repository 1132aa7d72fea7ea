/* Filtering through the slices, which makes a separable filter of planes a 3D one. */
#ifndef PRAD_IMAGE_STACK_H
#define PRAD_IMAGE_STACK_H

#include "image/convolve.h"

/* A plane for each slice of `box` and of `margin` around it, mirrored at all the image's faces. */
prad_status prad_stack_cut(prad_arena *arena, const prad_patch *patch, const prad_box *box,
                           const int margin[3], prad_plane **slices);

/* `middle` has the taps' radius of planes before and after it, all of one area. */
prad_status prad_convolve_slices(prad_arena *arena, prad_isa isa, const prad_plane *middle,
                                 const prad_taps *taps, prad_plane *result);

#endif
