#include "features/scene.h"

#include <float.h>
#include <math.h>

prad_box prad_whole_slices(const prad_grid *grid, const prad_box *box) {
    return (prad_box){{0, 0, box->start[2]}, {grid->size[0], grid->size[1], box->size[2]}};
}

static bool keeps_all(const prad_region *region, const prad_patch *patch, prad_span span) {
    const int *start = region->box.start;
    for (prad_region_run run = {0}; prad_region_next_run(region, &run);) {
        const double *row =
            prad_patch_row(patch, start[0] + run.x, start[1] + run.y, start[2] + run.z);
        for (int x = 0; x < run.length; x++) {
            if (!(row[x] >= span.low && row[x] <= span.high)) {
                return false;
            }
        }
    }
    return true;
}

prad_status prad_region_keep(prad_arena *arena, const prad_region *region, const prad_patch *patch,
                             prad_span span, prad_region *kept) {
    if (keeps_all(region, patch, span)) {
        *kept = *region;
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const prad_box box = region->box;
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(&scratch, flags, prad_box_count(&box));
    size_t voxel = 0;
    for (int z = box.start[2]; z < box.start[2] + box.size[2]; z++) {
        for (int y = box.start[1]; y < box.start[1] + box.size[1]; y++) {
            const double *row = prad_patch_row(patch, box.start[0], y, z);
            for (int x = 0; x < box.size[0]; x++, voxel++) {
                flags[voxel] = region->inside[voxel] & (row[x] >= span.low) & (row[x] <= span.high);
            }
        }
    }
    return prad_region_from_flags(arena, &region->grid, &box, flags, kept);
}

prad_status prad_region_finite(prad_arena *arena, const prad_region *region,
                               const prad_patch *patch, prad_region *finite) {
    return prad_region_keep(arena, region, patch, (prad_span){-DBL_MAX, DBL_MAX}, finite);
}

prad_span prad_scene_grey(const prad_scene *scene) {
    const prad_patch *patch = &scene->patch;
    const uint8_t *inside = scene->gland.count > 0 ? scene->gland.inside : NULL;
    const prad_box box =
        inside != NULL ? scene->gland.box : prad_whole_slices(&patch->grid, &scene->region.box);
    prad_span grey = {INFINITY, -INFINITY};
    size_t voxel = 0;
    for (int z = box.start[2]; z < box.start[2] + box.size[2]; z++) {
        for (int y = box.start[1]; y < box.start[1] + box.size[1]; y++) {
            const double *row = prad_patch_row(patch, box.start[0], y, z);
            for (int x = 0; x < box.size[0]; x++, voxel++) {
                /* New extremes are rare, so they are looked for first. */
                if ((row[x] < grey.low || row[x] > grey.high) && isfinite(row[x]) &&
                    (inside == NULL || inside[voxel] != 0)) {
                    grey = (prad_span){fmin(grey.low, row[x]), fmax(grey.high, row[x])};
                }
            }
        }
    }
    return grey.low <= grey.high ? grey : (prad_span){0};
}
