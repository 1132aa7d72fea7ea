/* The inverse of a matrix by the routine that ITK uses, and so with its rounding. */
#ifndef PRAD_IMAGE_ITK_INVERSE_H
#define PRAD_IMAGE_ITK_INVERSE_H

#include "data/grid.h"

#include <prostrad/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Inverts the first three columns in place, and leaves the fourth. */
prad_status prad_itk_invert(prad_affine *affine);

#ifdef __cplusplus
}
#endif

#endif
