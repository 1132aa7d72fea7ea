/* What the tests of feature banks share. */
#ifndef PRAD_TESTS_BANKS_H
#define PRAD_TESTS_BANKS_H

#include "features/bank.h"

/* The bank of the list under "families" in `holder`, as a recipe would give it. */
prad_status bank_of(prad_arena *arena, const prad_value *holder, const prad_texture_scale *scale,
                    const prad_bank **bank, prad_error *error);

/* Fails the test if the bank has no such feature. */
size_t position_of(const prad_bank *bank, const char *name);

typedef struct extracted {
    size_t count;
    double *values;
    const char **reasons;
} extracted;

/* Cuts the least patch that the bank asks for from `image`, so that sanitizers see any excess. */
prad_patch least_patch(prad_arena *arena, const prad_bank *bank, const prad_patch *image,
                       const prad_box *box);

extracted extract(prad_arena *arena, const prad_runtime *runtime, const prad_bank *bank,
                  const prad_patch *patch, const prad_region *region, const bool *wanted);

extracted extract_scene(prad_arena *arena, const prad_runtime *runtime, const prad_bank *bank,
                        const prad_scene *scene, const bool *wanted);

/* By feature, its values at the voxels; NULL for one without a map. */
double **maps_of(prad_arena *arena, const prad_runtime *runtime, const prad_bank *bank,
                 const prad_scene *scene, const prad_region *voxels);

/* FNV-1a of the names, each ended by a line feed, in hexadecimal. */
const char *fingerprint(prad_arena *arena, const prad_texts *names);

#endif
