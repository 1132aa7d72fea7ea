/* What ITK computes for us. It sees arrays in voxel indices, and never resamples an image. It runs
 * on the calling thread alone, since its results move with its number of threads. */
#ifndef PRAD_PREP_ITK_ADAPTER_H
#define PRAD_PREP_ITK_ADAPTER_H

#ifdef __cplusplus
extern "C" {
#endif

#include "data/grid.h"

#include <prostrad/status.h>

/* x varies fastest. Every value is finite. */
typedef struct prad_itk_array {
    int size[3];
    const double *values;
} prad_itk_array;

/* Mattes mutual information between two arrays, at a set of points. */
typedef struct prad_itk_match prad_itk_match;

/* `points` are `count` triples of indices within `fixed`. Each array has at least two voxels along
 * every axis. PRAD_ERROR_INPUT, with no message, means that ITK refused them. */
prad_status prad_itk_match_create(const prad_itk_array *fixed, const prad_itk_array *moving,
                                  const double *points, size_t count, int bins,
                                  prad_itk_match **match);

/* The information in nats when `map` takes the indices of the fixed array to those of the moving
 * one, or NaN if they barely overlap. `slope`, unless NULL, gets its derivative by each term. */
double prad_itk_match_measure(prad_itk_match *match, const prad_affine *map, prad_affine *slope);

/* Fails if some measure was NaN for want of memory. */
prad_status prad_itk_match_free(prad_itk_match *match);

typedef struct prad_itk_n4 {
    int levels;     /* The first has one span of the spline along each axis, and each doubles it. */
    int iterations; /* At most, per level. */
    double tolerance;
    double blur; /* The width at half height that the field is taken to add to log intensities. */
} prad_itk_n4;

/* N4 on the positive voxels. `lattice` gets the control points of the field's logarithm, a cubic
 * B-spline that spans the voxels' centres: 2^(levels - 1) + 3 along each axis. */
prad_status prad_itk_bias_field(const prad_itk_array *image, const prad_itk_n4 *settings,
                                double *lattice);

#ifdef __cplusplus
}
#endif

#endif
