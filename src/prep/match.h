/* How well two images agree under a transform, at one resolution. */
#ifndef PRAD_PREP_MATCH_H
#define PRAD_PREP_MATCH_H

#include "data/volume.h"

typedef struct prad_match_level {
    double spacing_mm;
    size_t points;
    int bins;
} prad_match_level;

typedef struct prad_match {
    struct prad_itk_match *metric; /* NULL if an image is flat, or they share too little. */
    prad_affine fixed_to_world;
    prad_affine world_to_moving;
} prad_match;

/* `ball` maps the unit ball onto the tissue to compare, in the fixed image's millimetres. Points
 * are drawn there, where `start` takes them into the moving image. */
prad_status prad_match_create(const prad_patch *fixed, const prad_affine *ball,
                              const prad_patch *moving, const prad_affine *start,
                              const prad_match_level *level, prad_match *match);

/* The mutual information in nats, or NaN. `slope`, unless NULL, gets its derivative by each term of
 * the transform, which is in millimetres. */
double prad_match_measure(const prad_match *match, const prad_affine *transform,
                          prad_affine *slope);

/* Fails if some measure was NaN for want of memory. */
prad_status prad_match_free(prad_match *match);

#endif
