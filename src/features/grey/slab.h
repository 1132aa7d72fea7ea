/* The grey levels that the windows of one slice see, and the two ways to measure those windows. */
#ifndef PRAD_FEATURES_GREY_SLAB_H
#define PRAD_FEATURES_GREY_SLAB_H

#include "features/grey/plan.h"

/* Its crop holds every window whole, with zeros beyond the mask and the image. */
typedef struct prad_grey_slab {
    prad_grey_region grey;
    prad_crop_shape window; /* As a crop of its own. */
    ptrdiff_t origin;       /* Where the slice's pixel (0, 0) would lie in the crop. */
    ptrdiff_t steps[3];     /* In the crop, along the grid's axes. */
    int run_axis;           /* The crop's axis that follows the grid's rows. */
} prad_grey_slab;

static inline const uint16_t *prad_slab_at(const prad_grey_slab *slab, int x, int y) {
    return slab->grey.crop + (slab->origin + x * slab->steps[0] + y * slab->steps[1]);
}

/* Whether prad_slide_pairs can give this output. */
bool prad_can_slide(const prad_grey_plan *plan, const prad_grey_slab *slab, size_t output);

/* Fills the outputs that `wanted` marks, by updating each direction's matrix along the runs. */
prad_status prad_slide_pairs(const prad_slice_job *job, const prad_grey_slab *slab,
                             const bool *wanted);

#endif
