/* The gland as the frame of reference for maps: its voxels, its zones and its own axes. */
#ifndef PRAD_FEATURES_GLAND_FRAME_H
#define PRAD_FEATURES_GLAND_FRAME_H

#include "features/family.h"

/* The grid's axis that runs most nearly to the patient's left, back or head. */
typedef struct prad_gland_axis {
    int axis;
    double centre; /* The mean index of the gland's voxels. */
    double unit;   /* Their deviation, in voxels. It is negative if the axis runs the other way. */
} prad_gland_axis;

typedef struct prad_gland_frame {
    const prad_region *gland; /* The scene's or, if that is empty, its region. */
    prad_patch map;           /* Room for one map, over the gland and the job's region. */
    /* Over the map: 1 in the transition zone, -1 in the peripheral zone and 0 elsewhere. */
    int *side;
    bool *is_gland;
    prad_gland_axis axes[3];
} prad_gland_frame;

prad_status prad_gland_frame_of(const prad_region_job *job, prad_gland_frame *frame);

/* Hands over the map if it is wanted. With `has_product`, the next output is the map times `side`,
 * which lets one linear model weigh the map differently in each zone. */
prad_status prad_gland_frame_deliver(const prad_region_job *job, const prad_gland_frame *frame,
                                     size_t output, bool has_product);

#endif
