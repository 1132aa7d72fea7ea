/* Haralick's measures in the window around every pixel of a picture of levels. */
#ifndef PRAD_FEATURES_POOLED_PAIRS_H
#define PRAD_FEATURES_POOLED_PAIRS_H

#include "features/family.h"
#include "kernels/pooled_pairs.h"

typedef struct prad_pooled_plan {
    int side;
    prad_pooled_tables tables;
} prad_pooled_plan;

prad_status prad_pooled_plan_create(prad_arena *arena, int side, int levels,
                                    prad_pooled_plan *plan);

/* Adds the part, whose outputs are the measures, and a map of each, as "5-stem(contrast)". */
prad_status prad_pooled_lay_out(prad_layout *layout, prad_part_outline outline, int side,
                                const char *stem);

/* The rectangle whose levels the job's windows read. */
static inline prad_rectangle prad_pooled_area(const prad_slice_job *job,
                                              const prad_pooled_plan *plan) {
    return prad_rectangle_widen(&job->cover, plan->side / 2, plan->side / 2);
}

/* Fills the wanted outputs from the levels of that rectangle, row after row. */
prad_status prad_pooled_compute(const prad_slice_job *job, const prad_pooled_plan *plan,
                                const uint16_t *levels);

#endif
