/* A Gaussian kernel estimate of density, from points that lie on pixels. */
#ifndef PRAD_IMAGE_DENSITY_H
#define PRAD_IMAGE_DENSITY_H

#include "base/cpu.h"
#include "data/volume.h"

/* `counts` has one slice, with the number of points at each pixel. They are replaced by the
 * density, up to a factor, with Scott's bandwidth as in SciPy; or by zeros if the points lie on a
 * line. */
prad_status prad_density_estimate(prad_isa isa, const prad_patch *counts);

#endif
