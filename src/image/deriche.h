/* The Laplacian of a Gaussian by Deriche's recursive filters, with ITK's constants, order of passes
 * and rounding to floats. It is multiplied by sigma squared, and the image's edge repeats. */
#ifndef PRAD_IMAGE_DERICHE_H
#define PRAD_IMAGE_DERICHE_H

#include "base/cpu.h"
#include "data/volume.h"

/* The filters never end, but what lies beyond this is too faint to change a float. */
prad_box prad_deriche_reach(double sigma_mm, int dimensions, const prad_grid *grid,
                            const prad_box *box);

prad_status prad_deriche_laplacian(prad_arena *arena, prad_isa isa, double sigma_mm, int dimensions,
                                   const prad_patch *source, const prad_box *box,
                                   prad_patch *result);

#endif
