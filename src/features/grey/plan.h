/* What grey_matrices and matrix_maps share: their columns, and the work for the wanted ones. */
#ifndef PRAD_FEATURES_GREY_PLAN_H
#define PRAD_FEATURES_GREY_PLAN_H

#include "features/grey/settings.h"

typedef struct prad_grey_plan {
    prad_grey_settings settings;
    prad_grey_request request;
    prad_grey_columns columns; /* By output. */
} prad_grey_plan;

/* Makes the plan, and adds its part and features. */
prad_status prad_grey_lay_out(prad_layout *layout, const prad_grey_settings *settings,
                              prad_part_outline outline);

typedef struct prad_grey_work {
    const prad_grey_plan *plan;
    prad_grey_scope scope;
    prad_grey_aggregation tasks[PRAD_GREY_KINDS * PRAD_GREY_DIMENSIONS]; /* Unwanted: no kind. */
} prad_grey_work;

/* For a region of up to so many voxels, which may change between runs if its shape does not. */
prad_status prad_grey_work_create(prad_arena *arena, prad_isa isa, const prad_grey_plan *plan,
                                  const bool *wanted, const prad_grey_region *grey, size_t voxels,
                                  prad_grey_work *work);

/* Sets at least the wanted outputs. */
prad_status prad_grey_work_run(const prad_grey_work *work, double *values);

#endif
