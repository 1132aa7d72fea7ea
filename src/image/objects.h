/* The size and shape of each connected piece in a slice, as scikit-image's regionprops has them. */
#ifndef PRAD_IMAGE_OBJECTS_H
#define PRAD_IMAGE_OBJECTS_H

#include "data/region.h"

/* Lengths are in pixels. The ellipse is the one with the same second moments. */
typedef struct prad_object {
    double area;
    double centre[2];
    double eccentricity;
    double major_axis;
    double minor_axis;
    double orientation; /* From the columns' direction to the major axis: over -π/2, up to π/2. */
    double perimeter;
    double mean_value;
} prad_object;

typedef struct prad_objects {
    size_t count;
    prad_object *items;
} prad_objects;

/* The region has one slice, which the patch covers. */
prad_status prad_objects_find(prad_arena *arena, const prad_region *slice, const prad_patch *patch,
                              prad_objects *objects);

#endif
