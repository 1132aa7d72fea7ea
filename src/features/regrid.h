/* A region job on voxels of another size: linear for values, and nearest for regions. */
#ifndef PRAD_FEATURES_REGRID_H
#define PRAD_FEATURES_REGRID_H

#include "features/family.h"

typedef struct prad_regridding {
    double spacing_mm[3]; /* 0 keeps an axis as it is. */
    int margin[3];        /* The new voxels that are read around the regions. */
    bool has_gland;
} prad_regridding;

/* The margin that this needs on the image's own grid. */
void prad_regrid_reach(const prad_regridding *how, const prad_grid *grid, int margin[3]);

/* Sets the scene's regions, and its patch to the box that holds them but with no values. If the
 * region vanishes or grows too large, it is left empty and every output is given the reason. */
prad_status prad_regrid_regions(const prad_region_job *job, size_t output_count,
                                const prad_regridding *how, prad_scene *scene);

prad_status prad_regrid_values(prad_arena *arena, const prad_region_job *job, const prad_grid *grid,
                               const prad_box *box, prad_patch *patch);

/* For a part that makes maps, and has `has_gland` set here by what is wanted. `map` gets room for
 * values, or an empty region as above. `slices` gets the image, as from prad_stack_cut. */
prad_status prad_regrid_for_maps(const prad_region_job *job, size_t output_count,
                                 prad_regridding how, prad_scene *map, prad_plane **slices);

#endif
