/* What features look at: an image around a region and its gland. */
#ifndef PRAD_FEATURES_SCENE_H
#define PRAD_FEATURES_SCENE_H

#include "data/region.h"
#include "num/statistics.h"

typedef struct prad_scene {
    prad_patch patch;
    prad_region region;
    prad_region zone;       /* The one that holds the region. Empty if it is not known. */
    prad_region gland;      /* Empty if there is none. The region may reach beyond it. */
    prad_region peripheral; /* They divide the gland, or are both empty. */
    prad_region transition;
    bool is_single; /* PyRadiomics would hold the image as 32-bit floats. */
    /* NULL, or the voxels of the region that re-segmentation keeps: IBSI's intensity mask. Shapes
     * and maps follow the region itself. */
    const prad_region *kept;
    /* For a bank that uses it: the whole image and the region, before they were resampled. */
    const struct prad_scene *stored;
    const prad_volume *file; /* That the image comes from, for its storage order; or NULL. */
    bool has_stored_values;  /* The patch holds that file's values, unchanged. */
} prad_scene;

prad_box prad_whole_slices(const prad_grid *grid, const prad_box *box);

/* The region's voxels that are finite in the patch. */
prad_status prad_region_finite(prad_arena *arena, const prad_region *region,
                               const prad_patch *patch, prad_region *finite);

/* The region's voxels whose values lie in the span, ends included. */
prad_status prad_region_keep(prad_arena *arena, const prad_region *region, const prad_patch *patch,
                             prad_span span, prad_region *kept);

/* The exam's own grey range: the least and greatest finite value of the gland or, if there is none,
 * of the region's whole slices. The ends may be equal, and are both 0 if nothing is finite. */
prad_span prad_scene_grey(const prad_scene *scene);

#endif
