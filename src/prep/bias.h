/* The smooth gain that a coil lays over an image, as N4 estimates it (Tustison et al. 2010). */
#ifndef PRAD_PREP_BIAS_H
#define PRAD_PREP_BIAS_H

#include "data/volume.h"

enum {
    PRAD_BIAS_LEVELS = 2,
    PRAD_BIAS_KNOTS = (1 << (PRAD_BIAS_LEVELS - 1)) + 3
};

/* Its logarithm is a cubic B-spline in the indices of its image, and is level beyond the ends. */
typedef struct prad_bias_field {
    double first[3];
    double last[3];
    double lattice[PRAD_BIAS_KNOTS][PRAD_BIAS_KNOTS][PRAD_BIAS_KNOTS];
} prad_bias_field;

/* From the tissue in and around the gland's box, over which the field's geometric mean is 1. A
 * series takes part as the mean of its frames. Callers add the file's name to a message. */
prad_status prad_bias_estimate(const prad_volume *image, const prad_box *gland,
                               prad_bias_field *field, prad_error *error);

/* Divides a patch of the same image by the field. */
prad_status prad_bias_remove(const prad_bias_field *field, prad_patch *patch);

#endif
