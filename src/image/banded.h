/* Linear maps along one axis, as banded matrices. Unlike a convolution, one can change the spacing
 * and can be composed with others across a mirrored border. */
#ifndef PRAD_IMAGE_BANDED_H
#define PRAD_IMAGE_BANDED_H

#include "base/arena.h"
#include "kernels/response.h"

/* Result i lies at `origin + i * step` among the `sources`, which are mirrored at their ends. */
typedef struct prad_banded_shape {
    int results;
    int sources;
    double origin;
    double step;
} prad_banded_shape;

/* Gaussian means, with sigma in sources, or their derivatives from one result to the next. */
prad_status prad_banded_gaussian(prad_arena *arena, const prad_banded_shape *shape, double sigma,
                                 bool is_slope, prad_banded *matrix);

/* `first` and then `second`. Weights under 1e-7 of a row's greatest are dropped from its ends. */
prad_status prad_banded_compose(prad_arena *arena, const prad_banded *first,
                                const prad_banded *second, prad_banded *both);

#endif
