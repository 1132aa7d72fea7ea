/* The cubic B-spline of image/spline.h with ITK's rounding, at many times the cost. That rounding
 * depends on the whole image, and shows where a sample that falls on a voxel is cut down to a whole
 * number. */
#ifndef PRAD_IMAGE_ITK_SPLINE_H
#define PRAD_IMAGE_ITK_SPLINE_H

#include "data/volume.h"

/* Turns a patch of a whole image into its coefficients. */
void prad_itk_spline_fit(prad_patch *image);

double prad_itk_spline_value(const prad_patch *coefficients, int dimensions, const double at[3]);

#endif
