/* Maps that describe each voxel's curve in a dynamic contrast series. Callers add the file's name
 * to a message. */
#ifndef PRAD_FIT_KINETICS_H
#define PRAD_FIT_KINETICS_H

#include "base/parallel.h"
#include "data/region.h"

typedef enum prad_kinetic_map {
    PRAD_TIME_TO_PEAK,
    PRAD_ENHANCEMENT_RATIO,
    /* From here on they are proportional to the signal, and so to a bias field. */
    PRAD_INITIAL_ENHANCEMENT,
    PRAD_MAXIMUM_ENHANCEMENT,
    PRAD_UPTAKE_RATE,
    PRAD_WASHOUT_RATE,
    PRAD_KINETIC_MAPS,
} prad_kinetic_map;

extern const char *const prad_kinetic_names[PRAD_KINETIC_MAPS];

/* The first frame with contrast: the one nearest to `given_s` if that holds a time, or else the one
 * found on the mean curve of `tissue`. If that is empty, the middle of the image serves. Refuses a
 * series without a rising time for each frame. */
prad_status prad_kinetics_arrival(const prad_volume *series, const prad_numbers *given_s,
                                  const prad_region *tissue, size_t *arrival, prad_error *error);

/* The maps over `box`, for an arrival from the function above. A voxel that is missing in a frame
 * is NaN. */
prad_status prad_kinetics_map(prad_arena *arena, const prad_runtime *runtime,
                              const prad_volume *series, size_t arrival, const prad_box *box,
                              prad_patch maps[PRAD_KINETIC_MAPS], prad_error *error);

#endif
